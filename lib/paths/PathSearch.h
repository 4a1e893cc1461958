// What the searches for paths share. A graph can have exponentially many paths
// and dead ends, so each search counts its steps.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstddef>

namespace pathverify {

/// A step looks at one edge or stores one node.
class SearchBudget {
public:
  explicit SearchBudget(size_t steps) : left(steps) {}

  /// False if there are not that many, and then none is left.
  bool spend(size_t steps = 1) {
    const bool enough = steps <= left;
    left = enough ? left - steps : 0;
    return enough;
  }

private:
  size_t left;
};

enum class SearchEnd { Complete, Stopped, OutOfBudget };

/// Returns whether to go on. The path is valid only during the call.
using PathVisitor = llvm::function_ref<bool(llvm::ArrayRef<unsigned> path)>;

} // namespace pathverify
