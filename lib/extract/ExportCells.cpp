#include "extract/Export.h"

using namespace clang;

namespace pathverify {
namespace {

/// Past these, the initial contents of a variable or a string count as unknown.
/// The functions in a large table are found through its holders all the same.
constexpr size_t MaxScalars = 256;
constexpr uint64_t MaxCharacters = 8;

class ImageMaker {
public:
  ImageMaker(Unit &unit, CellId global) : unit(unit), global(global) {}

  Image run() {
    const Cell &cell = unit.program[global];
    // Only what is all one value has that value past its end too.
    image.filling = unit.globals.initialValue(
        global, static_cast<int64_t>(cell.bytes), ScalarType::offset());
    if (image.filling)
      return image;
    if (const VarDecl *variable = unit.globals.variableOf(global))
      addParts(variable->getType(), 0);
    else if (cell.type.bits >= 8)
      for (uint64_t at = 0, end = keepsTexts()
                                      ? cell.bytes
                                      : std::min(cell.bytes, MaxCharacters);
           at < end; at += cell.type.bits / 8)
        add(static_cast<int64_t>(at), cell.type);
    image.scalars.assign(llvm::make_second_range(scalars).begin(),
                         llvm::make_second_range(scalars).end());
    return image;
  }

private:
  /// Whether a pattern looks at the letters of a literal.
  bool keepsTexts() const {
    return llvm::any_of(
        llvm::make_second_range(unit.program.opaqueNames),
        [](StringRef name) { return name.starts_with(MatchesText); });
  }

  void add(int64_t offset, ScalarType type, CellId cell = {}) {
    ++attempts;
    if (const ExprId value = unit.globals.initialValue(global, offset, type))
      scalars.try_emplace({offset, type.bits},
                          Image::Scalar{offset, value, cell});
  }

  void addMembers(const RecordDecl &record, int64_t start) {
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
      for (const TypeMark &mark : unit.hierarchy.marks(*derived))
        add(start + mark.offset, Hierarchy::MarkType,
            unit.hierarchy.markCell());
      for (const CXXBaseSpecifier &base : derived->bases())
        if (!base.isVirtual())
          addParts(base.getType(),
                   start +
                       unit.layout.offset(
                           *derived, *base.getType()->getAsCXXRecordDecl()));
    }
    for (const FieldDecl *field : record.fields()) {
      if (!field->isBitField())
        addParts(field->getType(), start + unit.layout.offset(*field));
      else
        for (const BitSlice &slice : unit.layout.slices(*field))
          add(start + slice.offset, Layout::Byte);
    }
  }

  void addParts(QualType type, int64_t start) {
    const auto size = static_cast<int64_t>(unit.layout.bytes(type));
    if (attempts >= MaxScalars || (size == 0 && !type->isReferenceType()))
      return;
    if (const RecordDecl *record = type->getAsRecordDecl()) {
      addMembers(*record->getDefinition(), start);
    } else if (const ArrayType *array = unit.context.getAsArrayType(type)) {
      const auto stride =
          static_cast<int64_t>(unit.layout.bytes(array->getElementType()));
      for (int64_t at = 0; at < size && attempts < MaxScalars; at += stride)
        addParts(array->getElementType(), start + at);
    } else {
      add(start, unit.layout.scalar(type));
    }
  }

  Unit &unit;
  CellId global;
  Image image;
  /// By offset and width, in which the members of a union may differ.
  std::map<std::pair<int64_t, unsigned>, Image::Scalar> scalars;
  size_t attempts = 0;
};

} // namespace

StoredCell exportCell(Export &out, CellId cell) {
  Unit &unit = out.unit;
  StoredCell stored{.cell = unit.program[cell]};
  if (stored.cell.kind == Cell::Field) {
    if (stored.cell.type.bits != 0)
      stored.symbol = out.symbols.of(unit.layout.originOf(cell));
    else if (stored.cell.isExported)
      stored.symbol = "#declares " + stored.cell.name;
    return stored;
  }
  stored.definedness = Definedness::Inline;
  if (const VarDecl *variable = unit.globals.variableOf(cell)) {
    stored.symbol = out.symbols.of(*variable);
    stored.definedness = out.symbols.definednessOf(*variable);
  } else if (unit.globals.isShared(cell)) {
    stored.symbol = "#" + stored.cell.name;
  }
  if (stored.definedness != Definedness::Undefined)
    stored.image =
        encode(ImageMaker(unit, cell).run(), unit.program, out.numbering);
  return stored;
}

} // namespace pathverify
