#include "extract/Layout.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify {

/// Past these, a structure is copied as raw bytes.
constexpr size_t MaxLeaves = 16;
constexpr unsigned MaxLeafDepth = 24;

static QualType plain(QualType type) {
  const auto *atomic = type->getAs<AtomicType>();
  return atomic ? atomic->getValueType() : type;
}

bool isAggregate(QualType type) {
  return plain(type)->isRecordType() || type->isArrayType();
}

ScalarType Layout::scalar(QualType type) const {
  type = plain(type);
  if (type->isVoidType() || isAggregate(type))
    return {};
  if (type->hasPointerRepresentation() || type->isFunctionType() ||
      type->isMemberFunctionPointerType())
    return ScalarType::pointer();
  if (type->isMemberDataPointerType())
    return ScalarType::offset();
  if (type->isBooleanType())
    return ScalarType::boolean();
  if (isUntracked(type))
    return {64, false, false};
  const uint64_t bits =
      type->isBitIntType() ? context.getIntWidth(type) : 8 * bytes(type);
  return {static_cast<uint8_t>(bits), type->isSignedIntegerOrEnumerationType(),
          false};
}

bool Layout::isUntracked(QualType type) const {
  type = plain(type);
  if (type->isIntegralOrEnumerationType() || type->isRealFloatingType())
    return bytes(type) > sizeof(int64_t) || bytes(type) == 0;
  return !type->hasPointerRepresentation() && !type->isMemberPointerType() &&
         !type->isFunctionType() && !type->isVoidType() && !isAggregate(type);
}

uint64_t Layout::bytes(QualType type) const {
  if (type->isIncompleteType() || type->isFunctionType() ||
      type->isDependentType() || type->isPlaceholderType() ||
      type->isUndeducedType() || type->isSizelessType() ||
      !type->isConstantSizeType())
    return 0;
  return context.getTypeSizeInChars(type).getQuantity();
}

int64_t Layout::zero(QualType type) {
  return type->isMemberDataPointerType() ? -1 : 0;
}

int64_t Layout::offset(const FieldDecl &field) const {
  return static_cast<int64_t>(context.getFieldOffset(&field) / 8);
}

int64_t Layout::offset(const CXXRecordDecl &derived,
                       const CXXRecordDecl &base) const {
  return context.getASTRecordLayout(&derived)
      .getBaseClassOffset(&base)
      .getQuantity();
}

unsigned Layout::width(const FieldDecl &bitField) const {
  return bitField.getBitWidth()->EvaluateKnownConstInt(context).getLimitedValue(
      scalar(bitField.getType()).bits);
}

llvm::SmallVector<BitSlice, 2> Layout::slices(const FieldDecl &bitField) {
  llvm::SmallVector<BitSlice, 2> parts;
  const uint64_t start = context.getFieldOffset(&bitField);
  const unsigned total = width(bitField);
  for (unsigned done = 0; done < total; done += parts.back().width) {
    const auto byte = static_cast<int64_t>((start + done) / 8);
    const unsigned bit = (start + done) % 8;
    parts.push_back({byte, fieldCell("bit-fields", byte, Byte), bit, done,
                     std::min(8 - bit, total - done)});
  }
  return parts;
}

ScalarType Layout::elementScalar(QualType type) const {
  return scalar(context.getBaseElementType(type));
}

Cell Layout::variable(Cell::Kind kind, std::string name, QualType type) const {
  return {.kind = kind,
          .name = std::move(name),
          .type = elementScalar(type),
          .bytes = bytes(type->isReferenceType() ? context.VoidPtrTy : type)};
}

CellId Layout::fieldCell(llvm::StringRef name, int64_t offset,
                         ScalarType type) {
  CellId &cell = namedCells[{name, offset, type.packed()}];
  if (!cell)
    cell = program.add(
        Cell{.kind = Cell::Field, .name = name.str(), .type = type});
  origins[cell].offset = offset;
  return cell;
}

CellId Layout::hiddenField(llvm::StringRef name, ScalarType type) {
  return fieldCell(name, 0, type);
}

static bool isInHeader(const FieldDecl &field) {
  const ASTContext &context = field.getASTContext();
  const SourceManager &sources = context.getSourceManager();
  return context.getLangOpts().IsHeaderFile ||
         !sources.isInMainFile(sources.getExpansionLoc(field.getLocation()));
}

CellId Layout::cell(const FieldDecl &field) {
  const auto [entry, isNew] = fieldCells.try_emplace(&field);
  if (!isNew)
    return entry->second;
  const ScalarType type = elementScalar(field.getType());
  if (type.bits == 0)
    return {};
  // C code casts between structures that begin with the same fields.
  const auto *record = dyn_cast<CXXRecordDecl>(field.getParent());
  if (!record || record->isCLike()) {
    entry->second = fieldCell(field.getName(), offset(field), type);
  } else {
    entry->second = program.add(
        Cell{.kind = Cell::Field, .name = field.getName().str(), .type = type});
    origins[entry->second] = {record, offset(field)};
  }
  program[entry->second].isExported |= isInHeader(field);
  return entry->second;
}

CellId Layout::declarationOf(const FieldDecl &field) {
  CellId &cell = declarations[&field];
  if (!cell)
    cell = program.add(Cell{
        .kind = Cell::Field,
        .name = field.getQualifiedNameAsString(),
        .type = field.getType()->getBaseElementTypeUnsafe()->isPointerType() ||
                        field.getType()->isReferenceType()
                    ? ScalarType::pointer()
                    : ScalarType(),
        .isExported = isInHeader(field)});
  return cell;
}

const FieldDecl *Layout::fieldDeclaredAs(CellId declaration) const {
  for (const auto &[field, cell] : declarations)
    if (cell == declaration)
      return field;
  return nullptr;
}

CellId Layout::pointeeCell(QualType type) {
  const ScalarType element = elementScalar(type);
  return element.bits == 0 ? CellId() : program.pointeeCell(element);
}

bool Layout::addLeaves(const RecordDecl &record, int64_t start, unsigned depth,
                       llvm::SmallVectorImpl<Leaf> &leaves) {
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (base.isVirtual() ||
          !addLeaves(
              base.getType(), {},
              start + offset(*derived, *base.getType()->getAsCXXRecordDecl()),
              depth, leaves))
        return false;
  for (const FieldDecl *field : record.fields()) {
    if (!field->isBitField()) {
      if (!addLeaves(field->getType(), cell(*field), start + offset(*field),
                     depth, leaves))
        return false;
      continue;
    }
    for (const BitSlice &slice : slices(*field))
      if (leaves.empty() || leaves.back().offset != start + slice.offset)
        leaves.push_back({start + slice.offset, 1, slice.cell, Byte});
  }
  return leaves.size() <= MaxLeaves;
}

bool Layout::addLeaves(QualType type, CellId cell, int64_t start,
                       unsigned depth, llvm::SmallVectorImpl<Leaf> &leaves) {
  type = plain(type);
  const uint64_t size = bytes(type);
  const auto *array = context.getAsConstantArrayType(type);
  const RecordDecl *record = type->getAsRecordDecl();
  const CXXRecordDecl *cxxRecord = type->getAsCXXRecordDecl();
  if (depth > MaxLeafDepth)
    return false;
  if ((size == 0 && !type->isReferenceType()) ||
      (cxxRecord && cxxRecord->isEmpty()))
    return true;
  if (record && !record->isUnion())
    return addLeaves(*record, start, depth + 1, leaves);
  if (array && array->getZExtSize() <= MaxLeaves / 2) {
    const uint64_t stride = bytes(array->getElementType());
    for (uint64_t at = 0; at < size; at += stride)
      if (!addLeaves(array->getElementType(), cell,
                     start + static_cast<int64_t>(at), depth + 1, leaves))
        return false;
  } else if (isAggregate(type) || isUntracked(type)) {
    leaves.push_back({start, size});
  } else {
    leaves.push_back({start, size, cell, scalar(type), zero(type)});
  }
  return leaves.size() <= MaxLeaves;
}

llvm::SmallVector<Leaf, 4> Layout::leaves(QualType type, CellId cell) {
  llvm::SmallVector<Leaf, 4> all;
  if (addLeaves(type, cell, 0, 0, all))
    return all;
  // A derived class may keep its own members in the tail padding.
  const auto size = context.getTypeInfoDataSizeInChars(type).Width;
  return {Leaf{0, static_cast<uint64_t>(size.getQuantity())}};
}

} // namespace pathverify
