// Which ordinal a leaf has means nothing, so leaves can be renamed to keep two
// tuples apart, or to make them equal.
#pragma once

#include "engine/Tuple.h"

namespace pathverify {

using Renaming = llvm::SmallDenseMap<TermId, TermId>;

Tuple renamed(Terms &terms, const Tuple &tuple, const Renaming &names);

/// Gives the leaves that are not `pinned` the lowest ordinals, in the order in
/// which they are used.
void renumber(Terms &terms, Tuple &tuple, llvm::ArrayRef<TermId> pinned);

} // namespace pathverify
