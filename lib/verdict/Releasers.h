// The functions that a forgotten release could be written with.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

/// Whether its events may release an object, and begin none.
bool mayOnlyRelease(Analysis &analysis, FunctionId function);

/// By their qualified names: the events and plain wrappers that the program
/// calls, and then the other events of the rules.
std::vector<std::string> releasersOf(Analysis &analysis);

} // namespace pathverify
