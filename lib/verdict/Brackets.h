// Most functions pair their events on every path of the control-flow graph,
// possible or not. That can be seen without following a single value.
#pragma once

#include "transfer/Analysis.h"
#include <map>

namespace pathverify {

class Brackets {
public:
  /// Unless they `mayNest`, only one object may be unfinished at a time.
  Brackets(Analysis &analysis, Acceptor &acceptor, bool mayNest = true)
      : analysis(analysis), program(analysis.program), acceptor(acceptor),
        mayNest(mayNest) {}

  /// Whether no path from the start state can break the property or leave an
  /// object unfinished. No is always a safe answer.
  bool pairUp(FunctionId root);

private:
  /// An object that is not in the start state. It is known by its spelling,
  /// which is none if the property has no object.
  struct Open {
    ExprId spelling;
    /// The function in which the spelling means it; none for all.
    FunctionId scope;
    CellId inner, outer;
    Configuration state;
    auto operator<=>(const Open &) const = default;
  };
  /// Sorted.
  using State = std::vector<Open>;
  using States = llvm::SmallVector<State, 1>;
  struct Outcome {
    /// None if some path is not seen to be right.
    std::optional<States> exits;
    bool isUnderWay = false, isAssumed = false;
  };

  std::optional<States> exitsOf(FunctionId function, const State &entry);
  std::optional<States> walk(FunctionId function, const State &entry);
  // These add the states that may follow. False if one is wrong or not known.
  bool addAfterCall(FunctionId caller, NodeId node, const State &state,
                    States &out);
  bool addAfterTarget(FunctionId caller, NodeId node, FunctionId target,
                      const State &state, States &out);
  bool addAfterEvent(FunctionId caller, const Call &call,
                     const Binding &binding, State state, States &out);

  /// Whether the spelling of some open object reads a cell that `isWritten`.
  bool respells(const State &state,
                llvm::function_ref<bool(CellId)> isWritten) const;

  Analysis &analysis;
  Program &program;
  Acceptor &acceptor;
  std::map<std::pair<FunctionId, State>, Outcome> known;
  bool mayNest;
  /// In the order in which they were begun.
  std::vector<Outcome *> begun;
  unsigned depth = 0;
};

} // namespace pathverify
