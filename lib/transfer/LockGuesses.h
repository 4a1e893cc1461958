// In a search: where the state of a lock rests on a guess about unseen code, a
// failure or an alias.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Positive if the effect takes the lock, negative if it gives it up.
int gainOf(const Automaton &automaton, const Effect &effect);

/// Code of the user's that is handed a lock, or what holds it, may take it.
void guessTaking(Transfer &at, FunctionId receiver);
/// A lock that is taken to succeed has failed.
void noteFailedLock(Transfer &at, TermId lock);
/// Unseen code runs. After a failure it may be there to end the
/// process.
void guessAboutUnseen(Transfer &at);
/// After a node: an event on the followed lock shows what state it is in.
void settleGuesses(Transfer &at);

Doubt doubtAboutLock(Transfer &at, const Finding &finding);
/// No later event can name `gone`, which may have been the followed lock.
void rememberAlias(Transfer &at, const Object &gone);

} // namespace pathverify
