// The states that the transfer function gives to each vertex. A summary keeps
// none for the nodes of a callee, so a search that enters each one finds them.
#pragma once

#include "inspect/TaskGraph.h"

namespace pathverify {

/// Writes the states on the nodes of `flow`, a copy of `task.flow()`. Returns
/// what a reader has to know of them, as lines for a caption.
Picture::Lines addStates(Analysis &analysis, const Root &root,
                         const TaskGraph &task, FlowGraph &flow);

} // namespace pathverify
