// What the text of one call shows, without following any path: the arguments
// that are constants. Traits and `given` conditions are decided from this.
#pragma once

#include "bind/Constants.h"
#include "rules/RuleSet.h"

namespace pathverify::binding {

/// The arguments of a call, under the names that one pattern gives them.
struct WrittenCall {
  /// Decides `result == C` and `NAME is TRAIT`.
  using Ask = llvm::function_ref<bool(const Condition &)>;

  llvm::ArrayRef<const clang::Expr *> arguments;
  const CallPattern &pattern;
  llvm::StringRef objectName;
  const clang::ASTContext &context;
  Constants &constants;

  /// Null if the pattern has none of that name.
  const clang::Expr *argument(llvm::StringRef name) const;
  bool hasArity() const;
  /// Whether there are as many as the pattern wants, with the constants that it
  /// wants. A name that `condition` uses stands for any argument.
  bool fits(const std::optional<Condition> &condition) const;
  /// Whether a number that the pattern asks about is no constant.
  bool mayFit(const std::optional<Condition> &condition) const;
  /// False also if that depends on something that is no constant.
  bool shows(const Condition &condition, Ask ask = {}) const;
  std::optional<int64_t> evaluate(const Condition &condition,
                                  Ask ask = {}) const;

private:
  /// No bits unless it names an argument.
  ScalarType typeOf(const Condition &part) const;
  std::optional<int64_t> valueOf(const clang::Expr &passed) const;
};

} // namespace pathverify::binding
