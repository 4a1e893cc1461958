// A translation unit as a `FileModel`: every function that other files or
// unseen code may call, and all that those refer to.
#pragma once

#include "extract/Symbols.h"
#include "extract/Unit.h"

namespace pathverify {

/// `unit` must be new.
FileModel exportUnit(Unit &unit, const MacroLog &macros, const RuleSet &rules);

/// What the parts of the export share. Whatever gets an index in `numbering` is
/// exported in its turn.
struct Export {
  explicit Export(Unit &unit) : unit(unit), symbols(unit.context) {}

  uint32_t indexOf(const clang::FunctionDecl &function) {
    return numbering.functions.indexOf(unit.functions.idOf(function));
  }

  Unit &unit;
  Symbols symbols;
  Numbering numbering;
};

StoredCell exportCell(Export &out, CellId cell);
StoredType exportType(Export &out, TypeId type);
/// Fills in the rules of `model`, and its `dissolvedNames`.
void exportRules(Export &out, const MacroLog &macros, const RuleSet &rules,
                 FileModel &model);

} // namespace pathverify
