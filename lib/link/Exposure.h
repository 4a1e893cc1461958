// What code outside the models can reach of a program.
#pragma once

#include "link/SymbolTable.h"

namespace pathverify {

class Exposure {
public:
  /// `lacksFiles` is for a program some of whose sources gave no model.
  Exposure(const Selection &selection, bool lacksFiles);

  /// Whether unseen code may name the symbol.
  bool isExposed(llvm::StringRef symbol) const;

  /// Whether the program is `closed` and exports no code.
  bool isSealed() const { return closed && hasMain; }
  /// Whether code without a model replaces a weak definition of the symbol.
  bool isDefinedUnseen(llvm::StringRef symbol) const;

private:
  const Selection &selection;
  bool hasMain = false;
  /// Nothing is left to be linked, and all that was linked is seen.
  bool closed = false;
};

} // namespace pathverify
