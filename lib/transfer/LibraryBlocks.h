// Running a container's code shows which words of its blocks hold an object,
// but not which of them are still elements. So nothing is proved of an object
// there once other code has a say in that.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether `address` lies in a block of any size that a library has made, in a
/// call that was run in place.
bool isInLibraryBlock(Transfer &at, TermId address);
/// Whether such a block holds the object.
bool isHeldByLibrary(Transfer &at, TermId identity);

/// Reports a gap for each unfinished handle of the run's own that those bytes
/// hold, or lead to by their links.
void doubtHandlesIn(Transfer &at, const Access &bytes, llvm::StringRef why,
                    bool followsLinks);
/// A library's method that changes a caller's container may drop what has been
/// put there, and yet leave its bytes.
void doubtDroppedElements(Transfer &at, const CallValues &values);

} // namespace pathverify
