// Which interrupts have a say in the verdict on a root.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

using Interrupts = std::vector<std::pair<FunctionId, const Interrupt *>>;

/// Those with a visible handler that may strike while the root runs: any in a
/// whole run; else those that it enables, and, unless a caller in sight may
/// mask them, those that are always on.
Interrupts interruptsOf(Analysis &analysis, const Root &root);

} // namespace pathverify
