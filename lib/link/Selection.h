// Which inputs make up which program.
//
// With objects and archives this does what a linker does. A compilation
// database does not say what is linked with what, so each `main` gets the files
// that its symbols lead to, and the remaining files count as a library. A file
// that it compiles in several ways is tried in each.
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
  /// Symbols that the linker's `--wrap` may have redirected.
  std::vector<std::string> wrapped;
  /// The inputs that have other configurations, if there were too many
  /// combinations of those to try them all.
  std::vector<const Input *> sampled;
};

std::vector<Selection> selectPrograms(llvm::ArrayRef<Input> inputs);

} // namespace pathverify
