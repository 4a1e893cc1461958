#pragma once

#include "rules/LoadRules.h"
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace pathverify {

/// Every `PV_RULES` of the translation unit, in order.
std::vector<InlineRules> findInlineRules(clang::ASTContext &context);

} // namespace pathverify
