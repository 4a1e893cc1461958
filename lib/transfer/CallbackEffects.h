// What the functions that unseen code is given may do to a caller's objects.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// No function stands for any whose address is taken.
bool mayHaveEvents(Transfer &at, llvm::ArrayRef<FunctionId> functions);

/// Whether unseen code may run it without any bearing on the caller's objects.
bool answersForItself(Analysis &analysis, FunctionId callback);

/// A function with events may run on what it can reach.
void allowForCallbacks(Transfer &at, llvm::ArrayRef<FunctionId> callbacks,
                       llvm::ArrayRef<TermId> arguments, bool areKept);

} // namespace pathverify
