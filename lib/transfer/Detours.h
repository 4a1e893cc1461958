// Ways by which an event may reach an object without the name that a tuple has
// for it: along the links of a structure, or by acting on all objects.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether it is read through a pointer that is itself read from memory.
bool isLinked(const Terms &terms, TermId identity);
/// For an event on such an object; `identity` may be none.
void meetLinkedObject(Transfer &at, TermId identity);

/// For a callee with events on the nodes that it walks: what the caller has put
/// into a node is among their objects.
void meetWalk(Transfer &at, const Notes &notes,
              llvm::ArrayRef<TermId> arguments);
/// For one that follows links. It takes all nodes past the first few for ones
/// that have no other name.
void meetChains(Transfer &at, const Notes &notes,
                llvm::ArrayRef<TermId> arguments);

constexpr llvm::StringLiteral SweptObject =
    "{} may be among the objects that a call acts on without naming them";

/// Whether a number is made up or counted, and not got from anywhere.
bool isGuessedNumber(const Terms &terms, TermId identity);
/// For an event that may happen to any object.
void endangerHandles(Transfer &at);

/// For a number that an event brings back to life, as `dup2` does.
void checkRevival(Transfer &at, const Object &object, const Cases &after);

} // namespace pathverify
