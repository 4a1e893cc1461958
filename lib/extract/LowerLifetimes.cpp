#include "extract/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

/// The expression that makes the temporary which `made` would copy, if the
/// compiler builds that in the place of the copy.
static const clang::Expr *elidedSource(const CXXConstructExpr &made,
                                       const LangOptions &language) {
  if (!made.isElidable() || !language.ElideConstructors)
    return nullptr;
  const clang::Expr *source = made.getArg(0)->IgnoreParens();
  while (const auto *conversion = dyn_cast<ImplicitCastExpr>(source)) {
    if (conversion->getCastKind() != CK_NoOp)
      return nullptr;
    source = conversion->getSubExpr()->IgnoreParens();
  }
  const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(source);
  return temporary ? temporary->getSubExpr() : nullptr;
}

void Lowering::construct(const Place &object, const CXXConstructExpr &made) {
  if (const clang::Expr *source = elidedSource(made, context.getLangOpts()))
    return initialise(object, *source);
  const CXXConstructorDecl &constructor = *made.getConstructor();
  const Span span = spanOf(made);
  const bool delegates =
      made.getConstructionKind() == CXXConstructionKind::Delegating;
  const FunctionId callee =
      unit.functions.idOf(constructor, delegates ? extent : extentOf(made));
  if (made.requiresZeroInitialization())
    zero(object, span);
  if (isPlainMember(constructor) && program[callee].bindings.empty()) {
    if (made.getNumArgs() != 0)
      copy(object, place(*made.getArg(0)), span);
    return;
  }
  const auto callOn = [&](const Place &element) {
    PendingCall pending = beginCall(callee, span);
    passAddress(pending, element, span);
    passAll(pending, constructor.getType(),
            {made.getArgs(), made.getNumArgs()});
    finishCall(std::move(pending), false);
  };
  forEachElement(object, false, callOn);
}

/// The size and the like, which an `operator delete` takes after the address.
void Lowering::passUnknownRest(PendingCall &pending,
                               const FunctionDecl &release) {
  for (const ParmVarDecl *extra : release.parameters().drop_front())
    pending.operands.push_back(
        {{exprs.unknown(isAggregate(extra->getType())
                            ? ScalarType::pointer()
                            : layout.scalar(extra->getType()))},
         {}});
}

void Lowering::destroy(const Place &object, FunctionId destructor, Span span,
                       bool isForRoots) {
  const FunctionDecl &callee = *unit.functions.originOf(destructor).decl;
  const auto callOn = [&](const Place &element) {
    PendingCall pending = beginCall(destructor, span);
    pending.call.isForRoots = isForRoots;
    passAddress(pending, element, span);
    if (callee.getNumParams() > 1)
      passUnknownRest(pending, callee);
    finishCall(std::move(pending), false);
  };
  if (isa<CXXDestructorDecl>(callee))
    forEachElement(object, true, callOn);
  else
    callOn(object);
}

Place Lowering::self() {
  return pointee(thisValue,
                 cast<CXXMethodDecl>(decl).getFunctionObjectParameterType());
}

Place Lowering::basePlace(const Place &object, const CXXBaseSpecifier &base) {
  return {toBase(object.address, *object.type->getAsCXXRecordDecl(), base),
          base.getType(),
          {},
          nullptr,
          object.inUnion};
}

void Lowering::markDynamicType() {
  Hierarchy &hierarchy = unit.hierarchy;
  const CXXRecordDecl &record = *cast<CXXMethodDecl>(decl).getParent();
  for (const CXXBaseSpecifier &specifier : record.vbases()) {
    const CXXRecordDecl &base = *specifier.getType()->getAsCXXRecordDecl();
    for (const TypeMark &mark : hierarchy.marks(base))
      graph.add(Assign{exprs.advance(virtualBase(thisValue, base), mark.offset),
                       exprs.unknown(Hierarchy::MarkType),
                       hierarchy.markCell()});
  }
  for (const TypeMark &mark : hierarchy.marks(record))
    graph.add(Assign{exprs.advance(thisValue, mark.offset),
                     exprs.constant(mark.type.index, Hierarchy::MarkType),
                     hierarchy.markCell()});
}

void Lowering::constructPart(const CXXCtorInitializer &initialiser) {
  Place part = self();
  if (initialiser.isBaseInitializer()) {
    const CXXRecordDecl &base =
        *initialiser.getBaseClass()->getAsCXXRecordDecl();
    part = pointee(
        initialiser.isBaseVirtual()
            ? virtualBase(thisValue, base)
            : exprs.advance(
                  thisValue,
                  layout.offset(*part.type->getAsCXXRecordDecl(), base)),
        QualType(initialiser.getBaseClass(), 0));
  } else if (const IndirectFieldDecl *path = initialiser.getIndirectMember()) {
    for (const NamedDecl *link : path->chain())
      part = fieldPlace(part, *cast<FieldDecl>(link));
  } else if (const FieldDecl *member = initialiser.getMember()) {
    part = fieldPlace(part, *member);
  }
  scoped([&] { initialise(part, *initialiser.getInit()); });
  const FunctionId destructor = unit.functions.destructorOf(
      part.type, initialiser.isBaseInitializer()         ? Extent::BasePart
                 : initialiser.isDelegatingInitializer() ? extent
                                                         : Extent::WholeObject);
  if (destructor && !part.inUnion)
    push({.kind = Scope::Destroys,
          .function = destructor,
          .object = part,
          .span = closingBrace,
          .onlyOnThrow = true});
}

void Lowering::constructParts(const CXXConstructorDecl &constructor) {
  bool isMarked = constructor.isDelegatingConstructor();
  for (const CXXCtorInitializer *initialiser : constructor.inits()) {
    if (initialiser->isAnyMemberInitializer() && !std::exchange(isMarked, true))
      markDynamicType();
    if (!initialiser->isBaseInitializer() || !initialiser->isBaseVirtual() ||
        extent == Extent::WholeObject)
      constructPart(*initialiser);
  }
  if (!isMarked)
    markDynamicType();
  lendOverriders();
}

/// A library may keep an object of a class that is derived from its own, as a
/// stream keeps its buffer, and call it from any of its functions.
void Lowering::lendOverriders() {
  std::vector<FunctionId> overriders =
      overridersForLibrary(unit, *cast<CXXMethodDecl>(decl).getParent());
  if (!overriders.empty())
    graph.add(Call{.callee = unit.functions.marker({.name = "virtual call",
                                                    .inSystemHeader = true,
                                                    .isPure = true,
                                                    .setsHandler = true,
                                                    .keepsCallbacks = true,
                                                    .role = Role::Pure}),
                   .callbacks = std::move(overriders)},
              program[function].span);
}

void Lowering::scheduleParts(const CXXDestructorDecl &destructor) {
  markDynamicType();
  for (const Subobject &part :
       subobjectsToDestroy(unit, *destructor.getParent(), extent))
    push({.kind = Scope::Destroys,
          .function = part.destructor,
          .object = part.base ? basePlace(self(), *part.base)
                              : fieldPlace(self(), *part.field),
          .span = closingBrace});
}

/// Where `new[]` leaves the number of elements for `delete[]`.
Place Lowering::lengthOf(ExprId array) {
  return {exprs.advance(array, -int64_t{sizeof(int64_t)}), context.LongLongTy,
          layout.hiddenField("array length", ScalarType::offset())};
}

ExprId Lowering::allocate(const CXXNewExpr &expr, ExprId count) {
  const FunctionDecl &allocator = *expr.getOperatorNew();
  if (allocator.isReservedGlobalPlacementOperator())
    return graph.pin(value(*expr.getPlacementArg(0)));
  PendingCall pending = beginCall(unit.functions.idOf(allocator), spanOf(expr));
  const ExprId bytes =
      exprs.binary(Op::Multiply, count, sizeOf(expr.getAllocatedType()));
  const ScalarType sizeType = layout.scalar(context.getSizeType());
  pending.operands.push_back({{exprs.convert(bytes, sizeType)}, {}});
  if (expr.passAlignment())
    pending.operands.push_back({{exprs.unknown(sizeType)}, {}});
  for (const clang::Expr *argument : expr.placement_arguments())
    pass(pending, *argument, false);
  const ExprId address = finishCall(std::move(pending), true);
  if (!expr.shouldNullCheckAllocation())
    graph.require(address);
  return address;
}

ExprId Lowering::newExpression(const CXXNewExpr &expr) {
  const QualType type = expr.getAllocatedType();
  const clang::Expr *size = expr.getArraySize().value_or(nullptr);
  const clang::Expr *init = expr.getInitializer();
  const ExprId count =
      size ? graph.pin(exprs.convert(value(*size), ScalarType::offset()))
           : exprs.offset(1);
  if (!exprs.constantValue(count))
    mayThrowIn(expr);
  const ExprId address = allocate(expr, count);
  const NodeId end = graph.label();
  const bool mayFail = expr.shouldNullCheckAllocation();
  const llvm::SaveAndRestore open(full.openBranches,
                                  full.openBranches + (mayFail ? 1 : 0));
  if (mayFail) {
    const NodeId allocated = graph.label();
    graph.branch(address, {allocated}, {end});
    graph.enter(allocated);
  }
  const ScopeId outer = scope;
  const FunctionId undoer = undoerOf(unit, expr);
  if (undoer)
    push({.kind = Scope::Destroys,
          .function = undoer,
          .object = pointee(address, type),
          .span = spanOf(expr),
          .onlyOnThrow = true});
  if (expr.isArray())
    buildNewArray(pointee(address, type), count, init);
  else if (init)
    initialise(pointee(address, type), *init);
  if (undoer)
    dropPartialCleanups(outer);
  graph.enter(end);
  return address;
}

void Lowering::buildNewArray(const Place &first, ExprId count,
                             const clang::Expr *init) {
  if (unit.functions.destructorOf(first.type))
    store(lengthOf(first.address), count, {});
  if (!init)
    return;
  Place array = first;
  array.type =
      context.getIncompleteArrayType(first.type, ArraySizeModifier::Normal, 0);
  const auto *made = dyn_cast<CXXConstructExpr>(init);
  if (const auto *list = dyn_cast<InitListExpr>(init);
      list && !list->isStringLiteralInit())
    buildArray(array, list->inits(), list->getArrayFiller(), count);
  else if (isa<ImplicitValueInitExpr>(init) ||
           (made && (!made->getConstructor()->isTrivial() ||
                     made->requiresZeroInitialization())))
    buildArray(array, {}, init, count);
  else if (!made)
    initialise(pointee(first.address, init->getType()), *init);
}

void Lowering::deleteExpression(const CXXDeleteExpr &expr) {
  const Span span = spanOf(expr);
  const ExprId address = graph.pin(value(*expr.getArgument()));
  const Place object = pointee(address, expr.getDestroyedType());
  const NodeId present = graph.label();
  const NodeId end = graph.label();
  graph.branch(address, {present}, {end});
  graph.enter(present);
  const FunctionDecl *release = expr.getOperatorDelete();
  const Callee destructor = destructorOf(unit, expr);
  const ScopeId outer = scope;
  // The block is freed even if the destructor throws.
  if (release && destructor.function)
    push({.kind = Scope::Destroys,
          .function = unit.functions.idOf(*release),
          .object = object,
          .span = span,
          .onlyOnThrow = true});
  if (!release || release->isDestroyingOperatorDelete()) {
    unmodelled(expr, "a destroying operator delete");
  } else if (destructor.function && expr.isArrayForm()) {
    forEachElement(object, graph.save(load(lengthOf(address))), true,
                   [&](const Place &element) {
                     destroy(element, destructor.function, span);
                   });
  } else if (destructor.function) {
    PendingCall pending = beginCall(destructor, span);
    passReceiver(pending, destructor, address);
    finishCall(std::move(pending), false);
  }
  leaveScopes(outer);
  if (release) {
    const std::vector<FunctionId> releasers = releasersOf(unit, expr);
    PendingCall pending = releasers.size() == 1
                              ? beginCall(releasers.front(), span)
                              : beginCall(Callee{.candidates = releasers,
                                                 .candidatesComplete = true,
                                                 .type = release->getType()},
                                          span);
    if (releasers.size() > 1)
      pending.call.pointer = exprs.unknown(ScalarType::pointer());
    passAddress(pending, object, spanOf(*expr.getArgument()));
    passUnknownRest(pending, *release);
    finishCall(std::move(pending), false);
  }
  graph.enter(end);
}

} // namespace pathverify
