// State propagation: the fixpoint that gives each node of one function its
// tuples. A call applies the callee's summary, so no other body is looked at.
#pragma once

#include "engine/Tuples.h"

namespace pathverify {

/// Where steps are in proportion to a function's nodes, it counts for this many
/// more than it has.
constexpr size_t SpareNodes = 128;
/// A fine propagation is narrower in a function of more nodes than this.
constexpr size_t NodesAtFullWidth = 256;

/// The tuple with which a run begins.
Transfer startOf(Run &run);
/// How many steps one function may take.
size_t budgetFor(const Analysis &analysis, FunctionId function);
/// How many it may take on top, to tell more of its paths apart or to search
/// them.
size_t allowanceFor(Analysis &analysis, FunctionId function);

/// Tuples multiply on the way, so a pass that has used much of its steps early
/// on would seldom finish. It is given some at once, and the rest as it gets
/// on.
struct Steps {
  size_t atOnce, inAll;
};

class StatePropagation {
public:
  /// `leave` is given each tuple that leaves the function.
  StatePropagation(Run &run, Transfer::Sink leave);

  /// False if it stopped early: for the budget, or to wait for a callee.
  bool propagate(Steps steps);
  /// How many tuples a node keeps apart.
  size_t width() const { return limit; }

private:
  struct Loop {
    Tuples invariants;
    std::vector<int64_t> bounds;
    llvm::DenseSet<CellId> counters;
    bool isSurveyed = false, hasEvents = false;
  };

  bool isSpent() const;
  void visit(unsigned place);
  void arrive(Transfer &&at, unsigned from);
  void merge(NodeId node, Tuple tuple, Tuples &into,
             const Tuples::Policy &policy);
  Loop &loopAt(NodeId head);

  Run &run;
  const FunctionGraph &graph;
  Transfer::Sink leave;
  size_t limit;
  size_t budget = 0;
  /// By the places of the nodes.
  llvm::DenseMap<unsigned, llvm::SmallVector<Tuple, 1>> waiting;
  llvm::BitVector isWaiting;
  unsigned firstWaiting = 0;
  llvm::DenseMap<NodeId, Loop> loops;
};

} // namespace pathverify
