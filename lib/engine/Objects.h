// The automata in a tuple: which object a value names, the state in which it is
// first met, and what an event does to it.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// The followed object's own name, if tests have shown `identity` to equal it.
TermId resolveAlias(State &state, TermId identity);

/// Notes that `event` is seen on `identity`, so that it gets a run of its own.
/// True if this is that run.
bool sight(State &state, TermId identity, EventId event, Span name);

/// The position in the tuple of the protocol's automaton for `identity`.
std::optional<size_t> findObject(const State &state, ProtocolId protocol,
                                 TermId identity);

/// The automaton for `identity` in each state that it may have when first met.
llvm::SmallVector<Object, 4> firstStates(State &state, ProtocolId protocol,
                                         TermId identity);
Object inStartState(State &state, ProtocolId protocol, TermId identity,
                    Object::Kind kind);

/// A state that all `events` leave as it is, as its uses do an open file.
Configuration restingState(Acceptor &acceptor,
                           const llvm::SmallBitVector &events);

/// Adds the automata that a whole run has from its beginning.
void addStaticObjects(State &state);

/// False if the path ends here, by a finding or by a constraint.
[[nodiscard]] bool advance(State &state, Object &object, EventId event);

/// Allows for an event on `other` being one on a followed object. True if that
/// may be so.
bool allowForAliases(State &state, TermId other, EventId event);

} // namespace pathverify
