#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace pathverify {

llvm::StringRef nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Verified:
    return "verified";
  case Verdict::Tested:
    return "tested";
  case Verdict::Inconclusive:
    return "inconclusive";
  case Verdict::Violated:
    return "violated";
  }
  llvm_unreachable("unknown verdict");
}

llvm::StringRef nameOf(Method method) {
  switch (method) {
  case Method::StatePropagation:
    return "state-propagation";
  case Method::FinitePaths:
    return "finite-paths";
  case Method::PathTesting:
    return "path-testing";
  case Method::StackSummaries:
    return "stack-summaries";
  }
  llvm_unreachable("unknown method");
}

std::string describeVerdict(const Result &result) {
  std::string text = "'" + result.property + "' is " +
                     nameOf(result.verdict).str() + " in '" + result.function +
                     "'";
  if (result.verdict == Verdict::Tested)
    text += ", not proved";
  if (!result.reason.empty())
    text += ": " + result.reason;
  return text;
}

std::string describePlace(const Position &position) {
  return position.file + ":" + std::to_string(position.line) + ":" +
         std::to_string(position.column);
}

std::vector<llvm::StringRef> quotedNames(llvm::StringRef text) {
  std::vector<llvm::StringRef> names;
  for (size_t at = text.find('\''); at < text.size();
       at = text.find('\'', at + 1)) {
    // The apostrophe of "a library's" opens nothing.
    if (at > 0 && llvm::isAlnum(text[at - 1]))
      continue;
    names.push_back(text.substr(at + 1).split('\'').first);
    at += names.back().size() + 1;
  }
  return names;
}

std::string withoutQuotedNames(llvm::StringRef text) {
  std::string rest;
  const char *next = text.begin();
  for (const llvm::StringRef name : quotedNames(text)) {
    rest.append(next, name.begin()).append("...");
    next = name.end();
  }
  return rest.append(next, text.end());
}

std::string withoutPlaces(llvm::StringRef name, llvm::StringRef closer) {
  std::string rest;
  while (!name.empty()) {
    const auto [before, place] = name.split(" at ");
    rest += before;
    rest += place.empty() ? "" : closer;
    name = place.split(')').second;
  }
  return rest;
}

std::string fillIn(std::string text, const std::string &name) {
  for (size_t at = 0; (at = text.find("{}", at)) != std::string::npos;
       at += name.size()) {
    // A rule may or may not put quotes around the name itself.
    const bool isQuoted = at > 0 && text.compare(at - 1, 4, "'{}'") == 0;
    at -= isQuoted ? 1 : 0;
    text.replace(at, isQuoted ? 4 : 2, name);
  }
  return text;
}

std::string describeStep(const TraceStep &step) {
  return step.note.empty() && !step.event.empty()
             ? "'" + step.event + "' happens here"
             : step.note;
}

std::string checkName(llvm::StringRef property) {
  return "pathverify-" + property.str();
}

} // namespace pathverify
