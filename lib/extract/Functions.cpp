#include "extract/Functions.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify {

Span spanOf(SourceRange range) {
  return {range.getBegin().getRawEncoding(), range.getEnd().getRawEncoding()};
}

bool isInSystemHeader(const Decl &decl) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  return decl.getLocation().isInvalid() ||
         sources.isInSystemHeader(decl.getLocation());
}

bool hasReceiver(const FunctionDecl &decl) {
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  return method && method->isImplicitObjectMemberFunction();
}

const FunctionDecl *invokedOperator(const FunctionDecl &invoker) {
  const auto *method = dyn_cast<CXXMethodDecl>(&invoker);
  if (!method || !method->isLambdaStaticInvoker())
    return nullptr;
  const CXXRecordDecl *closure = method->getParent();
  const TemplateArgumentList *arguments =
      invoker.getTemplateSpecializationArgs();
  if (!arguments)
    return closure->getLambdaCallOperator();
  void *insertAt = nullptr;
  return closure->getDependentLambdaCallOperator()->findSpecialization(
      arguments->asArray(), insertAt);
}

/// The role that the language itself gives to a function.
static Role builtInRole(const FunctionDecl &decl) {
  if (decl.isNoReturn())
    return Role::NoReturn;
  const OverloadedOperatorKind kind = decl.getOverloadedOperator();
  if (decl.isReplaceableGlobalAllocationFunction())
    return kind == OO_New || kind == OO_Array_New ? Role::Allocates
                                                  : Role::Frees;
  switch (decl.getBuiltinID()) {
  case Builtin::BIalloca:
  case Builtin::BI__builtin_alloca:
  case Builtin::BI__builtin_alloca_with_align:
  case Builtin::BI__builtin_operator_new:
    return Role::Allocates;
  case Builtin::BI__builtin_operator_delete:
    return Role::Frees;
  default:
    return Role::None;
  }
}

bool Functions::mayThrow(QualType functionType) const {
  const auto *prototype = functionType->getAs<FunctionProtoType>();
  return context.getLangOpts().CXXExceptions &&
         (!prototype ||
          isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) ||
          !prototype->isNothrow());
}

Function Functions::describe(const FunctionDecl &decl) {
  const FunctionDecl &latest = *decl.getMostRecentDecl();
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  Function function;
  function.name = decl.getQualifiedNameAsString();
  function.span = spanOf(decl.getLocation());
  function.resultType = layout.scalar(decl.getReturnType());
  function.hasBody = decl.getBody() && !decl.isInvalidDecl() &&
                     !latest.isWeak() && !decl.isDependentContext();
  function.inSystemHeader =
      isInSystemHeader(decl) || (decl.isImplicit() && decl.getBuiltinID() != 0);
  function.isPure = latest.hasAttr<PureAttr>() || latest.hasAttr<ConstAttr>();
  function.isObserver = method && method->isConst();
  const bool isCLibrary =
      function.inSystemHeader && !function.hasBody && decl.isExternC();
  function.mayThrow = mayThrow(latest.getType()) && !isCLibrary &&
                      !latest.hasAttr<NoThrowAttr>();
  // The C library marks as throwing just those that wait or call back.
  const auto *prototype = latest.getType()->getAs<FunctionProtoType>();
  function.isLeaf =
      isCLibrary &&
      (latest.hasAttr<NoThrowAttr>() ||
       (prototype &&
        !isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) &&
        prototype->isNothrow()));
  binder.bind(decl, isAggregate(decl.getReturnType()), function);
  if (function.role == Role::None)
    function.role = builtInRole(latest);
  function.isPure |= function.role == Role::Pure;
  return function;
}

FunctionId Functions::idOf(const FunctionDecl &decl, Extent extent) {
  if (extent == Extent::BasePart &&
      cast<CXXMethodDecl>(decl).getParent()->getNumVBases() == 0)
    extent = Extent::WholeObject;
  const std::pair key{decl.getCanonicalDecl(), static_cast<unsigned>(extent)};
  if (const FunctionId known = ids.lookup(key))
    return known;
  const FunctionDecl *definition = nullptr;
  if (!decl.hasBody(definition))
    definition = &decl;
  Function function = describe(*definition);
  if (extent == Extent::Overrider) {
    function.hasBody = true;
    function.role = Role::None;
    function.bindings.clear();
  }
  const FunctionId id = program.add(std::move(function));
  origins[id] = {definition, extent};
  return ids[key] = id;
}

FunctionId Functions::pointerTo(const FunctionDecl &decl) {
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  return idOf(decl, method && method->isVirtual() ? Extent::Overrider
                                                  : Extent::WholeObject);
}

FunctionId Functions::destructorOf(QualType type, Extent extent) {
  const CXXRecordDecl *record =
      type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isAnonymousStructOrUnion())
    return {};
  const CXXDestructorDecl *destructor = record->getDestructor();
  if (!destructor)
    return {};
  const FunctionId id = idOf(*destructor, extent);
  return destructor->isTrivial() && program[id].bindings.empty() ? FunctionId()
                                                                 : id;
}

} // namespace pathverify
