// How often a path goes round a loop or a recursion. This is where the methods
// differ: all of them walk paths with the automaton in step, and merge those
// that reach a node with equal tuples.
#pragma once

#include "engine/Invariants.h"

namespace pathverify {

/// Each `may` function returns false if the path is not to go on.
class Turns {
public:
  explicit Turns(Run &run) : run(run) {}

  /// Forgets the values that keep changing. True if there was one.
  bool widen(State &state, RefinedCfg &graph, NodeId head);
  [[nodiscard]] bool mayArrive(State &state, RefinedCfg &graph, NodeId head);
  [[nodiscard]] bool mayRecurse(State &state, FunctionId callee);
  [[nodiscard]] bool mayReturn(State &state);
  /// Whether each recursive call keeps all its values.
  bool isUnrolled(FunctionId callee) const;

private:
  /// A loop head, or the entry or the end of a recursive function.
  using Place = std::tuple<const Context *, FunctionId, NodeId>;

  const LoopShape &shapeOf(const State &state, RefinedCfg &graph, NodeId head);
  bool mayGoRound(State &state, const Place &place);
  bool staysBounded(State &state, const Place &place);

  Run &run;
  Invariants invariants;
  std::map<std::pair<FunctionId, NodeId>, LoopShape> shapes;
  llvm::DenseSet<FunctionId> recursive;
  /// By place and by the state in which the object began.
  std::map<std::pair<Place, Configuration>, llvm::DenseSet<Configuration>> met;
};

} // namespace pathverify
