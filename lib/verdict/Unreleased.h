// A lock that is forgotten altogether. The function then has a contract, that
// it acquires, and no two of its exits disagree. But it is no wrapper if it
// goes on to work under the lock and nothing in the file ever gives that back
// for it.
#pragma once

#include "report/Result.h"
#include "verdict/Proof.h"
#include "llvm/ADT/MapVector.h"

namespace pathverify {

/// A contract that leaves a `per thread` object otherwise than it found it.
struct LockUse {
  /// The name of its variable or field; empty if it may be any lock.
  std::string kind;
  bool releases = false;
  /// What to say if nothing releases it; none for a plain wrapper.
  std::optional<Violation> warning;
};

struct FunctionLocks {
  bool leavesPathsOpen = false;
  std::vector<LockUse> uses;
};
using LockUses = llvm::MapVector<FunctionId, FunctionLocks>;

std::vector<LockUse> findLockUses(Analysis &analysis, const Root &root,
                                  const Proof &proof);

/// Once every root is judged: the warning for each root that forgets a lock, or
/// that calls a function which does.
std::vector<std::pair<FunctionId, Violation>>
findUnreleased(Analysis &analysis, const LockUses &functions);

/// A guard class opens in the one and closes in the other.
bool isConstructorOrDestructor(llvm::StringRef qualifiedName);

} // namespace pathverify
