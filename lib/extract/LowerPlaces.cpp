#include "extract/Lowering.h"
#include "extract/Startup.h"
#include "extract/TypeInfo.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

Place Lowering::place(const clang::Expr &expr) {
  Place found;
  const bool isWanted = isWatched(expr);
  guarded(expr, [&] {
    found = plainPlace(expr);
    if (!isWanted)
      return ExprId();
    found.address = graph.pin(found.address);
    return found.cell && !isAggregate(found.type) ? load(found) : found.address;
  });
  return found.address
             ? found
             : pointee(exprs.unknown(ScalarType::pointer()), expr.getType());
}

Place Lowering::plainPlace(const clang::Expr &expr) {
  const QualType type = expr.getType();
  if (const clang::Expr *inner = unwrapped(expr))
    return place(*inner);
  if (const auto *shared = dyn_cast<OpaqueValueExpr>(&expr);
      shared && sharedPlaces.contains(shared))
    return sharedPlaces.lookup(shared);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
    return namedPlace(expr, *name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&expr))
    return memberPlace(*member);
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr))
    return subscriptPlace(*subscript);
  if (const auto *literal = dyn_cast<StringLiteral>(&expr))
    return variablePlace(unit.globals.cellOf(*literal), type);
  if (expr.isPRValue() && !type->isFunctionType() && !type->isVoidType())
    return materialise(expr);
  if (const auto *waiting = dyn_cast<CoroutineSuspendExpr>(&expr))
    return place(suspend(*waiting));
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return unaryPlace(*unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return binaryPlace(*binary);
  if (const auto *conversion = dyn_cast<CastExpr>(&expr))
    return castPlace(*conversion);
  if (const auto *invocation = dyn_cast<CallExpr>(&expr))
    return pointee(call(*invocation, nullptr, true), type);
  if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return made->getStorageDuration() == SD_FullExpression
               ? materialise(*made->getSubExpr())
               : extendedTemporary(*made);
  if (const auto *whole = dyn_cast<ExprWithCleanups>(&expr))
    return pointee(fullExpression([&] { return value(*whole->getSubExpr()); }),
                   type);
  if (const auto *init = dyn_cast<CXXDefaultInitExpr>(&expr)) {
    const llvm::SaveAndRestore inner(thisValue, objectUnderConstruction);
    return place(*init->getExpr());
  }
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expr);
      choice && expr.getObjectKind() == OK_Ordinary)
    return pointee(
        chosenValue(*choice, ScalarType::pointer(),
                    [&](const clang::Expr &arm) { return value(arm); }),
        type);
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expr)) {
    const Place object = temporaryObject(type, "compound literal");
    initialise(object, *literal->getInitializer());
    return object;
  }
  if (const auto *name = dyn_cast<PredefinedExpr>(&expr);
      name && name->getFunctionName())
    return place(*name->getFunctionName());
  if (const auto *query = dyn_cast<CXXTypeidExpr>(&expr)) {
    if (const auto number = addressOfTypeInfo(*query, context))
      return pointee(exprs.constant(*number, ScalarType::pointer()), type);
    if (query->isPotentiallyEvaluated()) {
      const NodeId isNull = graph.label();
      const NodeId end = graph.label();
      graph.branch(value(*query->getExprOperand()), {end}, {isNull});
      graph.enter(isNull);
      mayThrowIn(expr);
      graph.moveTo(end);
    }
  } else {
    unmodelled(expr);
  }
  return pointee(exprs.unknown(ScalarType::pointer()), type);
}

Place Lowering::pointee(ExprId address, QualType type) {
  const ScalarType pointer = ScalarType::pointer();
  return {address ? exprs.convert(address, pointer) : exprs.unknown(pointer),
          type, layout.pointeeCell(type)};
}

Place Lowering::variablePlace(CellId variable, QualType type) {
  return {exprs.addressOf(variable), type,
          program[variable].type.bits == 0 ? CellId() : variable};
}

/// For a reference, the place of the address that it holds.
Place Lowering::storageOf(const VarDecl &variable) {
  if (const auto known = variables.find(&variable); known != variables.end())
    return known->second;
  const QualType type = variable.getType();
  CellId id;
  if (variable.hasLocalStorage()) {
    Cell cell = layout.variable(Cell::Local, variable.getNameAsString(), type);
    cell.owner = function;
    cell.inMemory = !type->isReferenceType();
    id = program.add(std::move(cell));
    if (!isAggregate(type))
      scalarLocals.push_back(id);
  } else {
    id = unit.globals.cellOf(variable);
  }
  Place storage = variablePlace(id, type);
  storage.address = exprs.withTraits(storage.address, unit.traitsOf(variable));
  if (variable.hasGlobalStorage())
    for (const auto &[offset, traits] : unit.binder.memberTraitsOf(variable))
      storage.address =
          exprs.advance(exprs.withTraits(exprs.advance(storage.address, offset),
                                         traits | SettledTraits),
                        -offset);
  return variables[&variable] = storage;
}

Place Lowering::referent(const Place &storage) {
  return storage.type->isReferenceType()
             ? pointee(load(storage), storage.type.getNonReferenceType())
             : storage;
}

Place Lowering::namedPlace(const clang::Expr &name, const ValueDecl &named) {
  noteAccess(name, named, nullptr, {});
  if (const auto *variable = dyn_cast<VarDecl>(&named);
      variable && isMadeAtFirstUse(*variable) && extent != Extent::ThreadStart)
    finishCall(beginCall(ownPhase(unit, Extent::ThreadStart), spanOf(name)),
               false);
  if (const auto known = variables.find(&named); known != variables.end())
    return referent(known->second);
  if (const auto *target = dyn_cast<FunctionDecl>(&named))
    return {exprs.addressOf(unit.functions.idOf(*target)), name.getType()};
  if (const auto *binding = dyn_cast<BindingDecl>(&named))
    return place(*binding->getBinding());
  const auto *variable = dyn_cast<VarDecl>(&named);
  if (!variable)
    return variablePlace(
        unit.globals.unnamed(&named, named.getNameAsString(), name.getType()),
        name.getType());
  if (!variable->hasLocalStorage() ||
      variable->getParentFunctionOrMethod() == &decl)
    return referent(storageOf(*variable));
  // A constant of the enclosing function, which a lambda need not capture.
  if (const auto *use = dyn_cast<DeclRefExpr>(&name);
      use && use->isNonOdrUse() == NOUR_Constant && variable->getInit())
    return place(*variable->getInit());
  unmodelled(name, "a variable of another function");
  return pointee({}, name.getType());
}

Place Lowering::memberPlace(const MemberExpr &member) {
  const clang::Expr &base = *member.getBase();
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field) {
    discard(base);
    return namedPlace(member, *member.getMemberDecl());
  }
  const Place record =
      member.isArrow() ? pointee(value(base), base.getType()->getPointeeType())
                       : place(base);
  noteAccess(member, *field, &base, record.address);
  return referent(fieldPlace(record, *field));
}

Place Lowering::fieldPlace(const Place &record, const FieldDecl &field) {
  const bool isAlternative = field.getParent()->isUnion();
  Place part{record.address,
             field.getType(),
             {},
             nullptr,
             record.inUnion || isAlternative};
  if (record.type.isVolatileQualified() && !part.type->isReferenceType())
    part.type.addVolatile();
  // The members of a union share storage, as the targets of pointers may.
  part.cell = part.inUnion ? layout.pointeeCell(part.type) : layout.cell(field);
  if (field.isBitField() || (isAlternative && !isAggregate(part.type)))
    part.field = &field;
  if (!field.isBitField())
    part.address =
        exprs.withTraits(exprs.advance(record.address, layout.offset(field)),
                         unit.traitsOf(field));
  return part;
}

ExprId Lowering::sizeOf(QualType type) {
  if (type->isVoidType() || type->isFunctionType())
    return exprs.offset(1);
  if (type->isVariablyModifiedType() && type->isArrayType())
    return exprs.unknown(ScalarType::offset());
  return exprs.offset(static_cast<int64_t>(layout.bytes(type)));
}

ExprId Lowering::step(ExprId address, QualType element, ExprId count) {
  return exprs.advance(address,
                       exprs.binary(Op::Multiply,
                                    exprs.convert(count, ScalarType::offset()),
                                    sizeOf(element)));
}

Place Lowering::elementPlace(const Place &array, ExprId index) {
  const QualType element = context.getAsArrayType(array.type)->getElementType();
  Place found{step(array.address, element, index), element, array.cell, nullptr,
              array.inUnion};
  if (const Expr &start = program[array.address]; start.op == Op::WithTraits)
    found.address =
        exprs.withTraits(step(start.left, element, index), start.value);
  return found;
}

Place Lowering::subscriptPlace(const ArraySubscriptExpr &subscript) {
  const clang::Expr &base = *subscript.getBase();
  const auto *decay = dyn_cast<ImplicitCastExpr>(&base);
  const bool isArray = decay &&
                       decay->getCastKind() == CK_ArrayToPointerDecay &&
                       !isWatched(base);
  Place start;
  if (isArray)
    start = place(*decay->getSubExpr());
  else
    start.address =
        base.getType()->isPointerType() ? value(base) : place(base).address;
  const Held held = graph.hold(start.address);
  const ExprId index = value(*subscript.getIdx());
  start.address = graph.release(held);
  if (isArray)
    return elementPlace(start, index);
  return pointee(step(start.address, subscript.getType(), index),
                 subscript.getType());
}

/// For a number that the library keeps behind a function, as it does `errno`,
/// that function.
static const FunctionDecl *libraryVariableAt(Unit &unit,
                                             const UnaryOperator &unary) {
  const auto *call =
      dyn_cast<CallExpr>(unary.getSubExpr()->IgnoreParenImpCasts());
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (unary.getOpcode() != UO_Deref || !callee || call->getNumArgs() != 0 ||
      !callee->hasAttr<ConstAttr>() || !unary.getType()->isIntegerType())
    return nullptr;
  return unit.program[unit.functions.idOf(*callee)].inSystemHeader
             ? callee->getCanonicalDecl()
             : nullptr;
}

Place Lowering::unaryPlace(const UnaryOperator &unary) {
  const clang::Expr &operand = *unary.getSubExpr();
  if (unary.isIncrementDecrementOp())
    return update(unary, true).place;
  // Any call may change it, but a write to it changes nothing of the user's.
  if (const FunctionDecl *accessor = libraryVariableAt(unit, unary)) {
    const CellId cell =
        unit.globals.shared(accessor->getNameAsString(), unary.getType());
    program[cell].isErrorNumber = true;
    return variablePlace(cell, unary.getType().withVolatile());
  }
  if (unary.getOpcode() == UO_Deref)
    return pointee(value(operand), unary.getType());
  const bool isSecond = unary.getOpcode() == UO_Imag;
  return pointee(step(place(operand).address, unary.getType(),
                      exprs.offset(isSecond ? 1 : 0)),
                 unary.getType());
}

Place Lowering::binaryPlace(const BinaryOperator &binary) {
  if (binary.isAssignmentOp())
    return update(binary, true).place;
  if (binary.isCommaOp()) {
    discard(*binary.getLHS());
    return place(*binary.getRHS());
  }
  const Held object = graph.hold(binary.getOpcode() == BO_PtrMemD
                                     ? place(*binary.getLHS()).address
                                     : value(*binary.getLHS()));
  const ExprId offset = value(*binary.getRHS());
  return pointee(exprs.advance(graph.release(object), offset),
                 binary.getType());
}

Place Lowering::castPlace(const CastExpr &cast) {
  Place operand = place(*cast.getSubExpr());
  switch (cast.getCastKind()) {
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
    operand.type = cast.getType();
    return operand;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return {convertClass(cast, operand.address),
            cast.getType(),
            {},
            nullptr,
            operand.inUnion};
  case CK_Dynamic:
    return pointee(dynamicCast(cast, operand.address), cast.getType());
  default:
    return pointee(operand.address, cast.getType());
  }
}

} // namespace pathverify
