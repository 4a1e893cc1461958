// The rulings on one property's roots, and on the callees of undecided ones.
#pragma once

#include "verdict/Judge.h"
#include "llvm/ADT/MapVector.h"

namespace pathverify {

/// From outlines alone. Any other root needs no ruling.
bool mayReachEvents(Analysis &analysis, FunctionId root);

class Rulings {
public:
  explicit Rulings(Analysis &analysis);
  ~Rulings();
  Rulings(const Rulings &) = delete;
  Rulings &operator=(const Rulings &) = delete;

  /// The result is complete, but for the warnings of `findUnreleased`. None if
  /// the root reaches no event.
  std::optional<Result> judge(const Root &root);
  /// What `findUnreleased` needs of the functions that the roots since the last
  /// call rest on.
  LockUses takeLockUses() { return std::exchange(uses, {}); }

private:
  /// What a search can expect of a callee. The last of a function's callees'
  /// is its own.
  enum class Prospect : uint8_t { Open, Violated, Spent };

  const Ruling &rulingOn(FunctionId function);
  /// Also notes its uses of locks.
  const Ruling &judgeAlone(FunctionId function);
  bool isProved(FunctionId function);
  bool mayHaveOwnFault(FunctionId function);
  std::vector<FunctionId> unprovedCallees(FunctionId function);
  /// Whether it calls an unproved function that may change the nesting of one
  /// of its objects.
  bool callsUnprovedHolder(FunctionId function);
  bool areInOneCycle(FunctionId first, FunctionId second);
  Prospect prospectOf(FunctionId function);
  void addViolationsOfCallees(FunctionId root, Result &result);

  Analysis &analysis;
  llvm::DenseSet<FunctionId> roots;
  std::map<FunctionId, Ruling> rulings;
  llvm::DenseMap<FunctionId, bool> proved;
  llvm::DenseMap<FunctionId, Prospect> prospects;
  LockUses uses;
};

} // namespace pathverify
