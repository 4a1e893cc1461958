// An object that comes from a caller may be in any state. The root is right if
// one state suits all its paths, and that is then its contract.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

Opinion judgeObject(const Evidence &evidence);

/// As in "needs 'm' held, leaves it free"; empty if there is nothing to say.
std::string describeContract(const std::string &name, Acceptor &acceptor,
                             Configuration entry, bool isNeeded,
                             llvm::ArrayRef<Configuration> exits);

/// Whether each of `events` leaves that state as it is.
bool keeps(Acceptor &acceptor, Configuration state,
           const llvm::SmallBitVector &events);
/// The state that all of `events` leave as it is, if there is one.
Configuration restingState(Acceptor &acceptor,
                           const llvm::SmallBitVector &events);

} // namespace pathverify
