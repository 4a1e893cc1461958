#include "extract/Globals.h"

#include "bind/Names.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace pathverify {

bool isInitialisedAtRunTime(const VarDecl &variable) {
  const VarDecl *initialised = nullptr;
  const clang::Expr *init = variable.getAnyInitializer(initialised);
  ASTContext &context = variable.getASTContext();
  return init && context.getLangOpts().CPlusPlus &&
         !initialised->hasConstantInitialization() &&
         (init->isValueDependent() ||
          !init->isConstantInitializer(context,
                                       variable.getType()->isReferenceType()));
}

bool needsGuard(const VarDecl &staticLocal) {
  return isInitialisedAtRunTime(staticLocal) ||
         staticLocal.needsDestruction(staticLocal.getASTContext()) ==
             QualType::DK_cxx_destructor;
}

static bool keepsItsValue(const VarDecl &variable, const Survey &survey) {
  const QualType type = variable.getType();
  const QualType element = variable.getASTContext().getBaseElementType(type);
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  if (record && (!record->hasDefinition() || record->hasMutableFields()))
    return false;
  return (type->isReferenceType() || element.isConstQualified() ||
          survey.isOnlyRead(variable)) &&
         !element.isVolatileQualified() && !variable.isWeak() &&
         !isInitialisedAtRunTime(variable);
}

CellId Globals::cellOf(const VarDecl &variable) {
  if (const auto *alias = variable.getMostRecentDecl()->getAttr<AliasAttr>())
    if (const auto *target = dyn_cast_or_null<VarDecl>(
            binding::lookUp(alias->getAliasee(), context));
        target && !target->getMostRecentDecl()->hasAttr<AliasAttr>())
      return cellOf(*target);
  CellId &id = cells[variable.getCanonicalDecl()];
  if (id)
    return id;
  const VarDecl &latest = *variable.getMostRecentDecl();
  Cell cell =
      layout.variable(Cell::Global, latest.getNameAsString(), latest.getType());
  cell.isConstant = keepsItsValue(latest, survey);
  cell.isExported = latest.isExternallyVisible();
  cell.isScoped = latest.isStaticLocal();
  cell.isThreadLocal = latest.getTLSKind() != VarDecl::TLS_None;
  cell.startCount = startCountOf(latest);
  id = program.add(std::move(cell));
  variables[id] = &latest;
  return id;
}

std::optional<int64_t> Globals::startCountOf(const VarDecl &variable) {
  const clang::Expr *init = variable.getAnyInitializer();
  const auto *made =
      init ? dyn_cast<CXXConstructExpr>(init->IgnoreImplicit()) : nullptr;
  if (!made || made->isValueDependent())
    return std::nullopt;
  std::optional<int64_t> count;
  for (const Binding &operation :
       program[functions.idOf(*made->getConstructor())].operations)
    if (operation.operation() == Sync::Count && !operation.condition)
      program.walk(operation.times, [&](const Expr &part) {
        clang::Expr::EvalResult given;
        if (part.op == Op::Constant)
          count = part.value;
        // Argument 0 is the object.
        else if (part.op == Op::Argument && part.value > 0 &&
                 made->getArg(part.value - 1)->EvaluateAsInt(given, context))
          count = given.Val.getInt().getExtValue();
      });
  return count;
}

CellId Globals::cellOf(const StringLiteral &literal) {
  CellId &id = stringCells[std::to_string(literal.getCharByteWidth()) +
                           literal.getBytes().str()];
  if (id)
    return id;
  Cell cell = layout.variable(Cell::Global, "string", literal.getType());
  cell.isConstant = true;
  cell.bytes = literal.getByteLength() + literal.getCharByteWidth();
  id = program.add(std::move(cell));
  strings[id] = &literal;
  return id;
}

CellId Globals::unnamed(const void *origin, std::string name, QualType type) {
  CellId &id = cells[origin];
  if (!id)
    id = program.add(layout.variable(Cell::Global, std::move(name), type));
  return id;
}

CellId Globals::shared(StringRef name, QualType type) {
  CellId &id = sharedCells[name];
  if (!id)
    id = program.add(layout.variable(Cell::Global, name.str(), type));
  return id;
}

CellId Globals::guardOf(const VarDecl &variable) {
  CellId &id = guards[&variable];
  if (!id) {
    id = program.add(layout.variable(Cell::Global,
                                     "guard of " + variable.getNameAsString(),
                                     context.BoolTy));
    program[id].isGuard = program[id].isHidden = true;
    program[id].isThreadLocal = variable.getTLSKind() != VarDecl::TLS_None;
    zeroed.insert(id);
  }
  return id;
}

CellId Globals::exitRank() {
  CellId &id = flags[this];
  if (!id) {
    id = program.add(layout.variable(Cell::Global, "exit rank", context.IntTy));
    program[id].isHidden = true;
    zeroed.insert(id);
  }
  return id;
}

CellId Globals::flag(const void *origin, StringRef sharedName) {
  CellId &id = flags[origin];
  if (!id) {
    id =
        sharedName.empty()
            ? program.add(layout.variable(Cell::Global, "flag", context.BoolTy))
            : shared(sharedName, context.BoolTy);
    program[id].isHidden = true;
    zeroed.insert(id);
  }
  return id;
}

ExprId Globals::memberPointer(const ValueDecl &member) {
  if (isa<FieldDecl, IndirectFieldDecl>(member))
    return exprs.offset(
        static_cast<int64_t>(context.getFieldOffset(&member) / 8));
  return exprs.addressOf(functions.pointerTo(cast<CXXMethodDecl>(member)));
}

ExprId Globals::address(const APValue &value) {
  const APValue::LValueBase base = value.getLValueBase();
  const auto *decl = base.dyn_cast<const ValueDecl *>();
  const auto *variable = dyn_cast_or_null<VarDecl>(decl);
  ExprId start;
  if (!base)
    start = exprs.null();
  else if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl))
    start = exprs.addressOf(functions.idOf(*function));
  else if (variable && variable->hasGlobalStorage())
    start = exprs.addressOf(cellOf(*variable));
  else if (const auto *literal = dyn_cast_or_null<StringLiteral>(
               base.dyn_cast<const clang::Expr *>()))
    start = exprs.addressOf(cellOf(*literal));
  return start ? exprs.advance(start, value.getLValueOffset().getQuantity())
               : start;
}

ExprId Globals::constant(const APValue &value, QualType type) {
  const ScalarType scalar = layout.scalar(type);
  if (scalar.bits == 0 || layout.isUntracked(type))
    return {};
  if (value.isInt() || value.isFloat()) {
    const llvm::APInt bits = value.isInt() ? value.getInt().extOrTrunc(64)
                                           : value.getFloat().bitcastToAPInt();
    return exprs.constant(static_cast<int64_t>(bits.getZExtValue()), scalar);
  }
  if (value.isMemberPointer() && value.getMemberPointerPath().empty()) {
    const ValueDecl *member = value.getMemberPointerDecl();
    return member ? memberPointer(*member)
                  : exprs.constant(Layout::zero(type), scalar);
  }
  const ExprId pointer = value.isLValue() ? address(value) : ExprId();
  return pointer ? exprs.convert(pointer, scalar) : pointer;
}

Globals::Part Globals::elementOf(const Part &array) const {
  const QualType element = context.getAsArrayType(array.type)->getElementType();
  const auto stride = static_cast<int64_t>(layout.bytes(element));
  if (stride == 0 || array.offset / stride >= array.value->getArraySize())
    return {};
  const auto index = static_cast<unsigned>(array.offset / stride);
  return {index < array.value->getArrayInitializedElts()
              ? &array.value->getArrayInitializedElt(index)
              : &array.value->getArrayFiller(),
          element, array.offset % stride};
}

Globals::Part Globals::memberOf(const Part &record) const {
  const auto holds = [&](int64_t start, QualType type) {
    const uint64_t size =
        layout.bytes(type->isReferenceType() ? context.VoidPtrTy : type);
    const CXXRecordDecl *inner = type->getAsCXXRecordDecl();
    return record.offset >= start &&
           record.offset < start + static_cast<int64_t>(size) &&
           !(inner && inner->isEmpty());
  };
  if (record.value->isUnion()) {
    const FieldDecl *field = record.value->getUnionField();
    if (!field || field->isBitField() || !holds(0, field->getType()))
      return {};
    return {&record.value->getUnionValue(), field->getType(), record.offset};
  }
  for (const FieldDecl *field : record.type->getAsRecordDecl()->fields())
    if (!field->isBitField() && holds(layout.offset(*field), field->getType()))
      return {&record.value->getStructField(field->getFieldIndex()),
              field->getType(), record.offset - layout.offset(*field)};
  const CXXRecordDecl *derived = record.type->getAsCXXRecordDecl();
  for (unsigned index = 0; index < record.value->getStructNumBases(); ++index) {
    const QualType base = derived->bases_begin()[index].getType();
    const int64_t start = layout.offset(*derived, *base->getAsCXXRecordDecl());
    if (holds(start, base))
      return {&record.value->getStructBase(index), base, record.offset - start};
  }
  return {};
}

/// The byte at `record.offset`, if bit-fields lie in it.
ExprId Globals::bitsIn(const Part &record) {
  std::optional<uint64_t> byte;
  for (const FieldDecl *field : record.type->getAsRecordDecl()->fields()) {
    const APValue &value = record.value->getStructField(field->getFieldIndex());
    if (!field->isBitField() || !value.isInt())
      continue;
    for (const BitSlice &slice : layout.slices(*field))
      if (slice.offset == record.offset)
        byte = byte.value_or(0) | (value.getInt().extractBitsAsZExtValue(
                                       slice.width, slice.firstBitInValue)
                                   << slice.firstBitInByte);
  }
  return byte ? exprs.constant(static_cast<int64_t>(*byte), Layout::Byte)
              : ExprId();
}

ExprId Globals::scalarIn(Part part, ScalarType type) {
  while (part.value && !part.type->isAtomicType() && isAggregate(part.type)) {
    if (const CXXRecordDecl *record = part.type->getAsCXXRecordDecl())
      for (const TypeMark &mark : hierarchy.marks(*record))
        if (mark.offset == part.offset)
          return type == Hierarchy::MarkType
                     ? exprs.constant(mark.type.index, type)
                     : ExprId();
    if (part.value->isStruct() && type == Layout::Byte)
      if (const ExprId byte = bitsIn(part))
        return byte;
    if (part.value->isArray())
      part = elementOf(part);
    else if (part.value->isStruct() || part.value->isUnion())
      part = memberOf(part);
    else
      return {};
  }
  if (!part.value || part.offset != 0 ||
      layout.scalar(part.type).bits != type.bits)
    return {};
  return constant(*part.value, part.type);
}

static ExprId character(ExprBuilder &exprs, const StringLiteral &literal,
                        int64_t offset, ScalarType type) {
  const unsigned width = literal.getCharByteWidth();
  const int64_t index = offset / width;
  if (type.bits != 8 * width || offset % width != 0 ||
      index > literal.getLength())
    return {};
  return exprs.constant(
      index < literal.getLength() ? literal.getCodeUnit(index) : 0, type);
}

ExprId Globals::initialValue(CellId global, int64_t offset, ScalarType type) {
  if (offset < 0)
    return {};
  if (zeroed.contains(global))
    return exprs.constant(0, type);
  if (const StringLiteral *literal = strings.lookup(global))
    return character(exprs, *literal, offset, type);
  const VarDecl *variable = variables.lookup(global);
  if (!variable || variable->isWeak() || variable->hasAttr<AliasAttr>() ||
      isInitialisedAtRunTime(*variable))
    return {};
  const VarDecl *initialised = nullptr;
  const clang::Expr *init = variable->getAnyInitializer(initialised);
  if (!init)
    return variable->hasDefinition() == VarDecl::DeclarationOnly
               ? ExprId()
               : exprs.constant(Layout::zero(variable->getType()), type);
  if (init->isValueDependent())
    return {};
  if (const auto *construction = dyn_cast<CXXConstructExpr>(init);
      construction && construction->getNumArgs() == 0 &&
      construction->getConstructor()->isTrivial())
    return exprs.constant(0, type);
  return scalarIn(
      {initialised->evaluateValue(), initialised->getType(), offset}, type);
}

} // namespace pathverify
