// Calls of the functions that a `models` rule names.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Does what the callee's model says, and sets the result in `values`. False if
/// it has none, or if that needs values which are not known; nothing has then
/// changed.
bool runModel(Transfer &at, CallValues &values);

} // namespace pathverify
