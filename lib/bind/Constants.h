// The integer constants that rules name.
#pragma once

#include "model/Expr.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace clang {
class ASTContext;
class Expr;
class Preprocessor;
} // namespace clang

namespace pathverify::binding {

struct Constant {
  int64_t value = 0;
  ScalarType type = ScalarType::integer();
};

Constant wrappedTo(ScalarType type, uint64_t value);
/// Whether the value fits that many bits, with or without a sign.
bool holdsBitsOf(ScalarType type, int64_t value);

/// The type in which C compares or combines two values.
ScalarType commonType(ScalarType left, ScalarType right);

/// The value of `expr`, if the compiler can tell it.
std::optional<Constant> constantOf(const clang::Expr &expr,
                                   const clang::ASTContext &context);

class Constants {
public:
  Constants(clang::ASTContext &context, clang::Preprocessor &preprocessor)
      : context(context), preprocessor(preprocessor) {}

  /// The value of an object-like macro, an enumerator or a constant variable,
  /// as it stands at the end of the translation unit. `name` may be qualified.
  std::optional<Constant> find(llvm::StringRef name);

private:
  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  llvm::StringMap<std::optional<Constant>> known;
};

} // namespace pathverify::binding
