#include "extract/Functions.h"

#include "bind/Declarations.h"
#include "bind/Names.h"
#include "extract/Invocations.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify {

Span spanOf(SourceRange range) {
  return {range.getBegin().getRawEncoding(), range.getEnd().getRawEncoding()};
}

bool isSystemOrBuiltIn(const Decl &decl) {
  return decl.getLocation().isInvalid() || binding::isInSystemHeader(decl);
}

bool isMain(const FunctionDecl &decl) {
  return decl.getIdentifier() && decl.getName() == "main" &&
         decl.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         decl.isExternallyVisible();
}

const FunctionDecl &makeUpFunction(ASTContext &context, StringRef name,
                                   SourceLocation place, Stmt *body) {
  FunctionDecl *function = FunctionDecl::Create(
      context, context.getTranslationUnitDecl(), place, place,
      &context.Idents.get(name),
      context.getFunctionType(context.VoidTy, {}, {}), nullptr, SC_Static);
  function->setImplicit();
  if (body)
    function->setBody(body);
  return *function;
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
  if (decl.isNoReturn() || decl.hasAttr<AnalyzerNoReturnAttr>())
    return Role::NoReturn;
  const OverloadedOperatorKind kind = decl.getOverloadedOperator();
  if (decl.isReplaceableGlobalAllocationFunction() &&
      (!decl.getBody() || isSystemOrBuiltIn(decl)))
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

static bool promisesNoThrow(QualType functionType) {
  const auto *prototype = functionType->getAs<FunctionProtoType>();
  return prototype &&
         !isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) &&
         prototype->isNothrow();
}

bool Functions::mayThrow(QualType functionType) const {
  return context.getLangOpts().CXXExceptions && !promisesNoThrow(functionType);
}

/// The type of what argument number `argument` is the address of.
static QualType objectAt(const FunctionDecl &decl, int64_t argument) {
  const bool returnsObject = isAggregate(decl.getReturnType());
  if (returnsObject && argument == 0)
    return decl.getReturnType();
  if (hasReceiver(decl) && argument == (returnsObject ? 1 : 0))
    return cast<CXXMethodDecl>(decl).getFunctionObjectParameterType();
  const unsigned index = parameterIndex(decl, argument);
  const QualType type = index < decl.getNumParams()
                            ? decl.getParamDecl(index)->getType()
                            : QualType();
  return !type.isNull() && type->isReferenceType() ? type.getNonReferenceType()
                                                   : QualType();
}

/// An object of C++ keeps its thread, its lock or its value in its first word,
/// so that the library's own moves and swaps carry that along.
void Functions::locateHandle(const FunctionDecl &decl, Binding &operation) {
  if (operation.place != Binding::Passed ||
      program[operation.object].op != Op::Argument ||
      !llvm::is_contained({Sync::Start, Sync::Join, Sync::Await, Sync::Forget,
                           Sync::Promise, Sync::Future, Sync::Fulfil,
                           Sync::Sleep, Sync::AwaitChange},
                          operation.operation()))
    return;
  const QualType type = objectAt(decl, program[operation.object].value);
  if (type.isNull() || layout.bytes(type) == 0)
    return;
  const auto leaves = layout.leaves(type, layout.pointeeCell(type));
  CellId cell = leaves.empty() ? CellId() : leaves.front().cell;
  if (!cell || (leaves.front().bytes != sizeof(int64_t) &&
                operation.operation() != Sync::AwaitChange))
    cell = program.pointeeCell(ScalarType::pointer());
  operation.object = program.intern(
      {Op::Load, program[cell].type, operation.object, {}, cell.index});
}

/// The declared type of the task that `launch` runs.
static QualType taskType(const Program &program, const FunctionDecl &decl,
                         const Binding &launch) {
  const unsigned index = parameterIndex(decl, program[launch.task].value);
  return index < decl.getNumParams() ? decl.getParamDecl(index)->getType()
                                     : decl.getASTContext().VoidPtrTy;
}

FunctionId Functions::marker(Function function) {
  FunctionId &id = markers[function.name];
  if (!id)
    id = program.add(std::move(function));
  return id;
}

FunctionId Functions::fork() {
  return marker(
      {.operations = {{.event = EventId(static_cast<size_t>(Sync::Fork))}}});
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
  function.inSystemHeader = isSystemOrBuiltIn(decl) ||
                            (decl.isImplicit() && decl.getBuiltinID() != 0);
  function.isPure = latest.hasAttr<PureAttr>() || latest.hasAttr<ConstAttr>();
  function.isObserver = method && method->isConst();
  const bool isCLibrary =
      function.inSystemHeader && !function.hasBody && decl.isExternC();
  function.mayThrow = mayThrow(latest.getType()) && !isCLibrary &&
                      !latest.hasAttr<NoThrowAttr>();
  function.mayThrow |= context.getLangOpts().CXXExceptions &&
                       decl.getBuiltinID() == Builtin::BI__builtin_operator_new;
  // The C library marks as throwing just those that wait or call back.
  function.isLeaf = isCLibrary && (latest.hasAttr<NoThrowAttr>() ||
                                   promisesNoThrow(latest.getType()));
  binder.bind(decl, isAggregate(decl.getReturnType()), function);
  // A library's wait on a kind of lock that no pattern fits shows in its body
  // what it does to that.
  if (function.role == Role::Waits && function.inSystemHeader &&
      function.hasBody && decl.getPrimaryTemplate() &&
      function.bindings.empty() && function.operations.empty())
    function.role = Role::None;
  if (function.role == Role::None)
    function.role = builtInRole(latest);
  function.isPure |= function.role == Role::Pure;
  std::erase_if(function.operations, [&](const Binding &operation) {
    const QualType type =
        operation.task ? taskType(program, decl, operation) : QualType();
    return !type.isNull() && type->isReferenceType() &&
           !isCallable(type.getNonReferenceType());
  });
  for (Binding &operation : function.operations)
    locateHandle(decl, operation);
  if (function.role == Role::None && launchOf(function) &&
      launchOf(function)->operation() == Sync::Start)
    function.role = Role::StartsThread;
  return function;
}

/// The function that `decl` is another name for, unless linking may replace it.
static const FunctionDecl *aliaseeOf(const FunctionDecl &decl) {
  const FunctionDecl &latest = *decl.getMostRecentDecl();
  const auto *alias = latest.getAttr<AliasAttr>();
  const auto *target = dyn_cast_or_null<FunctionDecl>(
      alias && !latest.isWeak()
          ? binding::lookUp(alias->getAliasee(), decl.getASTContext())
          : nullptr);
  return target && target->getBody() ? target : nullptr;
}

/// The program's own `operator new` or `operator delete` that the library's
/// form `decl` passes its work on to, if there is one.
static const FunctionDecl *replacementOf(const FunctionDecl &decl) {
  const Role role =
      decl.getBuiltinID() == Builtin::BI__builtin_operator_new ||
              decl.getBuiltinID() == Builtin::BI__builtin_operator_delete ||
              (decl.isReplaceableGlobalAllocationFunction() && !decl.getBody())
          ? builtInRole(decl)
          : Role::None;
  if (role == Role::None)
    return nullptr;
  const auto isAligned = [](const FunctionDecl &form) {
    return llvm::any_of(form.parameters(), [](const ParmVarDecl *each) {
      return each->getType()->isAlignValT();
    });
  };
  ASTContext &context = decl.getASTContext();
  for (const OverloadedOperatorKind kind :
       {decl.getOverloadedOperator(),
        role == Role::Allocates ? OO_New : OO_Delete})
    if (kind != OO_None)
      for (const NamedDecl *found : context.getTranslationUnitDecl()->lookup(
               context.DeclarationNames.getCXXOperatorName(kind)))
        if (const auto *basic = dyn_cast<FunctionDecl>(found);
            basic && basic->hasBody(basic) && !isSystemOrBuiltIn(*basic) &&
            basic->isReplaceableGlobalAllocationFunction() &&
            isAligned(*basic) == isAligned(decl) &&
            basic->getNumParams() == (isAligned(decl) ? 2 : 1))
          return basic;
  return nullptr;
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
  for (const FunctionDecl *target : {aliaseeOf(decl), replacementOf(decl)})
    if (target && function.bindings.empty())
      return idOf(*target);
  if (extent >= Extent::Startup) {
    function.isPhase = true;
    function.inSystemHeader = false;
    function.mayThrow &= extent == Extent::ThreadStart;
  }
  if (extent >= Extent::Overrider) {
    function.hasBody = true;
    function.role = Role::None;
    function.bindings.clear();
    function.promises.clear();
    function.operations.clear();
  }
  if (const Binding *launch = launchOf(function);
      launch && taskType(program, *definition, *launch)->isReferenceType())
    function.invocation = idOf(*definition, Extent::Invocation);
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
