// How a search acts on the habits of a callee.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Before a call that is given the followed object, or what holds it. If the
/// callee is seen to borrow only with some results, `fork` gets those paths.
void guessBorrowing(Transfer &at, const Call &call, const CallValues &values,
                    Transfer::Sink fork);

/// False if the path rests on a habit that does not go with this result.
[[nodiscard]] bool fitsHabit(Transfer &at, TermId result);

/// After a call of unseen code: gives `fork` the paths on which it opens an
/// object, with its result there.
void guessOpening(const Transfer &at, const Call &call,
                  const CallValues &values,
                  llvm::function_ref<void(Transfer &&, TermId)> fork);

} // namespace pathverify
