// Which functions a call can reach, and which of them have to be searched.
#pragma once

#include "engine/State.h"

namespace pathverify {

struct Target {
  /// None for unknown code.
  FunctionId function;
  int64_t receiverOffset = 0;
  /// Nothing on the path shows that it is this one.
  bool isGuess = false;
};

llvm::SmallVector<Target, 1> targetsOf(State &state, const Call &call,
                                       const CallValues &values);

/// Whether the callee can do anything that passing over it would miss.
bool mustEnter(State &state, const Call &call, FunctionId callee,
               const CallValues &values);

/// Whether the function is searched, and short enough to enter on suspicion.
bool isSmall(Analysis &analysis, FunctionId function);

} // namespace pathverify
