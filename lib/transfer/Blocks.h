// For a property with the pattern `[[dereferences]]`, whose objects are heap
// blocks.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

inline bool isFollowedBlock(const Run &run, TermId identity) {
  return run.hasEvents && run.analysis.dereference &&
         run.terms[identity].kind == Term::Allocation;
}

/// Reports an access to a block whose state refuses that.
void checkAccess(Transfer &at, TermId address);
/// The part of that which needs no block: one that is out of reach is
/// forgotten.
void checkIsSet(Transfer &at, TermId pointer);

/// A callee is taken to access the blocks that it is given, and may do so with
/// those that it can find.
void checkArguments(Transfer &at, const Call &call,
                    llvm::ArrayRef<TermId> arguments);

/// For an event on a pointer that no event has made. What `strchr` or `strcpy`
/// gives may lead into any storage.
void checkOrigin(Transfer &at, const Object &block);

/// Nothing shows when a function that `keeps buffer` is done with a block.
void checkLoan(Transfer &at, const Share &how);

/// Whether it is a library's function that keeps no block which it is given.
bool onlyUsesBlocks(const Run &run, FunctionId receiver);

} // namespace pathverify
