// String literals as the arguments of events.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether `pointer` is a literal that fits a pattern's glob; none unless
/// `expr` asks that.
TermId matchText(Transfer &at, const Expr &expr, TermId pointer);

bool isConstantText(const Run &run, TermId pointer);

} // namespace pathverify
