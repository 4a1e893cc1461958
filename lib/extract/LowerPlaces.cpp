#include "extract/Lowering.h"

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
    if (query->isPotentiallyEvaluated())
      discard(*query->getExprOperand());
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
  return variables[&variable] = storage;
}

Place Lowering::referent(const Place &storage) {
  return storage.type->isReferenceType()
             ? pointee(load(storage), storage.type.getNonReferenceType())
             : storage;
}

Place Lowering::namedPlace(const clang::Expr &name, const ValueDecl &named) {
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
    found.address = exprs.withTraits(step(start.left, element, index),
                                     static_cast<uint32_t>(start.value));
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
  if (const FunctionDecl *accessor = libraryVariableAt(unit, unary))
    return variablePlace(
        unit.globals.shared(accessor->getNameAsString(), unary.getType()),
        unary.getType().withVolatile());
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

/// Where a virtual base lies depends on the most derived class.
ExprId Lowering::virtualBase(ExprId address, const CXXRecordDecl &base) {
  return exprs.opaque("virtual base " + base.getQualifiedNameAsString(),
                      ScalarType::pointer(), address);
}

ExprId Lowering::toBase(ExprId address, const CXXRecordDecl &derived,
                        const CXXBaseSpecifier &base) {
  const CXXRecordDecl &record = *base.getType()->getAsCXXRecordDecl();
  return base.isVirtual()
             ? virtualBase(address, record)
             : exprs.advance(address, layout.offset(derived, record));
}

static const CXXRecordDecl *classOf(QualType type) {
  return (type->isPointerType() ? type->getPointeeType() : type)
      ->getAsCXXRecordDecl();
}

ExprId Lowering::convertClass(const CastExpr &cast, ExprId address) {
  const clang::Expr &operand = *cast.getSubExpr();
  const bool goesDown = cast.getCastKind() == CK_BaseToDerived;
  const CXXRecordDecl *derived =
      classOf(goesDown ? cast.getType() : operand.getType());
  ExprId moved = goesDown ? exprs.null() : address;
  for (const CXXBaseSpecifier *base : cast.path()) {
    moved = toBase(moved, *derived, *base);
    derived = classOf(base->getType());
  }
  if (goesDown)
    moved = exprs.advance(address, -exprs.constantValue(moved).value_or(0));
  const bool mayBeNull = cast.getType()->isPointerType() &&
                         cast.getCastKind() != CK_UncheckedDerivedToBase &&
                         !isa<CXXThisExpr>(operand.IgnoreParenImpCasts());
  return mayBeNull && moved != address ? select(address, moved, exprs.null())
                                       : moved;
}

/// In a small hierarchy the object's mark decides, if it is a known one.
ExprId Lowering::downcastSucceeds(const CastExpr &cast, ExprId address,
                                  ExprId otherwise) {
  constexpr size_t MaxClasses = 16;
  const CXXRecordDecl *to = classOf(cast.getType())->getDefinition();
  const auto marks =
      unit.hierarchy.marksOf(*classOf(cast.getSubExpr()->getType()));
  if (marks.size() > MaxClasses)
    return otherwise;
  const CellId succeeds = graph.temporary(ScalarType::boolean());
  const ExprId found =
      exprs.load(address, unit.hierarchy.markCell(), Hierarchy::MarkType);
  const NodeId end = graph.label();
  const auto decide = [&](ExprId test, bool outcome) {
    const NodeId holds = graph.label();
    const NodeId fails = graph.label();
    graph.branch(test, {holds}, {fails});
    graph.enter(holds);
    graph.assign(succeeds, exprs.offset(outcome ? 1 : 0));
    graph.jump(end);
    graph.enter(fails);
  };
  decide(exprs.isFalse(address), false);
  for (const auto &[whole, mark] : marks)
    decide(exprs.binary(Op::Equal, found, mark.index),
           whole == to || whole->isDerivedFrom(to));
  graph.assign(succeeds, otherwise);
  graph.enter(end);
  return exprs.read(succeeds);
}

ExprId Lowering::dynamicCast(const CastExpr &cast, ExprId address) {
  const CXXRecordDecl *to = classOf(cast.getType());
  const std::string name = "dynamic_cast to " + cast.getType().getAsString();
  const auto offset = to ? unit.hierarchy.baseOffset(
                               *to, *classOf(cast.getSubExpr()->getType()))
                         : std::nullopt;
  address = graph.pin(address);
  const ExprId moved = offset
                           ? exprs.advance(address, -*offset)
                           : exprs.opaque(name, ScalarType::pointer(), address);
  if (cast.isGLValue()) {
    if (scopes[scope.index].inUserTry)
      unmodelled(cast, "a dynamic_cast that may throw");
    return moved;
  }
  const ExprId succeeds = exprs.binary(
      Op::And, exprs.isTrue(address),
      exprs.opaque(name + " succeeds", ScalarType::boolean(), address));
  return select(offset ? downcastSucceeds(cast, address, succeeds) : succeeds,
                moved, exprs.null());
}

ExprId Lowering::loadBits(const Place &place) {
  constexpr ScalarType Word{64, false, false};
  const ScalarType type = layout.scalar(place.type);
  ExprId bits;
  for (const BitSlice &slice : layout.slices(*place.field)) {
    ExprId part = exprs.load(exprs.advance(place.address, slice.offset),
                             slice.cell, Layout::Byte);
    part = exprs.binary(Op::ShiftRight, part, slice.firstBitInByte);
    part = exprs.binary(Op::And, part,
                        llvm::maskTrailingOnes<uint8_t>(slice.width));
    part = exprs.binary(Op::ShiftLeft,
                        exprs.convert(part, {type.bits, false, false}),
                        slice.firstBitInValue);
    bits = bits ? exprs.binary(Op::Or, bits, part) : part;
  }
  if (!type.isSigned)
    return exprs.convert(bits, type);
  const auto sign =
      static_cast<int64_t>(uint64_t{1} << (layout.width(*place.field) - 1));
  bits = exprs.binary(Op::Xor, exprs.convert(bits, Word), sign);
  return exprs.convert(exprs.binary(Op::Subtract, bits, sign), type);
}

ExprId Lowering::unstableLoad(const Place &place) {
  const ScalarType type = layout.scalar(place.type);
  if (type.bits == 0)
    return {};
  if (layout.isUntracked(place.type) || !place.cell)
    return exprs.unknown(type);
  return program.intern({Op::Unknown, type,
                         place.field && place.field->isBitField()
                             ? loadBits(place)
                             : exprs.load(place.address, place.cell, type)});
}

ExprId Lowering::load(const Place &place) {
  const ScalarType type = layout.scalar(place.type);
  if (type.bits == 0)
    return {};
  if (place.type->isNullPtrType())
    return exprs.null();
  // A local is volatile for the sake of `longjmp`, or to keep it in the code.
  const bool isLocal = place.cell && program[place.cell].kind == Cell::Local;
  if ((place.type.isVolatileQualified() && !isLocal) ||
      place.type->isAtomicType() || layout.isUntracked(place.type) ||
      !place.cell)
    return unstableLoad(place);
  if (place.field && place.field->isBitField())
    return loadBits(place);
  return exprs.load(place.address, place.cell, type);
}

void Lowering::storeBits(const Place &place, ExprId value, Span span) {
  const auto slices = layout.slices(*place.field);
  const ExprId record =
      slices.size() > 1 ? graph.pin(place.address) : place.address;
  value = exprs.convert(slices.size() > 1 ? graph.pin(value) : value,
                        {64, false, false});
  for (const BitSlice &slice : slices) {
    const ExprId address = exprs.advance(record, slice.offset);
    const int64_t mask = llvm::maskTrailingOnes<uint8_t>(slice.width)
                         << slice.firstBitInByte;
    ExprId byte = exprs.convert(
        exprs.binary(Op::ShiftRight, value, slice.firstBitInValue),
        Layout::Byte);
    if (slice.width < 8) {
      const ExprId others = exprs.binary(
          Op::And, exprs.load(address, slice.cell, Layout::Byte), ~mask);
      byte = exprs.binary(Op::ShiftLeft, byte, slice.firstBitInByte);
      byte = exprs.binary(Op::Or, others, exprs.binary(Op::And, byte, mask));
    }
    graph.add(Assign{address, byte, slice.cell}, span);
  }
}

void Lowering::store(const Place &place, ExprId value, Span span) {
  if (!place.cell || !value || layout.isUntracked(place.type)) {
    graph.add(Overwrite{place.address, layout.bytes(place.type)}, span);
    return;
  }
  value = exprs.convert(value, layout.scalar(place.type));
  if (place.field && place.field->isBitField()) {
    storeBits(place, value, span);
    return;
  }
  // Cells of different shapes are taken never to overlap, so a write to a
  // union has to end its other scalars by name.
  llvm::SmallSetVector<CellId, 4> others;
  if (place.field)
    for (const FieldDecl *other : place.field->getParent()->fields())
      if (const CellId cell = layout.pointeeCell(other->getType());
          cell && cell != place.cell)
        others.insert(cell);
  const ExprId address =
      others.empty() ? place.address : graph.pin(place.address);
  if (!others.empty())
    value = graph.pin(value);
  for (const CellId cell : others)
    graph.add(Assign{address, exprs.unknown(program[cell].type), cell}, span);
  graph.add(Assign{address, value, place.cell}, span);
}

} // namespace pathverify
