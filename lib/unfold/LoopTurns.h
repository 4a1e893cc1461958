// How often a path has gone round each loop that it is in.
#pragma once

#include "transfer/Tuple.h"
#include "unfold/NameTable.h"
#include <memory>

namespace pathverify::threads {

/// This is no part of a thread's state: widening is sound whenever it is done.
class LoopTurns {
public:
  struct Turn {
    Tuple tuple;
    llvm::DenseSet<TermId> leaves;
  };
  struct Loop {
    Spot head;
    /// In its `LoopNest`, where inner loops come later.
    unsigned place = 0;
    unsigned turns = 0;
    std::shared_ptr<const Turn> previous;
    /// Whether its first test went by known numbers, once that has been met.
    std::optional<bool> isCounted;
  };

  /// The loop at `head`, which begins another turn.
  Loop &goRound(Spot head, unsigned place);
  void noteTest(FrameId frame, bool isKnown);
  void leave(FrameId frame);

private:
  llvm::SmallVector<Loop, 2> loops;
};

} // namespace pathverify::threads
