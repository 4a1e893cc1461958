// What a function does with a variable or a field, where it names one.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <cstdint>

namespace clang {
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace pathverify {

struct NameUse {
  enum Kind : uint8_t {
    None,
    Read,
    Write,
    /// Both of those.
    Update,
    /// A method or a callee gets it by reference.
    Lend,
    /// Its address is kept.
    Escape,
  };
  Kind kind = None;
  /// The assignment, increment or decrement that writes a scalar in it.
  const clang::Expr *writer = nullptr;
  /// What is done with the object that it points to.
  Kind ofPointee = None;
  /// What gets it by reference cannot change it.
  bool isConstant = false;
  /// The result of the write is kept as a reference.
  bool escapesAfter = false;
};

class Uses {
public:
  explicit Uses(const clang::FunctionDecl &function);
  NameUse of(const clang::Expr &name) const;

private:
  const clang::Stmt *userOf(const clang::Expr *&part) const;
  NameUse::Kind throughAccessor(const clang::CallExpr &call) const;
  NameUse byOperator(const clang::CXXOperatorCallExpr &call,
                     const clang::Expr &operand) const;
  NameUse withResult(NameUse write, const clang::Expr &writer) const;
  NameUse byUser(const clang::Stmt *user, const clang::Expr *part) const;
  NameUse::Kind throughPointer(const clang::Expr &pointer) const;

  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> parents;
};

} // namespace pathverify
