#include "whole/Record.h"

#include "store/RecordLayout.h"
#include "store/Tables.h"

namespace pathverify {
namespace {

class ResultLayout : public RecordLayout<ResultLayout> {
public:
  explicit ResultLayout(Archive archive) : RecordLayout(archive) {}

  using RecordLayout::describe;
  void describe(Judgement &judgement) {
    auto &[result, restsOnOthers] = judgement;
    all(result, restsOnOthers);
  }
  void describe(Position &position) { pathverify::describe(archive, position); }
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
};

} // namespace

template <class Value> std::string writeRecord(Value value) {
  std::string bytes;
  ResultLayout(Archive::writing(bytes)).describe(value);
  return bytes;
}

template <class Value> bool readRecord(llvm::StringRef bytes, Value &value) {
  ResultLayout layout(Archive::reading(bytes));
  layout.describe(value);
  return layout.archive.isFinished();
}

template std::string writeRecord(Judgement);
template bool readRecord(llvm::StringRef, Judgement &);
template std::string writeRecord(ResultList);
template bool readRecord(llvm::StringRef, ResultList &);

} // namespace pathverify
