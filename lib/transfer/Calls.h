// The targets of a call, and what follows each.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

void makeCall(Transfer &&at, const Call &call, Transfer::Sink sink);

/// Whether what a library throws inside the callee is to be followed.
bool isUnderHandler(const Transfer &at, const Call &call, FunctionId callee);
/// For a callee that is entered, which `at.choices` names.
Frame frameOfCallee(Transfer &at);
/// Takes what the running function returns out of its variables.
CallValues takeResult(Transfer &at);
/// Goes on after a callee with a body, which `at.choices` names. If the tuple
/// `isAbrupt`, its exception leaves the call.
void resumeCall(Transfer &&at, const Call &call, CallValues values,
                Transfer::Sink sink);

} // namespace pathverify
