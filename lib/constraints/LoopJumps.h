// A path shows a long loop by a few turns only. Where those turns are alike and
// leave the property alone, the replay may jump over any number of others, or
// a defect after `for (i = 0; i < 1000; i++)` could never be confirmed.
#pragma once

#include "constraints/Path.h"

namespace pathverify {

/// Two alike turns of one loop, by their first steps. The jump comes before the
/// second, whose tests then hold it to the loop's bounds.
struct LoopJump {
  size_t sampledTurn, lastTurn;
};

std::vector<LoopJump> findLoopJumps(const Path &path, Program &program);

} // namespace pathverify
