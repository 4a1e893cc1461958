// Which inputs make up which program.
//
// With objects and archives this does what a linker does. A compilation
// database does not say what is linked with what, so each `main` gets the files
// that its symbols lead to, and the remaining files count as a library.
#pragma once

#include "link/Input.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify {

struct Selection {
  /// In the order in which their definitions take precedence.
  std::vector<const Input *> inputs;
  /// Those among them whose functions are judged as part of another program.
  llvm::DenseSet<const Input *> borrowed;
  /// Symbols that were left undefined, since several files could be meant.
  std::vector<std::string> ambiguous;
};

std::vector<Selection> selectPrograms(llvm::ArrayRef<Input> inputs);

} // namespace pathverify
