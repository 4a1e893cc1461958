// How an exit of a root leaves an object, for those who weigh its contract.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// What the root returns, at one of its exits; else none.
TermId resultOf(Transfer &at);

/// For an object that the function has not made. With `onlyIfDropped`, nothing
/// is reported unless the exit does away with the place that held it.
void reportOutcomes(Transfer &at, const Object &object,
                    bool onlyIfDropped = false);

/// For one of its own, if it is returned or left in a field or a global.
void reportOwnOutcomes(Transfer &at, const Object &object);

} // namespace pathverify
