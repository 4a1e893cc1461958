// A mutex that one file makes recursive is recursive in all of them.
#pragma once

#include "link/SymbolTable.h"

namespace pathverify {

/// Fills in the `holderTraits` of each file.
void spreadTraits(const SymbolTable &symbols,
                  llvm::MutableArrayRef<LinkedFile> files);

} // namespace pathverify
