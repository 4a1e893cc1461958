#include "report/Fingerprint.h"
#include "report/SourceText.h"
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

/// The name of a lambda or an unnamed type may hold its file and line.
std::string withoutPlaces(llvm::StringRef name) {
  std::string rest;
  while (!name.empty()) {
    const auto [before, place] = name.split(" at ");
    rest += before;
    name = place.split(')').second;
  }
  return rest;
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

class Fingerprinter {
public:
  explicit Fingerprinter(const Report &report)
      : report(report), sources(report.folder) {
    for (const Result &result : report.results)
      for (const Violation &violation : result.violations)
        if (violation.function == result.function)
          ownWords.try_emplace(defectIn(result, violation), violation.message);
  }

  std::string hash(const Warning &warning) {
    const Position &position = warning.message.position;
    return hashOf({warning.message.property,
                   llvm::sys::path::filename(position.file).str(),
                   withoutTemplateArguments(withoutPlaces(functionOf(warning))),
                   wordsOf(warning), codeIn(sources.line(position))});
  }

  /// The code on the path.
  std::string context(const Warning &warning) {
    std::vector<std::string> lines;
    for (const Note &note : warning.message.notes)
      lines.push_back(codeIn(sources.line(note.position)));
    return hashOf(lines);
  }

private:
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
  std::string wordsOf(const Warning &warning) const {
    const Result &result = report.resultOf(warning);
    const Violation *violation = report.violationOf(warning);
    if (!violation)
      return "not proved";
    if (violation->function == result.function)
      return violation->message;
    const auto own = ownWords.find(defectIn(result, *violation));
    return own == ownWords.end() ? withoutQuotedNames(violation->message)
                                 : own->second;
  }

  const Report &report;
  SourceText sources;
  std::map<Defect, std::string> ownWords;
};

} // namespace

void addFingerprints(Report &report) {
  std::multimap<Position, Warning *> inSourceOrder;
  for (Warning &warning : report.warnings)
    inSourceOrder.emplace(warning.message.position, &warning);

  Fingerprinter fingerprinter(report);
  llvm::StringMap<unsigned> repeats;
  for (Warning *warning : llvm::make_second_range(inSourceOrder)) {
    const std::string hash = fingerprinter.hash(*warning);
    warning->fingerprint = fmt::format("{}:{}", hash, ++repeats[hash]);
    warning->context = fingerprinter.context(*warning);
  }
}

} // namespace pathverify
