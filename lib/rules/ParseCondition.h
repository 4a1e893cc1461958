#pragma once

#include "rules/ParsePattern.h"

namespace pathverify {

/// The most operands in one condition.
constexpr unsigned MaxConditionOperands = 256;

/// From loose to tight: `||`, `&&`, comparisons, `&`, `!`. The names of
/// `arguments` hide `result`, `true`, `false` and `nullptr`.
Condition parseCondition(TokenReader &in, const PatternScope &scope,
                         llvm::ArrayRef<ArgumentPattern> arguments);

/// Words with `::` between them.
std::string parseQualifiedWord(TokenReader &in, llvm::StringRef what);

/// The value of `true`, `false` or `nullptr`, which are neither enumerators
/// nor macros in C++.
std::optional<int64_t> keywordValue(llvm::StringRef word);

/// Calls `visit` for `condition` and all its parts.
template <class Visit> void forEachPart(Condition &condition, Visit visit) {
  visit(condition);
  for (Condition &operand : condition.operands)
    forEachPart(operand, visit);
}

} // namespace pathverify
