#include "bind/Signatures.h"

#include "bind/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace pathverify::binding {
namespace {

Signature signatureFrom(const FunctionType &type, unsigned firstParameter,
                        const ASTContext &context) {
  Signature signature{.result = scalarTypeOf(type.getReturnType(), context)};
  unsigned next = firstParameter;
  const auto *prototype = dyn_cast<FunctionProtoType>(&type);
  if (prototype)
    for (const QualType parameter : prototype->param_types())
      signature.parameters.push_back(parameterOf(parameter, next++, context));
  if (!prototype || prototype->isVariadic())
    signature.firstVariadic = next;
  return signature;
}

/// Fortifying inserts sizes and flags and keeps the order of the rest, so the
/// plain function's parameters are a subsequence of the fortified one's.
void dropInsertedParameters(const FunctionDecl &plain, Signature &signature) {
  std::vector<Parameter> kept;
  for (const Parameter &parameter : signature.parameters)
    if (kept.size() < plain.getNumParams() &&
        parameter.type ==
            scalarTypeOf(plain.getParamDecl(kept.size())->getType(),
                         plain.getASTContext()))
      kept.push_back(parameter);
  if (kept.size() == plain.getNumParams())
    signature.parameters = std::move(kept);
}

} // namespace

ScalarType scalarTypeOf(QualType type, const ASTContext &context) {
  if (type->isDependentType())
    return {};
  type = type.getAtomicUnqualifiedType();
  if (type->isPointerType() || type->isReferenceType() ||
      type->isNullPtrType() || type->isBlockPointerType())
    return ScalarType::pointer();
  if (!type->isIntegralOrEnumerationType() || context.getIntWidth(type) > 64)
    return {};
  return {static_cast<uint8_t>(context.getIntWidth(type)),
          type->isSignedIntegerOrEnumerationType()};
}

int64_t offsetOfBase(const CXXRecordDecl &derived, const CXXRecordDecl &base) {
  CXXBasePaths paths;
  if (derived.isDependentContext() || derived.isInvalidDecl() ||
      !derived.isDerivedFrom(&base, paths))
    return 0;
  const ASTContext &context = derived.getASTContext();
  CharUnits offset;
  for (const CXXBasePathElement &step : paths.front()) {
    const CXXRecordDecl *next = step.Base->getType()->getAsCXXRecordDecl();
    if (step.Base->isVirtual())
      offset = context.getASTRecordLayout(&derived).getVBaseClassOffset(next);
    else
      offset += context.getASTRecordLayout(step.Class).getBaseClassOffset(next);
  }
  return offset.getQuantity();
}

Parameter parameterOf(QualType type, unsigned argument,
                      const ASTContext &context) {
  Parameter parameter{.argument = argument,
                      .type = scalarTypeOf(type, context),
                      .isReference = type->isReferenceType()};
  QualType pointee = type->getPointeeType();
  if (pointee.isNull() || !parameter.type.isPointer)
    return parameter;
  pointee = context.getBaseElementType(pointee);
  parameter.pointee = scalarTypeOf(pointee, context);
  if (parameter.pointee.bits != 0)
    parameter.pointeeBytes = context.getTypeSizeInChars(pointee).getQuantity();
  else if (pointee->isVoidType())
    parameter.pointeeBytes = 1;
  return parameter;
}

Signature signatureOf(const FunctionType &type, bool returnsThroughAddress,
                      const ASTContext &context) {
  Signature signature =
      signatureFrom(type, returnsThroughAddress ? 1U : 0U, context);
  signature.constructs = returnsThroughAddress;
  return signature;
}

Signature signatureOf(const FunctionDecl &decl, bool returnsThroughAddress) {
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  const unsigned first = returnsThroughAddress ? 1 : 0;
  const bool hidesThis = method && method->isImplicitObjectMemberFunction();
  Signature signature =
      signatureFrom(*decl.getType()->castAs<FunctionType>(),
                    first + (hidesThis ? 1 : 0), decl.getASTContext());
  signature.constructs = returnsThroughAddress || isa<CXXConstructorDecl>(decl);
  if (method && method->isInstance())
    signature.receiver = first;
  if (method && method->isExplicitObjectMemberFunction())
    signature.parameters.erase(signature.parameters.begin());
  return signature;
}

Signature signatureOf(const FunctionDecl &decl, bool returnsThroughAddress,
                      const FunctionName &name) {
  Signature signature = signatureOf(decl, returnsThroughAddress);
  if (name.overridden)
    signature.receiverOffset = offsetOfBase(
        *cast<CXXMethodDecl>(decl).getParent(), *name.overridden->getParent());
  if (name.isFortified)
    if (const auto *plain = dyn_cast_or_null<FunctionDecl>(
            lookUp(name.text, decl.getASTContext())))
      dropInsertedParameters(*plain, signature);
  // The forms with `nothrow` or an alignment are the plain one with extras.
  if (decl.isReplaceableGlobalAllocationFunction() &&
      signature.result.isPointer && signature.parameters.size() > 1) {
    signature.parameters.resize(1);
    signature.firstVariadic = 1;
  }
  return signature;
}

} // namespace pathverify::binding
