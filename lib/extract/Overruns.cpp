#include "extract/Overruns.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/MathExtras.h"

using namespace clang;

namespace pathverify {

/// Null unless it is the address of a member.
static const MemberExpr *memberAt(const clang::Expr &pointer) {
  const clang::Expr *written = pointer.IgnoreParenCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(written);
      unary && unary->getOpcode() == UO_AddrOf)
    written = unary->getSubExpr()->IgnoreParens();
  else if (!written->getType()->isArrayType())
    return nullptr;
  return dyn_cast<MemberExpr>(written);
}

static bool liesInUnion(const MemberExpr *member) {
  const auto *field =
      member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field &&
         (field->getParent()->isUnion() ||
          liesInUnion(dyn_cast<MemberExpr>(member->getBase()->IgnoreParens())));
}

/// Whether it is a header, after which its user leaves room.
static bool endsOpen(QualType type, const ASTContext &context) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && (record->hasFlexibleArrayMember() ||
                    llvm::any_of(record->fields(), [&](const FieldDecl *field) {
                      const auto *array =
                          context.getAsConstantArrayType(field->getType());
                      return array && array->isZeroSize();
                    }));
}

/// The product of the leading arguments of one type, as `fread` has two.
static std::optional<uint64_t>
lengthIn(llvm::ArrayRef<const clang::Expr *> later, const ASTContext &context) {
  uint64_t length = 1;
  for (const clang::Expr *factor : later) {
    if (!context.hasSameType(factor->getType(), later.front()->getType()))
      break;
    clang::Expr::EvalResult value;
    if (!factor->EvaluateAsInt(value, context))
      return std::nullopt;
    length =
        llvm::SaturatingMultiply(length, value.Val.getInt().getLimitedValue());
  }
  return length;
}

bool mayRunPastMember(const clang::Expr &pointer,
                      llvm::ArrayRef<const clang::Expr *> later,
                      const ASTContext &context) {
  const MemberExpr *member = memberAt(pointer);
  if (!member || !pointer.getType()->isPointerType() ||
      member->getType()->isIncompleteType())
    return false;
  const QualType type = member->getType();
  if (endsOpen(type, context))
    return true;
  const QualType next =
      later.empty() ? context.VoidTy : later.front()->getType();
  const bool isLengthInMemory = next->isPointerType() &&
                                next->getPointeeType()->isIntegerType() &&
                                !next->getPointeeType()->isCharType();
  if (const QualType target = pointer.getType()->getPointeeType();
      !target->isVoidType() && !target->isCharType())
    return isLengthInMemory && type->isRecordType() && liesInUnion(member);
  if (!isLengthInMemory && !next->isIntegerType())
    return false;
  if (const auto length = lengthIn(later, context))
    return std::cmp_greater(*length,
                            context.getTypeSizeInChars(type).getQuantity());
  // An array is a buffer, which a length that varies stays in.
  return !type->isArrayType() || liesInUnion(member);
}

} // namespace pathverify
