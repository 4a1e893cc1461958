#pragma once

#include "rules/RuleSet.h"
#include "rules/TokenReader.h"

namespace pathverify {

/// Reads `OPERATION: NAMES`, after `models`.
void parseModels(TokenReader &in, RuleSet &rules);

} // namespace pathverify
