// What a program shows of the fields and globals that hold counted objects.
#pragma once

#include "verdict/Intent.h"

namespace pathverify {

/// A function that stores a reference there, or releases one from there; none
/// if the place may be a weak link.
FunctionId fillerOf(Analysis &analysis, CellId holder);

/// Whether a reference that `function` adds to what `holder` holds, and keeps,
/// is at odds with the other users: they own or return theirs, and none is
/// there to release it.
bool keepsInVain(Analysis &analysis, FunctionId function, CellId holder);

/// For a function that ends a structure: the fields that own a reference, and
/// that it does not look after.
Weight weighEndOfOwner(Analysis &analysis, FunctionId function);

} // namespace pathverify
