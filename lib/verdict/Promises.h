// What a pattern or an attribute declares of a function whose body is visible.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

/// Whether it is declared to have events, and its body has some to hold against
/// those.
bool hasPromises(Analysis &analysis, FunctionId function);

/// For one of the subjects of its summary; empty if none can be checked.
std::vector<Promise> promisesFor(Analysis &analysis, FunctionId function,
                                 const Summary &summary, size_t subject);

/// Where the promises lead from `entry`, on an exit with one of `results`; none
/// if that is not settled or not allowed.
Configuration promisedState(Acceptor &acceptor,
                            llvm::ArrayRef<Promise> promises,
                            Configuration entry, const ValueSet &results);

} // namespace pathverify
