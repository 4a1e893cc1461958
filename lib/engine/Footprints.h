// The engine's side of `CalleeSummaries`: how objects get their kinds, and when
// a callee has to be searched in spite of its summary.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// Notes an object that the root has events on.
void addToFootprint(Analysis &analysis, TermId identity,
                    const Sighting &sighting, Footprint &footprint);

/// Whether a summary stands for the callee at the state's node.
bool isSummarised(State &state, FunctionId callee);
/// Whether the callee's summary shows events on an object like the followed.
bool mayMeetObject(State &state, FunctionId callee,
                   llvm::ArrayRef<TermId> arguments = {});
/// Whether a call that is under way has a summary.
bool isWithinSummarised(State &state);

/// As `CallGraph::calleesWithEvents`, without going past a summary.
std::vector<FunctionId> searchedCallees(Analysis &analysis,
                                        FunctionId function);

} // namespace pathverify
