// A summary takes the callee's access paths to be different, and knows nothing
// of the functions that it is given. Where a call belies that, it needs a
// summary for its own context.
#pragma once

#include "transfer/Instance.h"

namespace pathverify {

/// Adds to `key` what the instance wrongly takes for granted or wishes to know.
/// False if it fits as it is.
bool specialise(Transfer &at, Instance &instance, SummaryKey &key);

} // namespace pathverify
