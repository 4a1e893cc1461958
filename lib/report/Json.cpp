#include "report/Json.h"
#include "report/ProofsJson.h"
#include "report/SiteCounts.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/Support/JSON.h"

namespace pathverify {
namespace {

using llvm::json::OStream;

template <class Items, class Print>
void printObjects(OStream &json, llvm::StringRef key, const Items &items,
                  Print printFields) {
  json.attributeArray(key, [&] {
    for (const auto &item : items)
      json.object([&] { printFields(json, item); });
  });
}

void printPosition(OStream &json, const Position &position) {
  json.attribute("file", asUtf8(position.file));
  json.attribute("line", position.line);
  json.attribute("column", position.column);
}

void printStep(OStream &json, const TraceStep &step) {
  printPosition(json, step.position);
  json.attribute("event", asUtf8(step.event));
  json.attribute("note", asUtf8(step.note));
  if (!step.thread.empty())
    json.attribute("thread", asUtf8(step.thread));
}

void printInsertion(OStream &json, const Insertion &insertion) {
  printPosition(json, insertion.position);
  json.attribute("offset", insertion.offset);
  json.attribute("insert", asUtf8(insertion.text));
}

void printViolation(OStream &json, const Violation &violation) {
  printPosition(json, violation.position);
  json.attribute("message", asUtf8(violation.message));
  if (!violation.thread.empty())
    json.attribute("thread", asUtf8(violation.thread));
  if (violation.suppressed)
    json.attribute("suppressed", true);
  printObjects(json, "trace", violation.trace, printStep);
  if (!violation.fix.empty())
    printObjects(json, "fix", violation.fix, printInsertion);
}

void printResult(OStream &json, const Result &result) {
  json.attribute("property", asUtf8(result.property));
  json.attribute("function", asUtf8(result.function));
  json.attribute("signature", asUtf8(result.signature));
  printPosition(json, result.position);
  json.attribute("verdict", nameOf(result.verdict));
  json.attribute("method", nameOf(result.method));
  if (!result.reason.empty())
    json.attribute("reason", asUtf8(result.reason));
  if (result.verdict == Verdict::Inconclusive && !result.doubtfulPath.empty())
    printObjects(json, "trace", result.doubtfulPath, printStep);
  if (!result.contract.empty())
    json.attribute("contract", asUtf8(result.contract));
  if (result.suppressed)
    json.attribute("suppressed", true);
  json.attributeArray("assumptions", [&] {
    for (const std::string &assumption : result.assumptions)
      json.value(asUtf8(assumption));
  });
  printObjects(json, "violations", result.violations, printViolation);
}

void printSite(OStream &json, const ListedSite &listed) {
  json.attribute("property", asUtf8(listed.property));
  json.attribute("event", asUtf8(listed.site.event));
  printPosition(json, listed.site.position);
  json.attribute("verdict", nameOf(listed.site.verdict));
}

void printWarning(OStream &json, const Warning &warning) {
  printKnownWarning(json, knownWarningOf(warning));
  json.attribute("line", warning.message.position.line);
  json.attribute("column", warning.message.position.column);
  json.attribute("status", nameOf(warning.status));
  json.attribute("result", warning.message.result);
  if (warning.slip != Warning::Slip::None)
    json.attribute(RatchetKey, nameOf(warning.slip));
}

void printReason(OStream &json, const ReasonCount &reason) {
  json.attribute("reason", asUtf8(reason.reason));
  json.attribute("count", reason.count);
  json.attributeObject("names", [&] {
    for (const auto &[name, count] : reason.names)
      json.attribute(asUtf8(name), count);
  });
}

void printPattern(OStream &json, const PatternUse &use) {
  json.attribute("event", asUtf8(use.event));
  json.attribute("pattern", asUtf8(use.name));
  printPosition(json, use.position);
}

void printProperty(OStream &json, const PropertySummary &property) {
  json.attribute("property", asUtf8(property.name));
  json.attribute(nameOf(Verdict::Verified), property.verified);
  json.attribute(nameOf(Verdict::Violated), property.violated);
  json.attribute(nameOf(Verdict::Tested), property.tested);
  json.attribute(nameOf(Verdict::Inconclusive), property.inconclusive);
  printObjects(json, "reasons", property.reasons, printReason);
  printObjects(json, "unmatched", property.unmatched, printPattern);
}

void printFailure(OStream &json, const Failure &failure) {
  json.attribute("file", asUtf8(failure.file));
  json.attribute("reason", asUtf8(failure.reason));
}

void printDocument(llvm::raw_ostream &out,
                   llvm::function_ref<void(OStream &)> printFields) {
  OStream json(out, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("version", JsonVersion);
    printFields(json);
  });
  out << '\n';
}

} // namespace

void printKnownWarning(OStream &json, const KnownWarning &known) {
  json.attribute("file", asUtf8(known.file));
  json.attribute("property", asUtf8(known.property));
  json.attribute("message", asUtf8(known.message));
  json.attribute("fingerprint", known.fingerprint);
  json.attribute("context", known.context);
  printCalls(json, known.calls);
}

void printCalls(OStream &json, llvm::ArrayRef<KnownCall> calls) {
  if (!calls.empty())
    printObjects(json, "calls", calls,
                 [](OStream &entry, const KnownCall &call) {
                   entry.attribute("file", call.file);
                   entry.attribute("function", call.function);
                   entry.attribute("hash", call.hash);
                 });
}

void printJson(llvm::ArrayRef<Result> results, llvm::raw_ostream &out,
               const std::map<std::string, std::string> &heading) {
  printDocument(out, [&](OStream &json) {
    for (const auto &[key, value] : heading)
      json.attribute(key, asUtf8(value));
    printObjects(json, "results", results, printResult);
    printObjects(json, "sites", sitesOf(results), printSite);
  });
}

void printJson(const Report &report, llvm::raw_ostream &out) {
  printDocument(out, [&](OStream &json) {
    printObjects(json, "results", report.results, printResult);
    printObjects(json, "sites", sitesOf(report.results), printSite);
    printObjects(json, "warnings", report.warnings, printWarning);
    printObjects(json, "summary", report.summary, printProperty);
    printObjects(json, "failures", report.failures, printFailure);
  });
}

void printBaseline(const Baseline &baseline, llvm::raw_ostream &out) {
  printDocument(out, [&](OStream &json) {
    printObjects(json, "warnings", baseline.warnings, printKnownWarning);
    if (baseline.proofs)
      printProofs(json, *baseline.proofs);
  });
}

} // namespace pathverify
