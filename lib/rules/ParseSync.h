#pragma once

#include "rules/RuleSet.h"
#include "rules/TokenReader.h"

namespace pathverify {

/// Reads `OPERATION(OBJECT): PATTERNS`, which follows the word `sync`.
void parseSync(TokenReader &in, RuleSet &rules);

} // namespace pathverify
