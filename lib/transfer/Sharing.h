// Values that get out of the function's hands.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether outside code can reach the storage that `address` lies in.
inline bool isExposed(const Transfer &at, TermId address) {
  const Terms &terms = at.run->terms;
  const TermId base = terms.address(address).base;
  return !terms[base].isPrivate() ||
         (at.tuple.waysOf(base) & Share::Exposed) != 0;
}

/// Notes what becomes of a value, and so of all that it leads to.
void share(Transfer &at, const Share &how);
/// Whether it puts the value into a structure that is not followed. What the
/// user's unseen code links up is left to the assumptions.
bool isFiling(const Transfer &at, const Share &how);
/// Whether a handle has been released, so that some events are wrong.
bool hasEnded(Transfer &at, const Object &handle, const Effect &effect);
/// Unseen code can do nothing right with a handle that has ended.
void checkHandOver(Transfer &at, const Share &how);
/// Nor can a library with one that it finds in the block at `pointer`, as in a
/// set of descriptors to wait for.
void checkContents(Transfer &at, TermId pointer);
/// For a value that is stored in exposed memory.
void publish(Transfer &at, TermId value);
/// The one way to stop following a value. Whatever it may be can come back as a
/// `Term::Lost`, so no warning rests on what becomes of that.
void lose(Transfer &at, TermId value);
/// Likewise for what lies at an address.
void loseContents(Transfer &at, TermId address);

/// The handles and new blocks in `value`, and all that those blocks are seen to
/// hold.
llvm::SmallSetVector<TermId, 4> contentsOf(Transfer &at, TermId value);
/// Whether a pointer may lead to the object, or to the variable that holds it.
bool leadsTo(Transfer &at, TermId pointer, TermId identity);

/// Whether it is a handle that only variables hold, so that a call with these
/// arguments cannot get at it.
bool isHiddenHandle(const Transfer &at, TermId identity,
                    llvm::ArrayRef<TermId> arguments);

} // namespace pathverify
