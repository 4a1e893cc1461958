// The user's constraints. The state of each is a variable that no code names,
// so guards, joins and summaries treat it like any other.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// The state at `address`, a `Form::Ghost`.
TermId readConstraint(Transfer &at, TermId address);
void writeConstraint(Transfer &at, TermId address, TermId state);

/// Gives `sink` each tuple in which the constraint lets the event happen.
/// `object` is none for a constraint without objects.
void constrain(Transfer &&at, const Binding &binding, TermId object,
               Transfer::Sink sink);

} // namespace pathverify
