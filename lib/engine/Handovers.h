// New objects that a function leaves in its caller's outputs.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// A caller goes by the result. So nothing is proved of a root that hands an
/// object back with a result which another exit gives without it, if some other
/// result does mean that it is there.
void doubtUntoldHandovers(llvm::MutableArrayRef<Transfer> exits);
/// Nor of one that hands back a new object which has ended: within its result,
/// or in an output if no other result says that it is there.
void doubtEndedHandovers(llvm::MutableArrayRef<Transfer> exits);

} // namespace pathverify
