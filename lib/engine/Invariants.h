// What ties the depth of a stack to the variables that count it: Karr's
// equalities, and the bounds that hold now and that a later turn might keep.
#pragma once

#include "transfer/Tuple.h"

namespace pathverify {

/// The relations between the numbers that `tuple` holds. Each of `equations`
/// is a number and the term that it equals, and `depths` are at least one.
Relations invariantsOf(Terms &terms, const Tuple &tuple,
                       llvm::ArrayRef<std::pair<TermId, TermId>> equations,
                       llvm::ArrayRef<TermId> depths,
                       llvm::ArrayRef<int64_t> bounds, bool guessesBounds);

} // namespace pathverify
