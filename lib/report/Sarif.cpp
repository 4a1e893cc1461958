#include "report/Sarif.h"

#include "report/Fingerprint.h"
#include "report/Flow.h"
#include "report/SourceText.h"
#include "report/Summary.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace pathverify {
namespace {

constexpr llvm::StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
/// Stands for the report's folder in relative names.
constexpr llvm::StringLiteral BaseId = "SRCROOT";

std::string uriOf(llvm::StringRef path) {
  std::string uri = llvm::sys::path::is_absolute(path) ? "file://" : "";
  for (const char byte : path)
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return uri;
}

/// In a message, SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
std::string plainText(llvm::StringRef text) {
  const bool looksLikeLink = text.contains("](");
  std::string plain;
  for (const char byte : asUtf8(text)) {
    if (byte == '{' || byte == '}')
      plain += byte;
    else if (looksLikeLink && llvm::StringRef("[]\\").contains(byte))
      plain += '\\';
    plain += byte;
  }
  return plain;
}

size_t utf16Length(llvm::StringRef bytes) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(asUtf8(bytes), units);
  return units.size();
}

llvm::StringRef kindOf(Verdict verdict) {
  return verdict == Verdict::Verified   ? "pass"
         : verdict == Verdict::Violated ? "informational"
                                        : "open";
}

class SarifWriter {
public:
  SarifWriter(const Report &report, llvm::raw_ostream &out)
      : report(report), sources(report.folder), json(out, /*IndentSize=*/1) {}

  void writeLog() {
    json.object([&] {
      json.attribute("$schema", Schema);
      json.attribute("version", "2.1.0");
      single("runs", [&] { writeRun(); });
    });
  }

private:
  using Block = llvm::json::OStream::Block;

  /// An array of one object.
  void single(llvm::StringRef key, Block contents) {
    json.attributeArray(key, [&] { json.object(contents); });
  }

  template <class Range, class Write>
  void objects(llvm::StringRef key, Range &&range, Write write) {
    json.attributeArray(key, [&] {
      for (const auto &item : range)
        json.object([&] { write(item); });
    });
  }

  void message(llvm::StringRef key, llvm::StringRef text) {
    json.attributeObject(key, [&] { json.attribute("text", plainText(text)); });
  }

  void writeRun() {
    json.attributeObject("tool", [&] {
      json.attributeObject("driver", [&] { writeDriver(); });
    });
    single("invocations", [&] { writeInvocation(); });
    json.attributeObject("originalUriBaseIds", [&] {
      json.attributeObject(BaseId, [&] {
        json.attribute("uri", uriOf(report.folder) +
                                  (report.folder.ends_with('/') ? "" : "/"));
      });
    });
    json.attribute("columnKind", "utf16CodeUnits");
    json.attributeArray("results", [&] {
      for (const Warning &warning : report.warnings)
        json.object([&] { writeWarning(warning); });
      for (const Message &remark : report.remarks)
        json.object([&] { writeRemark(remark); });
    });
  }

  void writeDriver() {
    json.attribute("name", "pathverify");
    json.attribute("version", PATHVERIFY_VERSION);
    objects("rules", report.summary,
            [&](const PropertySummary &property) { writeRule(property); });
  }

  void writeRule(const PropertySummary &property) {
    json.attribute("id", asUtf8(checkName(property.name)));
    json.attribute("name", asUtf8(property.name));
    message("shortDescription",
            property.description.empty()
                ? "the events of '" + property.name + "' keep their order"
                : property.description);
    json.attributeObject("properties", [&] {
      json.attribute(nameOf(Verdict::Verified), property.verified);
      json.attribute(nameOf(Verdict::Violated), property.violated);
      json.attribute(nameOf(Verdict::Tested), property.tested);
      json.attribute(nameOf(Verdict::Inconclusive), property.inconclusive);
    });
  }

  void writeInvocation() {
    json.attribute("executionSuccessful", report.failures.empty());
    objects("toolExecutionNotifications", report.failures,
            [&](const Failure &failure) {
              writeNotification("error", {failure.file}, failure.reason);
            });
    json.attributeArray("toolConfigurationNotifications", [&] {
      for (const PropertySummary &property : report.summary)
        for (const PatternUse &use : property.unmatched)
          json.object([&] {
            writeNotification("warning", use.position, describeUnmatched(use));
          });
    });
  }

  void writeNotification(llvm::StringRef level, const Position &position,
                         llvm::StringRef text) {
    json.attribute("level", level);
    message("message", text);
    single("locations", [&] { writeLocation(position); });
  }

  void writeLocation(const Position &position) {
    if (position.file.empty())
      return;
    json.attributeObject("physicalLocation", [&] {
      json.attributeObject("artifactLocation", [&] {
        json.attribute("uri", uriOf(position.file));
        if (!llvm::sys::path::is_absolute(position.file))
          json.attribute("uriBaseId", BaseId);
      });
      if (position.line > 0)
        json.attributeObject("region", [&] { writeRegion(position); });
    });
  }

  void writeRegion(const Position &position) {
    json.attribute("startLine", position.line);
    if (position.column == 0)
      return;
    json.attribute("startColumn",
                   sources.line(position).empty()
                       ? position.column
                       : utf16Length(sources.textBefore(position)) + 1);
  }

  void writeWarning(const Warning &warning) {
    json.attribute("level", "warning");
    writeMessage(warning.message);
    json.attributeObject("partialFingerprints", [&] {
      json.attribute(FingerprintKey, warning.fingerprint);
    });
    writeStatus(warning.status);
    const Violation *violation = report.violationOf(warning);
    if (!violation)
      return;
    const Flow flow = flowOf(*violation);
    single("codeFlows", [&] {
      objects("threadFlows", llvm::seq<unsigned>(0, flow.threads.size()),
              [&](unsigned thread) { writeThread(flow, thread); });
    });
    objects("relatedLocations", flow.asides, [&](const Note &note) {
      writeLocation(note.position);
      message("message", note.text);
    });
  }

  void writeRemark(const Message &remark) {
    json.attribute("kind", kindOf(report.results[remark.result].verdict));
    json.attribute("level", "none");
    writeMessage(remark);
    writeStatus(Warning::Status::New);
  }

  void writeMessage(const Message &said) {
    json.attribute("ruleId", asUtf8(checkName(said.property)));
    const auto rule = llvm::find_if(report.summary, [&](const auto &property) {
      return property.name == said.property;
    });
    json.attribute("ruleIndex", rule - report.summary.begin());
    message("message", said.text);
    single("locations", [&] { writeLocation(said.position); });
    json.attributeObject("properties",
                         [&] { writeVerdict(report.results[said.result]); });
  }

  void writeVerdict(const Result &result) {
    json.attribute("function", asUtf8(result.function));
    json.attribute("verdict", nameOf(result.verdict));
    json.attribute("method", nameOf(result.method));
    if (!result.contract.empty())
      json.attribute("contract", asUtf8(result.contract));
    json.attributeArray("assumptions", [&] {
      for (const std::string &assumption : result.assumptions)
        json.value(asUtf8(assumption));
    });
  }

  // Either every result of a run has these, or none may.
  void writeStatus(Warning::Status status) {
    if (report.hasBaseline)
      json.attribute("baselineState",
                     status == Warning::Status::Known ? "unchanged" : "new");
    json.attributeArray("suppressions", [&] {
      if (status != Warning::Status::New)
        json.object([&] {
          json.attribute("kind", status == Warning::Status::Known ? "external"
                                                                  : "inSource");
        });
    });
  }

  void writeThread(const Flow &flow, unsigned thread) {
    if (!flow.threads[thread].empty()) {
      json.attribute("id", asUtf8(flow.threads[thread]));
      message("message", flow.threads[thread]);
    }
    const auto isOwn = [&](const Flow::Step &step) {
      return step.thread == thread;
    };
    objects("locations", llvm::make_filter_range(flow.steps, isOwn),
            [&](const Flow::Step &step) { writeStep(step); });
  }

  void writeStep(const Flow::Step &step) {
    json.attributeObject("location", [&] {
      writeLocation(step.position);
      message("message", step.text);
    });
    json.attribute("executionOrder", step.number);
    json.attribute("importance",
                   step.isEvent || step.isFailure ? "essential" : "important");
    if (!step.state.empty())
      json.attributeObject("state", [&] { message("automaton", step.state); });
  }

  const Report &report;
  SourceText sources;
  llvm::json::OStream json;
};

} // namespace

void printSarif(const Report &report, llvm::raw_ostream &out) {
  SarifWriter(report, out).writeLog();
  out << '\n';
}

} // namespace pathverify
