#include "report/Fingerprint.h"
#include "report/FaultyCalls.h"
#include "report/SourceText.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <fmt/format.h>
#include <map>

namespace pathverify {
namespace {

std::string hashOf(llvm::ArrayRef<std::string> parts) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(llvm::join(parts, "\n")));
}

std::string codeIn(llvm::StringRef line) {
  std::string code = line.split("//").first.str();
  llvm::erase_if(code, llvm::isSpace);
  if (llvm::StringRef(code).ends_with("*/"))
    code.resize(std::min(code.rfind("/*"), code.size()));
  return code;
}

/// Each instantiation of a template has the same defects.
std::string withoutTemplateArguments(llvm::StringRef name) {
  std::string rest;
  unsigned depth = 0;
  for (const char letter : name) {
    depth += letter == '<' ? 1 : 0;
    if (depth == 0)
      rest += letter;
    else if (letter == '>')
      --depth;
  }
  return rest;
}

/// Instantiations and places aside, as they are no part of a defect.
std::string lastingName(llvm::StringRef name) {
  return withoutTemplateArguments(withoutPlaces(name));
}

std::string lastingNamesIn(llvm::StringRef message) {
  std::string names;
  for (const llvm::StringRef name : quotedNames(message))
    names += lastingName(name) + ",";
  return names;
}

class Fingerprinter {
public:
  explicit Fingerprinter(const Report &report)
      : report(report), sources(report.folder) {
    for (const auto [index, result] : llvm::enumerate(report.results))
      for (const auto [number, violation] : llvm::enumerate(result.violations))
        if (violation.function == result.function)
          ownWords.try_emplace(defectIn(result, violation), violation.message);
        else if (const auto call = faultyCallOf(result, violation))
          addCall(defectIn(result, violation), *call, {index, number});
  }

  std::vector<std::string> partsOfHash(const Warning &warning) {
    const Position &position = warning.message.position;
    return {warning.message.property,
            llvm::sys::path::filename(position.file).str(),
            lastingName(functionOf(warning)), namesOf(warning),
            codeIn(sources.line(position))};
  }

  /// The code of the path's events and of its last branch. Earlier branches
  /// come and go with the code above the defect.
  std::string context(const Warning &warning) {
    std::vector<std::string> lines;
    bool hasBranch = false;
    if (const Violation *violation = report.violationOf(warning))
      for (const TraceStep &step : llvm::reverse(violation->trace))
        if (!step.isAside &&
            (!step.event.empty() || !std::exchange(hasBranch, true)))
          lines.push_back(codeIn(sources.line(step.position)));
    return hashOf(lines);
  }

  /// A helper that is violated as a root is wrong whoever calls it.
  std::vector<FaultyCall> calls(const Warning &warning) {
    const Violation *violation = report.violationOf(warning);
    if (!violation)
      return {};
    const Defect defect = defectIn(report.resultOf(warning), *violation);
    std::vector<FaultyCall> all;
    if (!ownWords.contains(defect))
      llvm::append_range(all, llvm::make_second_range(faultyCalls[defect]));
    return all;
  }

private:
  void addCall(const Defect &defect, const CallSite &site,
               std::pair<size_t, size_t> violation) {
    FaultyCall &call = faultyCalls[defect][site.position];
    call.violations.push_back(violation);
    if (call.violations.size() > 1)
      return;
    const std::string &file = site.position.file;
    call.position = site.position;
    call.name = {
        asUtf8(file),
        asUtf8(withoutTemplateArguments(withoutPlaces(site.function, ")"))),
        hashOf({llvm::sys::path::filename(file).str(),
                lastingName(site.function),
                codeIn(sources.line(site.position))})};
  }

  static Defect defectIn(const Result &result, const Violation &violation) {
    return defectOf(result.property, violation.position, violation.message);
  }

  const std::string &functionOf(const Warning &warning) const {
    const Violation *violation = report.violationOf(warning);
    return violation && !violation->function.empty()
               ? violation->function
               : report.resultOf(warning).function;
  }

  /// Which caller speaks for a defect is chance, so the names in a message
  /// count only as the function that holds the defect gives them.
  std::string namesOf(const Warning &warning) const {
    const Result &result = report.resultOf(warning);
    const Violation *violation = report.violationOf(warning);
    if (!violation)
      return warning.slip == Warning::Slip::None ? "not proved" : "ratchet";
    if (violation->function == result.function)
      return lastingNamesIn(violation->message);
    const auto own = ownWords.find(defectIn(result, *violation));
    return own == ownWords.end() ? "" : lastingNamesIn(own->second);
  }

  const Report &report;
  SourceText sources;
  std::map<Defect, std::string> ownWords;
  std::map<Defect, std::map<Position, FaultyCall>> faultyCalls;
};

} // namespace

std::string hashIfWorded(const Warning &warning, llvm::StringRef message) {
  constexpr size_t PlaceOfNames = 3;
  std::vector<std::string> parts = warning.hashed;
  if (parts.size() > PlaceOfNames)
    parts[PlaceOfNames] = lastingNamesIn(message);
  return hashOf(parts);
}

void addFingerprints(Report &report) {
  std::multimap<Position, Warning *> inSourceOrder;
  for (Warning &warning : report.warnings)
    if (warning.fingerprint.empty())
      inSourceOrder.emplace(warning.message.position, &warning);

  Fingerprinter fingerprinter(report);
  llvm::StringMap<unsigned> repeats;
  for (Warning *warning : llvm::make_second_range(inSourceOrder)) {
    warning->hashed = fingerprinter.partsOfHash(*warning);
    const std::string hash = hashOf(warning->hashed);
    warning->fingerprint = fmt::format("{}:{}", hash, ++repeats[hash]);
    warning->context = fingerprinter.context(*warning);
    warning->calls = fingerprinter.calls(*warning);
  }
}

} // namespace pathverify
