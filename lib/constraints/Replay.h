// Runs one path with every variable tracked, to find its condition.
//
// Propagation has to allow for all that might happen. Replay allows only what
// a warning may rest on: a call that was passed over writes its outputs and
// nothing else, and two pointers reach the same bytes only if they are the same
// term. A path that needs more than that is a doubt, not a violation.
#pragma once

#include "constraints/PathCondition.h"
#include "graph/CallGraph.h"

namespace pathverify {

/// Paths replayed under different `number`s share the root's arguments, and no
/// other value.
PathCondition replay(const Path &path, const Root &root, unsigned number,
                     Program &program, CallGraph &calls, Terms &terms);

} // namespace pathverify
