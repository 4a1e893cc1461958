#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/PointerUnion.h"
#include <vector>

namespace pathverify {

/// The static objects and the calls of `atexit`, in the order in which they are
/// taken to be enlisted. They are finished in reverse.
struct ExitOrder {
  using Entry =
      llvm::PointerUnion<const clang::VarDecl *, const clang::CallExpr *>;

  std::vector<Entry> entries;
  llvm::DenseMap<Entry, size_t> ranks;
  /// A run may enlist an object out of turn.
  bool mayBeBroken = false;
};

} // namespace pathverify
