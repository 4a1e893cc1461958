// Makes loops end. After some turns, the numbers that still change are given
// up, and what still piles up is made anonymous.
#pragma once

#include "unfold/ThreadState.h"
#include <memory>

namespace pathverify::threads {

/// The loops that the path to a state is in. This is no part of the state:
/// giving up is sound whenever it is done.
class Loops {
public:
  struct Loop {
    Spot head;
    /// An inner loop has a lower one.
    size_t rank = 0;
    unsigned turns = 0;
    std::shared_ptr<const ThreadState> previous;
    /// Whether its first test went by known numbers, once that has been met.
    std::optional<bool> isCounted;
  };

  /// The loop at `head`, which begins another turn.
  Loop &goRound(Spot head, size_t rank);
  void noteTest(FrameId frame, bool isKnown);
  void leave(FrameId frame);

private:
  llvm::SmallVector<Loop, 2> loops;
};

/// Gives up what differs from `previous` and may go on differing. Returns the
/// values that were given up.
std::vector<TermId> widen(ThreadState &state, const ThreadState &previous,
                          Terms &terms, const Names &names);

} // namespace pathverify::threads
