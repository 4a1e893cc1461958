// The addresses that the arguments of an attribute stand for.
#pragma once

#include "bind/Binder.h"
#include "bind/BindingExprs.h"
#include "bind/Signatures.h"

namespace clang {
class MemberExpr;
} // namespace clang

namespace pathverify::binding {

class AddressReader {
public:
  AddressReader(const clang::ASTContext &context, const Signature &signature,
                Program &program, Storage &storage)
      : context(context), signature(signature), program(program),
        storage(storage) {}

  /// Unknown unless it is a path from `this`, a parameter or a global.
  ExprId read(const clang::Expr &written);
  ExprId receiver();
  ExprId load(ExprId address, CellId cell);

private:
  ExprId object(const clang::Expr &written);
  ExprId pointer(const clang::Expr &expr);
  ExprId place(const clang::Expr &expr);
  ExprId named(const clang::Expr &expr, bool isStoredAddress);
  ExprId field(const clang::MemberExpr &member, const clang::FieldDecl &field);

  const clang::ASTContext &context;
  const Signature &signature;
  Program &program;
  Storage &storage;
  BindingExprs build{program};
  unsigned steps = 0;
};

} // namespace pathverify::binding
