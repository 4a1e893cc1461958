#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

/// A longer array is handled by a loop.
constexpr int64_t MaxUnrolled = 8;
/// A longer table of constant numbers is taken to hold any.
constexpr size_t MaxListedNumbers = 64;

/// Whether `init` is what empty braces make of a plain structure.
static bool isAllZeros(const clang::Expr &init) {
  bool zeros = true;
  walkStatements(&init, [&](const Stmt &part) {
    const auto *made = dyn_cast<CXXConstructExpr>(&part);
    zeros &= (isa<InitListExpr, ImplicitValueInitExpr>(part) ||
              (made && made->getConstructor()->isTrivial() &&
               made->requiresZeroInitialization())) &&
             !cast<clang::Expr>(part).getType()->isMemberDataPointerType();
  });
  return zeros;
}

void Lowering::initialise(const Place &object, const clang::Expr &init) {
  if (isa<NoInitExpr>(init))
    return;
  if (!isAggregate(object.type)) {
    // The temporaries are destroyed after the store, which needs no copy.
    const auto *whole = dyn_cast<ExprWithCleanups>(&init);
    if (whole && !isWatched(init))
      fullExpression([&] {
        initialise(object, *whole->getSubExpr());
        return ExprId();
      });
    else
      store(object, object.type->isReferenceType() ? value(init) : read(init),
            spanOf(init));
    return;
  }
  guarded(init, [&] {
    build(object, init);
    return object.address;
  });
}

void Lowering::build(const Place &object, const clang::Expr &init) {
  const Span span = spanOf(init);
  const auto *binary = dyn_cast<BinaryOperator>(&init);
  if (const clang::Expr *inner = unwrapped(init))
    return initialise(object, *inner);
  if (const auto *text = dyn_cast<StringLiteral>(&init))
    return buildFromString(object, *text);
  if (init.isGLValue() || isa<MemberExpr>(init) ||
      (isa<OpaqueValueExpr>(init) &&
       sharedPlaces.contains(&cast<OpaqueValueExpr>(init))))
    return copy(object, plainPlace(init), span);
  if (const auto *made = dyn_cast<CXXConstructExpr>(&init))
    return construct(object, *made);
  if (const auto *conversion = dyn_cast<CastExpr>(&init))
    return buildFromCast(object, *conversion);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&init))
    return choose(*choice, [&](const clang::Expr &arm) {
      arm.getType()->isVoidType() ? discard(arm) : initialise(object, arm);
    });
  if (const auto *invocation = dyn_cast<CallExpr>(&init)) {
    call(*invocation, &object, false);
    return;
  }
  if (binary && binary->isAssignmentOp())
    return copy(object, update(init, true).place, span);
  if (binary && buildOrdering(object, *binary))
    return;
  if (binary) {
    discard(*binary->getLHS());
    if (binary->isCommaOp())
      return initialise(object, *binary->getRHS());
    discard(*binary->getRHS());
    return forget(object, span);
  }
  buildSpecial(object, init);
}

/// False unless it is `<=>` on integers or pointers, and the result is one
/// field that holds the sign.
bool Lowering::buildOrdering(const Place &object,
                             const BinaryOperator &binary) {
  const QualType type = binary.getLHS()->getType();
  if (binary.getOpcode() != BO_Cmp ||
      !(type->isIntegralOrEnumerationType() || type->isPointerType()))
    return false;
  const ComparisonCategoryInfo &category =
      context.CompCategories.getInfoForType(binary.getType());
  if (!llvm::hasSingleElement(category.Record->fields()) ||
      category.getLess()->getIntValue() != -1 ||
      category.getEqualOrEquiv()->getIntValue() != 0 ||
      category.getGreater()->getIntValue() != 1)
    return false;
  const auto operands = values({binary.getLHS(), binary.getRHS()});
  const Place field = fieldPlace(object, **category.Record->field_begin());
  const auto holds = [&](BinaryOperatorKind kind) {
    return exprs.convert(compare(kind, operands[0], operands[1], type),
                         ScalarType::integer());
  };
  const ExprId sign = exprs.binary(Op::Subtract, holds(BO_GT), holds(BO_LT));
  store(field, exprs.convert(sign, layout.scalar(field.type)), spanOf(binary));
  return true;
}

void Lowering::buildSpecial(const Place &object, const clang::Expr &init) {
  const Span span = spanOf(init);
  switch (init.getStmtClass()) {
  case Stmt::ExprWithCleanupsClass:
    fullExpression([&] {
      initialise(object, *cast<ExprWithCleanups>(init).getSubExpr());
      return ExprId();
    });
    return;
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore inner(thisValue, objectUnderConstruction);
    return initialise(object, *cast<CXXDefaultInitExpr>(init).getExpr());
  }
  case Stmt::InitListExprClass: {
    const auto &list = cast<InitListExpr>(init);
    // The elements of the range share one expression, which runs once.
    if (list.hadArrayRangeDesignator()) {
      unmodelled(init, "a range designator with side effects");
      return forget(object, span);
    }
    return buildFromList(object, list, list.inits(), list.getArrayFiller(),
                         list.getInitializedFieldInUnion());
  }
  case Stmt::CXXParenListInitExprClass: {
    const auto &list = cast<CXXParenListInitExpr>(init);
    return buildFromList(object, list, list.getInitExprs(),
                         list.getArrayFiller(),
                         list.getInitializedFieldInUnion());
  }
  case Stmt::LambdaExprClass: {
    const auto &lambda = cast<LambdaExpr>(init);
    return buildRecord(object, span,
                       {lambda.capture_init_begin(), lambda.capture_size()});
  }
  case Stmt::DesignatedInitUpdateExprClass:
    initialise(object, *cast<DesignatedInitUpdateExpr>(init).getBase());
    return initialise(object,
                      *cast<DesignatedInitUpdateExpr>(init).getUpdater());
  case Stmt::CompoundLiteralExprClass:
    return initialise(object,
                      *cast<CompoundLiteralExpr>(init).getInitializer());
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return zero(object, span);
  case Stmt::ArrayInitLoopExprClass:
    return buildByLoop(object, cast<ArrayInitLoopExpr>(init));
  case Stmt::CXXStdInitializerListExprClass:
    return buildInitializerList(object, cast<CXXStdInitializerListExpr>(init));
  case Stmt::CXXInheritedCtorInitExprClass: {
    const auto &inherited = cast<CXXInheritedCtorInitExpr>(init);
    PendingCall pending = beginCall(
        unit.functions.idOf(*inherited.getConstructor(), Extent::BasePart),
        span);
    passAddress(pending, object, span);
    forwardParameters(pending);
    finishCall(std::move(pending), false);
    return;
  }
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    return initialise(object, suspend(cast<CoroutineSuspendExpr>(init)));
  case Stmt::StmtExprClass:
    statementExpression(cast<StmtExpr>(init), &object);
    return;
  case Stmt::AtomicExprClass:
  case Stmt::VAArgExprClass:
    plainValue(init);
    return forget(object, span);
  default:
    unmodelled(init);
    return forget(object, span);
  }
}

void Lowering::buildFromCast(const Place &object, const CastExpr &cast) {
  const clang::Expr &operand = *cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_ToUnion:
    return initialise(fieldPlace(object, *cast.getTargetUnionField()), operand);
  case CK_LValueToRValueBitCast:
    graph.add(Overwrite{object.address, layout.bytes(object.type),
                        place(operand).address},
              spanOf(cast));
    return;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return copy(object, castPlace(cast), spanOf(cast));
  default:
    return initialise(object, operand);
  }
}

void Lowering::buildFromList(const Place &object, const clang::Expr &list,
                             llvm::ArrayRef<const clang::Expr *> inits,
                             const clang::Expr *filler,
                             const FieldDecl *member) {
  const Span span = spanOf(list);
  const llvm::SaveAndRestore inner(objectUnderConstruction, object.address);
  if (const auto *array = context.getAsConstantArrayType(object.type)) {
    if (inits.size() > MaxListedNumbers &&
        context.getBaseElementType(object.type)->isArithmeticType() &&
        list.isConstantInitializer(context, false))
      forget(object, span);
    else
      buildArray(object, inits, filler, exprs.offset(array->getSExtSize()));
  } else if (!object.type->isRecordType() || object.type->isUnionType()) {
    if (inits.empty() || !isa<NoInitExpr>(inits.front()))
      zero(object, span);
    if (member && !inits.empty())
      initialise(fieldPlace(object, *member), *inits.front());
  } else {
    buildRecord(object, span, inits);
  }
}

void Lowering::buildRecord(const Place &object, Span span,
                           llvm::ArrayRef<const clang::Expr *> inits) {
  const RecordDecl &record = *object.type->getAsRecordDecl();
  const auto isKept = [](const clang::Expr *init) {
    return isa_and_nonnull<NoInitExpr>(init);
  };
  if (llvm::any_of(record.fields(), std::mem_fn(&FieldDecl::isBitField)) &&
      llvm::none_of(inits, isKept))
    zero(object, span);
  const ScopeId outer = scope;
  const auto buildNext = [&](const Place &part) {
    if (inits.empty())
      return;
    if (inits.front())
      initialise(part, *inits.front());
    inits = inits.drop_front();
    if (!inits.empty())
      pushDestructor(part, span, true);
  };
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      buildNext(basePlace(object, base));
  for (const FieldDecl *field : record.fields())
    if (!field->isUnnamedBitField())
      buildNext(fieldPlace(object, *field));
  dropPartialCleanups(outer);
}

void Lowering::buildArray(const Place &array,
                          llvm::ArrayRef<const clang::Expr *> inits,
                          const clang::Expr *filler, ExprId count) {
  const ScopeId outer = scope;
  int64_t built = 0;
  for (const clang::Expr *init : inits) {
    const Place element = elementPlace(array, exprs.offset(built++));
    initialise(element, init ? *init : *filler);
    pushDestructor(element, spanOf(init ? *init : *filler), true);
  }
  const ExprId rest = exprs.binary(Op::Subtract, count, built);
  const auto known = exprs.constantValue(rest);
  if (filler && (!known || *known > MaxUnrolled) && isAllZeros(*filler)) {
    const Place first = elementPlace(array, exprs.offset(built));
    graph.add(Overwrite{
        first.address, known.value_or(0) * layout.bytes(first.type), {}, true});
  } else if (filler && !isa<NoInitExpr>(filler)) {
    repeat(rest, [&](ExprId index) {
      pushElements(elementPlace(array, exprs.offset(built)), index);
      initialise(elementPlace(array, exprs.binary(Op::Add, index, built)),
                 *filler);
    });
  }
  dropPartialCleanups(outer);
}

void Lowering::buildFromString(const Place &array, const StringLiteral &text) {
  const uint64_t room = layout.bytes(array.type);
  const uint64_t length = std::min<uint64_t>(text.getByteLength(), room);
  if (length < room)
    graph.add(Overwrite{array.address, room, {}, true}, spanOf(text));
  if (length != 0)
    graph.add(Overwrite{array.address, length,
                        exprs.addressOf(unit.globals.cellOf(text))},
              spanOf(text));
}

void Lowering::buildByLoop(const Place &array, const ArrayInitLoopExpr &loop) {
  Place source = place(*loop.getCommonExpr()->getSourceExpr());
  source.address = graph.pin(source.address);
  if (array.type.isTriviallyCopyableType(context))
    return copy(array, source, spanOf(loop));
  sharedPlaces[loop.getCommonExpr()] = source;
  repeat(exprs.offset(loop.getArraySize().getSExtValue()), [&](ExprId index) {
    const llvm::SaveAndRestore inner(arrayIndex, index);
    pushElements(elementPlace(array, exprs.offset(0)), index);
    initialise(elementPlace(array, index), *loop.getSubExpr());
  });
}

/// The library keeps a start, and either an end or a length.
void Lowering::buildInitializerList(const Place &object,
                                    const CXXStdInitializerListExpr &list) {
  const Place array = place(*list.getSubExpr());
  const ExprId length =
      exprs.offset(context.getAsConstantArrayType(array.type)->getSExtSize());
  for (const FieldDecl *field : object.type->getAsRecordDecl()->fields()) {
    const ExprId index = field->getFieldIndex() == 0 ? exprs.offset(0) : length;
    store(fieldPlace(object, *field),
          field->getType()->isPointerType() ? elementPlace(array, index).address
                                            : length,
          spanOf(list));
  }
}

void Lowering::copy(const Place &to, const Place &from, Span span) {
  if (from.type.isVolatileQualified() || from.type->isAtomicType())
    return forget(to, span);
  const RecordDecl *record = from.type->getAsRecordDecl();
  if (!record || !record->hasVolatileMember())
    return copyLeaves(to, from, span);
  Place pinned = to;
  pinned.address = graph.pin(to.address);
  copyLeaves(pinned, from, span);
  graph.add(Overwrite{pinned.address}, span);
}

void Lowering::copyLeaves(const Place &to, const Place &from, Span span) {
  const auto targets = layout.leaves(to.type, to.cell);
  const auto sources = layout.leaves(to.type, from.cell ? from.cell : to.cell);
  const bool isSingle = targets.size() <= 1;
  const ExprId target = isSingle ? to.address : graph.pin(to.address);
  const ExprId source = isSingle ? from.address : graph.pin(from.address);
  const auto cellIn = [&](const Place &whole, const Leaf &leaf) {
    return whole.inUnion ? program.pointeeCell(leaf.type) : leaf.cell;
  };
  for (const auto [leaf, original] : llvm::zip_equal(targets, sources)) {
    const ExprId address = exprs.advance(target, leaf.offset);
    const ExprId origin = exprs.advance(source, leaf.offset);
    if (leaf.cell)
      graph.add(Assign{address,
                       exprs.load(origin, cellIn(from, original), leaf.type),
                       cellIn(to, leaf)},
                span);
    else
      graph.add(Overwrite{address, leaf.bytes, origin}, span);
  }
}

void Lowering::zero(const Place &object, Span span) {
  const auto leaves = layout.leaves(object.type, object.cell);
  const ExprId start =
      leaves.size() > 1 ? graph.pin(object.address) : object.address;
  for (const Leaf &leaf : leaves) {
    const ExprId address = exprs.advance(start, leaf.offset);
    if (leaf.cell)
      graph.add(
          Assign{address, exprs.constant(leaf.zero, leaf.type),
                 object.inUnion ? program.pointeeCell(leaf.type) : leaf.cell},
          span);
    else
      graph.add(Overwrite{address, leaf.bytes, {}, true}, span);
  }
}

void Lowering::forget(const Place &object, Span span) {
  const ScalarType type = layout.scalar(object.type);
  store(object, type.bits == 0 ? ExprId() : exprs.unknown(type), span);
}

void Lowering::repeat(ExprId count, llvm::function_ref<void(ExprId)> action) {
  if (const auto known = exprs.constantValue(count);
      known && *known <= MaxUnrolled) {
    for (int64_t index = 0; index < *known && !graph.isFull(); ++index)
      scoped([&] { action(exprs.offset(index)); });
    return;
  }
  const CellId counter = graph.temporary(ScalarType::offset());
  const ExprId index = exprs.read(counter);
  graph.assign(counter, exprs.offset(0));
  const NodeId head = graph.add(Skip{});
  const NodeId next = graph.label();
  const NodeId end = graph.label();
  graph.branch(exprs.binary(Op::Less, index, count), {next}, {end});
  graph.enter(next);
  scoped([&] { action(index); });
  graph.assign(counter, exprs.binary(Op::Add, index, 1));
  graph.jump(head);
  graph.enter(end);
}

/// Takes an object that is no array as its own only element.
void Lowering::forEachElement(const Place &object, bool backwards,
                              llvm::function_ref<void(const Place &)> action) {
  if (!object.type->isArrayType())
    return action(object);
  const QualType element = context.getBaseElementType(object.type);
  const auto *array = context.getAsConstantArrayType(object.type);
  const ExprId count = array ? exprs.offset(static_cast<int64_t>(
                                   context.getConstantArrayElementCount(array)))
                             : graph.save(exprs.unknown(ScalarType::offset()));
  forEachElement(pointee(object.address, element), count, backwards, action);
}

void Lowering::forEachElement(const Place &first, ExprId count, bool backwards,
                              llvm::function_ref<void(const Place &)> action) {
  repeat(count, [&](ExprId index) {
    if (backwards)
      index = exprs.binary(Op::Subtract, exprs.binary(Op::Subtract, count, 1),
                           index);
    pushElements(first, index);
    action(pointee(step(first.address, first.type, index), first.type));
  });
}

} // namespace pathverify
