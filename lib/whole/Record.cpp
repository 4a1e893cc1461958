// Records are taken apart by structured bindings, so that a new member does not
// compile until it is kept. Only the program that wrote an entry reads it.
#include "whole/BatchRecord.h"

#include "store/Tables.h"

namespace pathverify {
namespace {

class RecordLayout {
public:
  RecordLayout(Archive &archive, const Digests &digests)
      : archive(archive), digests(digests) {}

  void describe(BatchOutcome &outcome) {
    auto &[hearings, grounds] = outcome;
    all(grounds, hearings);
  }

private:
  template <class... Parts> void all(Parts &...parts) {
    (describe(parts), ...);
  }

  void describe(std::integral auto &number) { archive.number(number); }
  void describe(std::string &text) { archive.text(text); }
  void describe(Position &position) { pathverify::describe(archive, position); }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void describe(Enum &value) {
    auto number = llvm::to_underlying(value);
    archive.number(number);
    value = static_cast<Enum>(number);
  }
  template <class Item> void describe(std::vector<Item> &items) {
    archive.list(items, [&](Item &item) { describe(item); });
  }
  template <class Item> void describe(std::optional<Item> &item) {
    bool exists = item.has_value();
    describe(exists);
    if (exists)
      describe(item ? *item : item.emplace());
  }
  template <class First, class Second>
  void describe(std::pair<First, Second> &pair) {
    all(pair.first, pair.second);
  }
  void describe(FunctionId &function) {
    Digest name = function ? digests.names[function.index] : 0;
    describe(name);
    function = digests.functionNamed(name);
    if (!function)
      archive.fail();
  }

  void describe(Picture::Node &node) {
    auto &[text, shape, mark, group] = node;
    all(text, shape, mark, group);
  }
  void describe(Picture::Edge &edge) {
    auto &[from, to, text, mark, isBetweenTasks] = edge;
    all(from, to, text, mark, isBetweenTasks);
  }
  void describe(Picture &picture) {
    auto &[caption, groups, nodes, edges, startState] = picture;
    all(caption, groups, nodes, edges, startState);
  }
  void describe(TraceStep &step) {
    auto &[position, event, note, thread, state, isAside] = step;
    all(position, event, note, thread, state, isAside);
  }
  void describe(Violation &violation) {
    auto &[position, message, trace, suppressed, automaton, function, thread] =
        violation;
    all(position, message, trace, suppressed, automaton, function, thread);
  }
  void describe(Result &result) {
    auto &[property, function, signature, position, verdict, method, reason,
           contract, assumptions, violations, suppressed] = result;
    all(property, function, signature, position, verdict, method, reason,
        contract, assumptions, violations, suppressed);
  }
  void describe(LockUse &use) {
    auto &[kind, releases, warning] = use;
    all(kind, releases, warning);
  }
  void describe(Ruling &ruling) {
    // The rest is of use only while the function is being judged.
    [[maybe_unused]] auto &[result, isNeutral, ranOutOfBudget, leavesPathsOpen,
                            locks, company, readsMemory, givenObjects,
                            footprint] = ruling;
    auto &[kinds, isSelfContained, cost] = footprint;
    all(result, isNeutral, ranOutOfBudget, leavesPathsOpen, locks, kinds,
        isSelfContained, cost);
  }
  void describe(Hearing &hearing) {
    auto &[ruling, lockers, answers] = hearing;
    all(ruling, lockers, answers);
  }

  Archive &archive;
  const Digests &digests;
};

} // namespace

std::string writeRecord(BatchOutcome outcome, const Digests &digests) {
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  RecordLayout(archive, digests).describe(outcome);
  return bytes;
}

std::optional<BatchOutcome> readRecord(llvm::StringRef bytes,
                                       const Digests &digests) {
  BatchOutcome outcome;
  Archive archive = Archive::reading(bytes);
  RecordLayout(archive, digests).describe(outcome);
  if (!archive.isFinished() || !digests.hasAll(outcome.grounds))
    return std::nullopt;
  return outcome;
}

} // namespace pathverify
