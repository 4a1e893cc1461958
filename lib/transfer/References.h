// For a `counted` property: whether the references that a function has gained
// are as many as it has stored and returned.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether the function has a reference that it did not begin with.
bool holdsReferences(const Effect &effect);

void noteRetaining(Transfer &at, EventId event, TermId object);

/// For an object that goes out of reach, or that an exit of the root leaves.
void countReferences(Transfer &at, const Object &object, bool isExit);
void countAllReferences(Transfer &at);

} // namespace pathverify
