#pragma once

#include "rules/RuleSet.h"
#include "rules/TokenReader.h"

namespace pathverify {

/// Reads `OPERATION(OBJECT): PATTERNS`, which follows the word `sync`.
void parseSync(TokenReader &in, RuleSet &rules);

/// What follows the word `interrupt`.
void parseInterrupt(TokenReader &in, RuleSet &rules);

} // namespace pathverify
