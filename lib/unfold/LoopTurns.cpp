#include "unfold/LoopTurns.h"

namespace pathverify::threads {

LoopTurns::Loop &LoopTurns::goRound(Spot head, unsigned place) {
  llvm::erase_if(loops, [&](const Loop &loop) {
    return loop.head.first == head.first && loop.place > place;
  });
  Loop *loop =
      llvm::find_if(loops, [&](const Loop &each) { return each.head == head; });
  if (loop == loops.end())
    loop = &loops.emplace_back(Loop{head, place});
  ++loop->turns;
  return *loop;
}

void LoopTurns::noteTest(FrameId frame, bool isKnown) {
  for (Loop &loop : loops)
    if (loop.head.first == frame && !loop.isCounted)
      loop.isCounted = isKnown;
}

void LoopTurns::leave(FrameId frame) {
  llvm::erase_if(loops,
                 [&](const Loop &loop) { return loop.head.first == frame; });
}

} // namespace pathverify::threads
