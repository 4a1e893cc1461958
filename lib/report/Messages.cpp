#include "report/Messages.h"
#include "report/Wording.h"
#include <map>
#include <set>
#include <tuple>

namespace pathverify {
namespace {

/// Something said of a property at one place in a file.
using Statement =
    std::tuple<std::string, std::string, unsigned, unsigned, std::string>;

Statement statement(const std::string &property, const Position &position,
                    std::string text) {
  return {property, position.file, position.line, position.column,
          std::move(text)};
}

/// Each root has its own name for an object, and each instantiation for a
/// type, so names do not tell two defects apart.
std::string withoutQuotedNames(llvm::StringRef text) {
  std::string rest;
  while (!text.empty()) {
    auto [before, quoted] = text.split('\'');
    rest += before;
    text = quoted.split('\'').second;
  }
  return rest;
}

std::vector<Note> notesOnPath(const Violation &violation) {
  std::vector<Note> notes;
  for (const TraceStep &step : violation.trace) {
    if (!step.note.empty())
      notes.push_back({step.position, step.note});
    else if (!step.event.empty())
      notes.push_back({step.position, "'" + step.event + "' happens here"});
  }
  return notes;
}

std::vector<Note> notesOnVerdict(const Result &result) {
  std::vector<Note> notes;
  if (!result.contract.empty())
    notes.push_back({result.position, "contract: " + result.contract});
  for (const std::string &assumption : result.assumptions)
    notes.push_back({result.position, "assumption: " + assumption});
  return notes;
}

class MessageList {
public:
  void addVerdict(const Result &result, Message::Kind kind) {
    std::string text = describeVerdict(result);
    if (kind == Message::Kind::Warning && !claim(result, result.position, text))
      return;
    add({kind, result.position, std::move(text), result.property,
         notesOnVerdict(result)});
  }

  void addViolation(const Result &result, const Violation &violation) {
    if (claim(result, violation.position, violation.message))
      add({Message::Kind::Warning, violation.position, violation.message,
           result.property, notesOnPath(violation)});
  }

  std::vector<Message> take() { return std::move(messages); }

private:
  /// The first root to warn of something speaks for all the others.
  bool claim(const Result &result, const Position &position,
             llvm::StringRef text) {
    Statement defect =
        statement(result.property, position, withoutQuotedNames(text));
    return speakers.try_emplace(std::move(defect), &result).first->second ==
           &result;
  }

  void add(Message message) {
    if (said.insert(statement(message.property, message.position, message.text))
            .second)
      messages.push_back(std::move(message));
  }

  std::map<Statement, const Result *> speakers;
  std::set<Statement> said;
  std::vector<Message> messages;
};

bool isUndecided(Verdict verdict) {
  return verdict == Verdict::Tested || verdict == Verdict::Inconclusive;
}

} // namespace

std::vector<Message> messagesFor(llvm::ArrayRef<Result> results,
                                 const Options &options) {
  MessageList list;
  for (const Result &result : results) {
    if (options.strict && isUndecided(result.verdict) && !result.suppressed)
      list.addVerdict(result, Message::Kind::Warning);
    else if (options.remarks)
      list.addVerdict(result, Message::Kind::Remark);
    for (const Violation &violation : result.violations)
      if (!violation.suppressed)
        list.addViolation(result, violation);
  }
  return list.take();
}

} // namespace pathverify
