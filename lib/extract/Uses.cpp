#include "extract/Uses.h"

#include "extract/StatementWalk.h"

#include "clang/AST/ExprCXX.h"

namespace pathverify {

using namespace clang;

Uses::Uses(const FunctionDecl &function) {
  walkStatements(function, [&](const Stmt &parent) {
    for (const Stmt *child : parent.children())
      if (child)
        parents[child] = &parent;
  });
}

/// Whether `parent` is `part` over again, or a piece of it.
static bool isPieceOf(const Stmt &parent, const clang::Expr &part) {
  if (const auto *conversion = dyn_cast<CastExpr>(&parent))
    return conversion->isGLValue() == part.isGLValue() &&
           conversion->getCastKind() != CK_ToVoid &&
           conversion->getCastKind() != CK_PointerToBoolean &&
           conversion->getCastKind() != CK_PointerToIntegral;
  if (const auto *member = dyn_cast<MemberExpr>(&parent))
    return !member->isArrow() && isa<FieldDecl>(member->getMemberDecl());
  if (const auto *choice = dyn_cast<ConditionalOperator>(&parent))
    return choice->getCond() != &part;
  if (const auto *binary = dyn_cast<BinaryOperator>(&parent))
    return binary->isCommaOp() && binary->getRHS() == &part;
  return isa<ParenExpr, ExprWithCleanups>(parent);
}

const Stmt *Uses::userOf(const clang::Expr *&part) const {
  const Stmt *parent = parents.lookup(part);
  for (; parent && isPieceOf(*parent, *part); parent = parents.lookup(part))
    part = cast<clang::Expr>(parent);
  return parent;
}

static NameUse::Kind kindForPointee(const NameUse &use) {
  return use.kind == NameUse::Lend && use.isConstant ? NameUse::Read : use.kind;
}

NameUse::Kind Uses::throughPointer(const clang::Expr &pointer) const {
  const clang::Expr *part = &pointer;
  const Stmt *user = userOf(part);
  const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
  if (const auto *member = dyn_cast_or_null<MemberExpr>(user))
    return kindForPointee(
        isa<FieldDecl>(member->getMemberDecl())
            ? of(*member)
            : NameUse{
                  .kind = NameUse::Lend,
                  .isConstant =
                      part->getType()->isPointerType() &&
                      part->getType()->getPointeeType().isConstQualified()});
  if (isa_and_nonnull<ArraySubscriptExpr>(user) ||
      (unary && unary->getOpcode() == UO_Deref))
    return kindForPointee(of(*cast<clang::Expr>(user)));
  const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
  const bool isOnlyTested =
      unary ||
      (binary && (binary->isComparisonOp() || binary->isLogicalOp() ||
                  binary->isCommaOp())) ||
      isa_and_nonnull<CastExpr, IfStmt, ConditionalOperator>(user);
  return isOnlyTested ? NameUse::None : NameUse::Escape;
}

NameUse::Kind Uses::throughAccessor(const CallExpr &call) const {
  if (call.isGLValue())
    return kindForPointee(of(call));
  return call.getType()->isPointerType() ? throughPointer(call) : NameUse::Lend;
}

NameUse Uses::byOperator(const CXXOperatorCallExpr &call,
                         const clang::Expr &operand) const {
  if (call.getArg(0) != &operand)
    return {NameUse::Lend};
  const OverloadedOperatorKind kind = call.getOperator();
  if (call.isAssignmentOp() || kind == OO_PlusPlus || kind == OO_MinusMinus)
    return withResult({NameUse::Update}, call);
  return {NameUse::Lend, nullptr,
          kind == OO_Arrow || kind == OO_Star || kind == OO_Subscript
              ? throughAccessor(call)
              : NameUse::None};
}

NameUse Uses::of(const clang::Expr &name) const {
  const clang::Expr *part = &name;
  const Stmt *user = userOf(part);
  NameUse use = byUser(user, part);
  use.isConstant |= part->getType().isConstQualified();
  return use;
}

/// Adds what is done with the value of `writer`, as in `*p++`.
NameUse Uses::withResult(NameUse write, const clang::Expr &writer) const {
  const clang::Expr *part = &writer;
  const Stmt *user = userOf(part);
  if (!isa_and_nonnull<clang::Expr, DeclStmt, ReturnStmt>(user))
    return write;
  if (writer.isGLValue()) {
    const NameUse later = byUser(user, part);
    write.ofPointee = later.ofPointee;
    write.escapesAfter = later.kind == NameUse::Escape;
  } else {
    write.ofPointee = writer.getType()->isPointerType() ? throughPointer(writer)
                                                        : NameUse::Escape;
  }
  return write;
}

NameUse Uses::byUser(const Stmt *user, const clang::Expr *part) const {
  if (const auto *conversion = dyn_cast_or_null<CastExpr>(user)) {
    if (conversion->getCastKind() == CK_ArrayToPointerDecay) {
      const clang::Expr *first = conversion;
      const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(first));
      return element ? of(*element) : NameUse{throughPointer(*conversion)};
    }
    if (conversion->getCastKind() != CK_LValueToRValue &&
        conversion->getCastKind() != CK_LValueToRValueBitCast)
      return {};
    return {NameUse::Read, nullptr,
            conversion->getType()->isPointerType() ? throughPointer(*conversion)
                                                   : NameUse::None};
  }
  const bool isScalar =
      part->getType().getAtomicUnqualifiedType()->isScalarType();
  if (const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
      binary && binary->isAssignmentOp())
    return binary->getLHS() != part
               ? NameUse{NameUse::Read}
               : withResult({binary->isCompoundAssignmentOp() ? NameUse::Update
                                                              : NameUse::Write,
                             isScalar ? binary : nullptr},
                            *binary);
  if (const auto *comma = dyn_cast_or_null<BinaryOperator>(user);
      comma && comma->isCommaOp())
    return {};
  if (const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
      unary && unary->isIncrementDecrementOp())
    return withResult({NameUse::Update, unary}, *unary);
  if (const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(user))
    return byOperator(*call, *part);
  // A smart pointer's method may give the plain one.
  if (const auto *call =
          isa_and_nonnull<MemberExpr>(user)
              ? dyn_cast_or_null<CXXMemberCallExpr>(parents.lookup(user))
              : nullptr;
      call && call->isPRValue() && call->getType()->isPointerType())
    return {NameUse::Lend, nullptr, throughPointer(*call)};
  const auto *declaration = dyn_cast_or_null<DeclStmt>(user);
  const bool isRange = declaration && declaration->isSingleDecl() &&
                       declaration->getSingleDecl()->isImplicit();
  return {isRange || isa_and_nonnull<MemberExpr, CallExpr, CXXConstructExpr,
                                     ReturnStmt>(user)
              ? NameUse::Lend
              : NameUse::Escape,
          nullptr,
          // Whoever gets a pointer can reach what it points to.
          isa_and_nonnull<MemberExpr>(user) ? NameUse::None : NameUse::Escape};
}

} // namespace pathverify
