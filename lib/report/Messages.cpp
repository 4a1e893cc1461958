#include "report/Messages.h"
#include "report/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace pathverify {
namespace {

std::vector<Note> notesOnVerdict(const Result &result) {
  std::vector<Note> notes;
  if (result.verdict == Verdict::Inconclusive)
    notes = notesOnPath({.trace = result.doubtfulPath});
  if (!result.contract.empty())
    notes.push_back({result.position, "contract: " + result.contract});
  for (const std::string &assumption : result.assumptions)
    notes.push_back({result.position, "assumption: " + assumption});
  return notes;
}

class MessageList {
public:
  explicit MessageList(llvm::ArrayRef<Result> results) : results(results) {}

  void addVerdict(size_t index, Message::Kind kind) {
    const Result &result = results[index];
    add({kind, result.position, describeVerdict(result), result.property,
         notesOnVerdict(result), index, std::nullopt,
         kind == Message::Kind::Warning && result.suppressed});
  }

  void addViolations(size_t index) {
    const Result &result = results[index];
    for (const auto [number, violation] : llvm::enumerate(result.violations))
      add({Message::Kind::Warning, violation.position, violation.message,
           result.property, notesOnPath(violation), index, number,
           violation.suppressed, false, violation.fix});
  }

  std::vector<Message> take() { return std::move(messages); }

private:
  /// The first root to warn of something speaks for all the others.
  void add(Message message) {
    const Topic topic{
        defectOf(message.property, message.position, message.text),
        message.suppressed};
    if (message.kind == Message::Kind::Warning &&
        speakers.try_emplace(topic, message.result).first->second !=
            message.result)
      return;
    if (said.emplace(topic, message.text).second)
      messages.push_back(std::move(message));
  }

  /// A defect, and whether it is suppressed.
  using Topic = std::pair<Defect, bool>;

  llvm::ArrayRef<Result> results;
  std::map<Topic, size_t> speakers;
  std::set<std::pair<Topic, std::string>> said;
  std::vector<Message> messages;
};

bool isUndecided(Verdict verdict) {
  return verdict == Verdict::Tested || verdict == Verdict::Inconclusive;
}

} // namespace

std::vector<Note> notesOnPath(const Violation &violation) {
  std::vector<Note> notes;
  for (const TraceStep &step : violation.trace)
    if (std::string text = describeStep(step); !text.empty())
      notes.push_back({step.position, step.thread.empty()
                                          ? std::move(text)
                                          : step.thread + ": " + text});
  return notes;
}

std::string headlineOf(const Message &message) {
  return message.text + " [" + checkName(message.property) + "]";
}

Defect defectOf(const std::string &property, Position position,
                llvm::StringRef text) {
  // A header that is included twice has two handles for each place.
  position.handle = 0;
  return {property, std::move(position), withoutQuotedNames(text)};
}

std::vector<Message>
allMessagesFor(llvm::ArrayRef<Result> results,
               llvm::function_ref<const Options &(size_t)> optionsOf) {
  MessageList list(results);
  for (const auto [index, result] : llvm::enumerate(results)) {
    const Options &options = optionsOf(index);
    const bool warns = options.strict && isUndecided(result.verdict);
    if (warns)
      list.addVerdict(index, Message::Kind::Warning);
    if (options.remarks && (!warns || result.suppressed))
      list.addVerdict(index, Message::Kind::Remark);
    list.addViolations(index);
  }
  std::vector<Message> messages = list.take();
  for (Message &message : messages)
    message.isSpared = optionsOf(message.result).spares(message.property);
  return messages;
}

std::vector<Message> messagesFor(llvm::ArrayRef<Result> results,
                                 const Options &options) {
  std::vector<Message> messages = allMessagesFor(
      results, [&](size_t) -> const Options & { return options; });
  llvm::erase_if(messages,
                 [](const Message &message) { return message.suppressed; });
  return messages;
}

} // namespace pathverify
