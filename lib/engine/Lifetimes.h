// The ends of things: dead variables, unreachable memory, and the objects that
// go with them. Each function returns false if the path need not go on, which
// is so once the one created object that it follows has been judged.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// Drops the variables that no path from `next` reads.
void forgetDeadVariables(State &state, RefinedCfg &graph, NodeId next);

/// Drops what no variable leads to.
[[nodiscard]] bool forgetUnreachable(State &state);

/// Keeps a loop from piling up the blocks and the objects of its earlier turns.
void cutChains(State &state);

/// Ends the life of the storage that `isEnded` holds for, given as the base of
/// its addresses.
void endStorage(State &state, llvm::function_ref<bool(TermId)> isEnded);

/// Judges what is still followed when the root returns or throws.
void leaveRoot(State &state);

/// Judges what is still followed when control goes where the analysis cannot.
void leaveUnseen(State &state, llvm::StringRef how);

} // namespace pathverify
