#pragma once

#include "model/Expr.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include <utility>

namespace pathverify {

/// The functions that are taken to nest properly by themselves, wherever they
/// are called. In a recursion that may turn out wrong, so each use is noted.
class Neutrals {
public:
  void insert(FunctionId function) { members.insert(function); }
  void erase(FunctionId function) { members.erase(function); }

  bool contains(FunctionId function) const {
    const bool isMember = members.contains(function);
    if (isMember)
      used.insert(function);
    return isMember;
  }
  /// Those that `contains` has found since the last call.
  llvm::DenseSet<FunctionId> takeUsed() { return std::exchange(used, {}); }
  bool includes(const llvm::DenseSet<FunctionId> &functions) const {
    return llvm::set_is_subset(functions, members);
  }

private:
  llvm::DenseSet<FunctionId> members;
  mutable llvm::DenseSet<FunctionId> used;
};

} // namespace pathverify
