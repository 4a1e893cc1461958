// From the last ruling on each function to the results that users see.
#pragma once

#include "whole/Batch.h"

namespace pathverify {

using Hearings = std::map<FunctionId, Hearing>;

llvm::MapVector<FunctionId, Result>
verdictsOf(LinkedProgram &linked, const Options &options, ProtocolId property,
           const CalleeTable &table, const Hearings &hearings);

} // namespace pathverify
