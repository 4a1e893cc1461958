// The roots of a linked program: its entries, and what unseen code may still
// call now that the other files are seen.
#pragma once

#include "link/Exposure.h"
#include "link/LinkedProgram.h"

namespace pathverify {

/// In the order of the files, and in each file in source order.
std::vector<Root> findRoots(LinkedProgram &linked, const Selection &selection,
                            const Exposure &exposure);

/// `starts`, and all that they call or take the address of, directly or not.
llvm::SetVector<FunctionId> reachedFrom(Program &program,
                                        llvm::ArrayRef<FunctionId> starts);

} // namespace pathverify
