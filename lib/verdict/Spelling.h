// The text that names an object, carried from one function to another.
#pragma once

#include "constraints/Terms.h"
#include "model/Program.h"

namespace pathverify {

/// The variable that a plain access path such as `&q->slots[0].lock` begins
/// with; empty for any other text.
llvm::StringRef leadingVariable(llvm::StringRef path);

/// `path` with `value` in the place of that variable.
std::string respell(llvm::StringRef path, llvm::StringRef value);

/// Spells terms over the parameters of `body`. Each answer may be empty.
struct AccessPaths {
  std::string of(TermId object, Declared declared) const;
  std::string ofPointer(TermId pointer) const;
  std::string ofMember(TermId address, const std::string &member) const;

  Program &program;
  const Body &body;
  const Terms &terms;
  /// What each `Initial` term was read as.
  const llvm::DenseMap<TermId, CellId> &cells;
};

} // namespace pathverify
