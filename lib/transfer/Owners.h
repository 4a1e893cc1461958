// One object may be reached by way of another, as a descriptor is by its
// stream. An event on the owner is one on a *key*, which callers treat like any
// other subject, and so on each object that the tuple links to that owner.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

TermId keyOfOwner(Terms &terms, TermId owner);
bool isOwnerKey(const Terms &terms, TermId identity);
/// Whether it is the address of a variable that holds an object's owner.
bool isLink(const Terms &terms, TermId address);

void link(Transfer &at, TermId object, TermId owner);
/// A condition under which `key` stands for the object; none if it does not.
TermId ownership(Transfer &at, TermId key, TermId identity);
/// The objects that `key` may stand for, with those conditions.
llvm::SmallVector<Alias, 2> ownedBy(Transfer &at, TermId key);

/// At an event on one owner, makes subjects of the others, so that a caller
/// sees when it passes one by two names.
void noteOwners(Transfer &at);

/// Whether an event on its owner can go wrong for an object that is finished in
/// that state, or make it unfinished again.
bool mayOwnerReopen(Analysis &analysis, uint8_t variant, uint32_t state);

} // namespace pathverify
