// What unseen code is given: objects, whose protocols it may finish, and
// functions, whose events it may cause.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// `callee` is null if it is not known.
void handOver(State &state, const Call &call, const Function *callee,
              llvm::ArrayRef<TermId> arguments);

} // namespace pathverify
