// The part of a tuple that a callee cannot reach stays with the caller, so that
// one summary serves every call that differs only there.
#pragma once

#include "engine/State.h"

namespace pathverify {

struct Frame {
  Tuple kept;
  /// The lower parts of the stacks, which a recursive call does not see.
  std::vector<Object> stacks;
  /// Those in `kept` and those that the caller's own callers refer to, sorted.
  std::vector<TermId> leaves;
};

/// Moves out of the state's tuple what neither `arguments` nor shared memory
/// lead to.
Frame splitOffFrame(State &state, llvm::ArrayRef<Slot> arguments,
                    bool isRecursive);

/// The leaves that both the callee, with this tuple and `arguments`, and the
/// frame refer to.
std::vector<TermId> sharedLeaves(const Terms &terms, const Tuple &tuple,
                                 llvm::ArrayRef<Slot> arguments,
                                 const Frame &frame);

/// Renames the leaves that the callee made, where the frame has the same.
Tuple avoidClashes(Terms &terms, const Tuple &ending,
                   llvm::ArrayRef<TermId> pinned, const Frame &frame);

/// False if the frame's facts contradict what the callee found.
[[nodiscard]] bool restoreFrame(State &state, const Frame &frame);

} // namespace pathverify
