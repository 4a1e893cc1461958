// A proof that tasks cannot wait for ever, which looks at each task alone.
#pragma once

#include "threads/TaskSystem.h"

namespace pathverify::threads {

/// Whether the tasks wait only for locks, which all take in one order and give
/// back, and for the ends of those that they start, while they hold none.
bool keepOneOrder(const Graph &graph, size_t resources);

} // namespace pathverify::threads
