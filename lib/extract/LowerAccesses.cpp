// Reads and writes of scalars, which bit-fields and unions make several.
#include "extract/Lowering.h"

using namespace clang;

namespace pathverify {

ExprId Lowering::loadBits(const Place &place) {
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
  return extendBits(bits, place);
}

/// The value of a bit-field that holds `bits`.
ExprId Lowering::extendBits(ExprId bits, const Place &field) {
  constexpr ScalarType Word{64, false, false};
  const ScalarType type = layout.scalar(field.type);
  if (!type.isSigned)
    return exprs.convert(bits, type);
  const auto sign =
      static_cast<int64_t>(uint64_t{1} << (layout.width(*field.field) - 1));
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

/// It is a fault to read freed memory, whatever becomes of the value.
ExprId Lowering::loadAsWritten(const Place &place, Span span) {
  const ExprId value = load(place);
  if (value && !program.variableAt(place.address))
    graph.noteRead(program[value].left
                       ? value
                       : exprs.load(place.address,
                                    program.pointeeCell(Layout::Byte),
                                    Layout::Byte),
                   span);
  return value;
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
