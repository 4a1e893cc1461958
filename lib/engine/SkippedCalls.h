// Calls that are not entered: unseen code, functions that a rule describes, and
// visible ones that can only change memory.
#pragma once

#include "engine/Events.h"

namespace pathverify {

/// What the call does to memory and to the objects that it is handed.
void applyEffects(Calling &calling, const Call &call, FunctionId callee);

/// A value for the call's result, if anything can depend on it.
TermId unknownResult(State &state, const Call &call, FunctionId callee,
                     const CallValues &values, bool hasBindings);

} // namespace pathverify
