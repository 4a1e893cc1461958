// What a function may call, found without building its graph.
#pragma once

#include "extract/Unit.h"

namespace pathverify {

Outline outlineOf(Unit &unit, FunctionId function);

} // namespace pathverify
