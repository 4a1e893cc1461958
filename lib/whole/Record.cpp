// Records are taken apart by structured bindings, so that a new member does not
// compile until it is kept. Only the program that wrote an entry reads it.
#include "whole/Record.h"

#include "store/Tables.h"

namespace pathverify {
namespace {

class RecordLayout {
public:
  RecordLayout(Archive &archive, const Digests &digests)
      : archive(archive), digests(digests) {}

  void describe(Judgement &judgement) {
    auto &[result, locks] = judgement;
    auto entries = locks.takeVector();
    std::vector list(entries.begin(), entries.end());
    all(result, list);
    for (auto &entry : list)
      if (entry.first)
        locks.insert(std::move(entry));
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
    Digest name = function ? digests.nameOf(function) : 0;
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
  void describe(FunctionLocks &locks) {
    auto &[leavesPathsOpen, uses] = locks;
    all(leavesPathsOpen, uses);
  }

  Archive &archive;
  const Digests &digests;
};

} // namespace

std::string writeRecord(Judgement judgement, const Digests &digests) {
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  RecordLayout(archive, digests).describe(judgement);
  return bytes;
}

std::optional<Judgement> readRecord(llvm::StringRef bytes,
                                    const Digests &digests) {
  Judgement judgement;
  Archive archive = Archive::reading(bytes);
  RecordLayout(archive, digests).describe(judgement);
  if (!archive.isFinished())
    return std::nullopt;
  return judgement;
}

} // namespace pathverify
