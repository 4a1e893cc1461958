// The summary of a library's template joins paths that its caller could tell
// apart, as for a vector that is full and one that is not. No warning may rest
// on what such a summary makes up.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether an argument of the current call is, or leads to, an object that
/// `isWanted`. What merely lies beside an argument does not count.
bool passesObject(Transfer &at, const CallValues &values,
                  llvm::function_ref<bool(TermId identity)> isWanted);

/// Whether the first thing that the call is given to work on, mostly its
/// receiver, is storage that the run has made and filled.
bool worksOnOwnStorage(Transfer &at, llvm::ArrayRef<TermId> arguments);

/// Called as the current call is stepped over by `summary`.
void allowForLibrary(Transfer &at, const Summary &summary,
                     const CallValues &values);

/// Called as a search takes one of several ways by the value of `tested`.
void doubtIfLibraryGuess(Transfer &at, TermId tested);

/// A library's destructor may finish the handles that its object holds, also if
/// that is only a part of a block.
void handOverContents(Transfer &at, TermId pointer, uint64_t bytes,
                      FunctionId receiver);

} // namespace pathverify
