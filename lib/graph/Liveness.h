// Where a function still needs each of its variables that are not in memory.
#pragma once

#include "graph/LoopNest.h"
#include "model/Program.h"

namespace pathverify {

/// The expressions that a node evaluates; some may be none.
llvm::SmallVector<ExprId, 4> operandsOf(const Node &node);
/// The cell that a node gives a new value, if there is one.
CellId cellWrittenBy(const Node &node);

class Liveness {
public:
  Liveness(Program &program, const Body &body, const LoopNest &loops);

  /// Whether a path from `place` in the order of the loops reads the variable
  /// before it writes it.
  bool isLive(CellId variable, unsigned place) const;

private:
  /// For each variable, the places where it begins and ends to be live.
  llvm::DenseMap<CellId, llvm::SmallVector<unsigned, 2>> bounds;
};

} // namespace pathverify
