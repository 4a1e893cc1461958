// The model leaves floating-point operations open. A hash table needs them on
// constants, to tell whether it is full.
#pragma once

#include "transfer/Run.h"

namespace pathverify {

/// The value of the `Op::Opaque` expression `expr` on these operands, where
/// callees are run in place. None unless it is the same under every rounding
/// mode and precision.
TermId foldFloats(Run &run, const Expr &expr, TermId left, TermId right);

} // namespace pathverify
