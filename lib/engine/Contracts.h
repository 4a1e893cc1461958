// An object from outside is tried in every state. The root is right if, for any
// arguments, some state makes all its paths right: that is its contract.
#pragma once

#include "engine/Cases.h"

namespace pathverify {

/// Judges the findings on objects whose first state was guessed.
void judgeContract(Cases &cases);

/// In words; `exits` are the states in which the object may be left.
std::string describeContract(const std::string &name, Acceptor &acceptor,
                             Configuration entry, bool isNeeded,
                             llvm::ArrayRef<Configuration> exits);

} // namespace pathverify
