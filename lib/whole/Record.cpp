// Records are taken apart by structured bindings, so that a new member does not
// compile until it is kept. Only the program that wrote an entry reads it.
#include "whole/Record.h"

#include "store/Tables.h"

namespace pathverify {
namespace {

class RecordLayout {
public:
  explicit RecordLayout(Archive &archive) : archive(archive) {}

  void describe(Judgement &judgement) {
    auto &[result, restsOnOthers] = judgement;
    all(result, restsOnOthers);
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
    auto &[position, message, trace, suppressed, automaton, function, thread,
           forgotten, fix] = violation;
    // Without the syntax trees, a linked program gets no fix-its.
    all(position, message, trace, suppressed, automaton, function, thread);
  }
  void describe(Result &result) {
    auto &[property, function, signature, position, verdict, method, reason,
           doubtfulPath, contract, assumptions, violations, suppressed,
           culprits, sites] = result;
    // Sites are worked out from all the results, and not cached.
    all(culprits.areAll, culprits.births, culprits.declarations);
    all(property, function, signature, position, verdict, method, reason,
        doubtfulPath, contract, assumptions, violations, suppressed);
  }

  Archive &archive;
};

} // namespace

std::string writeRecord(Judgement judgement) {
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  RecordLayout(archive).describe(judgement);
  return bytes;
}

std::optional<Judgement> readRecord(llvm::StringRef bytes) {
  Judgement judgement;
  Archive archive = Archive::reading(bytes);
  RecordLayout(archive).describe(judgement);
  if (!archive.isFinished())
    return std::nullopt;
  return judgement;
}

} // namespace pathverify
