#include "bind/AddressReader.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace pathverify::binding {

constexpr unsigned MaxPathLength = 32;

static const ValueDecl *declarationIn(const clang::Expr &expr) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
    return name->getDecl();
  const auto *member = dyn_cast<MemberExpr>(&expr);
  return member ? member->getMemberDecl() : nullptr;
}

ExprId AddressReader::read(const clang::Expr &written) {
  steps = 0;
  const ExprId address = object(written);
  return address ? address : build.unknown(ScalarType::pointer());
}

ExprId AddressReader::receiver() {
  return signature.receiver
             ? build.argument(*signature.receiver, ScalarType::pointer())
             : ExprId();
}

ExprId AddressReader::load(ExprId address, CellId cell) {
  if (!address || !cell)
    return {};
  return program.intern(
      {Op::Load, program[cell].type, address, {}, cell.index});
}

ExprId AddressReader::object(const clang::Expr &written) {
  const clang::Expr &expr = *written.IgnoreParenImpCasts();
  if (++steps > MaxPathLength || expr.isInstantiationDependent())
    return {};
  return expr.getType()->isPointerType() ? pointer(expr) : place(expr);
}

ExprId AddressReader::pointer(const clang::Expr &expr) {
  if (isa<CXXThisExpr>(expr))
    return receiver();
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  if (unary && unary->getOpcode() == UO_AddrOf)
    return place(*unary->getSubExpr()->IgnoreParenImpCasts());
  const ValueDecl *decl = declarationIn(expr);
  return decl && decl->getType()->isPointerType() ? named(expr, true)
                                                  : ExprId();
}

ExprId AddressReader::place(const clang::Expr &expr) {
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  if (unary && unary->getOpcode() == UO_Deref)
    return object(*unary->getSubExpr());
  const ValueDecl *decl = declarationIn(expr);
  return decl ? named(expr, decl->getType()->isReferenceType()) : ExprId();
}

/// The address of the variable or field, or else the address stored in it.
ExprId AddressReader::named(const clang::Expr &expr, bool isStoredAddress) {
  const ValueDecl *decl = declarationIn(expr);
  if (const auto *parameter = dyn_cast<ParmVarDecl>(decl)) {
    const unsigned index = parameter->getFunctionScopeIndex();
    return isStoredAddress && index < signature.parameters.size()
               ? build.argument(signature.parameters[index].argument,
                                ScalarType::pointer())
               : ExprId();
  }
  if (const auto *global = dyn_cast<VarDecl>(decl);
      global && global->hasGlobalStorage()) {
    const CellId cell = storage.cellOf(*global);
    const ExprId address = program.intern(
        {Op::VariableAddress, ScalarType::pointer(), {}, {}, cell.index});
    return isStoredAddress ? load(address, cell) : address;
  }
  const auto *member = dyn_cast<MemberExpr>(&expr);
  const auto *part = dyn_cast<FieldDecl>(decl);
  if (!part || part->getParent()->isInvalidDecl())
    return {};
  // In C, an attribute names a field of the same structure just so.
  const ExprId self = receiver();
  const ExprId address =
      member ? field(*member, *part)
      : self
          ? build.advance(self, context
                                    .toCharUnitsFromBits(static_cast<int64_t>(
                                        context.getFieldOffset(part)))
                                    .getQuantity())
          : ExprId();
  return isStoredAddress ? load(address, storage.cellOf(*part)) : address;
}

ExprId AddressReader::field(const MemberExpr &member, const FieldDecl &field) {
  QualType written = member.getBase()->IgnoreParenImpCasts()->getType();
  if (member.isArrow())
    written = written->getPointeeType();
  const ExprId base = object(*member.getBase());
  if (!base || written.isNull())
    return {};
  const auto bits = static_cast<int64_t>(context.getFieldOffset(&field));
  int64_t offset = context.toCharUnitsFromBits(bits).getQuantity();
  if (const CXXRecordDecl *derived = written->getAsCXXRecordDecl())
    offset += offsetOfBase(*derived, *cast<CXXRecordDecl>(field.getParent()));
  return build.advance(base, offset);
}

} // namespace pathverify::binding
