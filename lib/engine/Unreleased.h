// A lock that is forgotten altogether. The function then has a contract, that
// it acquires, and no two of its exits disagree. But it is no wrapper if it
// goes on to work under the lock and nothing in the file ever gives that back
// for it.
#pragma once

#include "model/Program.h"
#include "report/Result.h"
#include "llvm/ADT/MapVector.h"
#include <optional>

namespace pathverify {

class Cases;
struct Analysis;
struct Ruling;

/// A contract that leaves a `per thread` object otherwise than it found it.
struct LockUse {
  /// The name of its variable or field; empty if it may be any lock.
  std::string kind;
  bool releases = false;
  /// What to say if nothing releases it; none for a plain wrapper.
  std::optional<Violation> warning;
};

/// For the contract that needs the run's object in `entry`.
std::optional<LockUse> findLockUse(Cases &cases, Configuration entry);

/// Once every root is judged: the warning for each root that forgets a lock, or
/// that calls a function which does. `rulings` are as `Rulings::all`.
std::vector<std::pair<FunctionId, Violation>>
findUnreleased(Analysis &analysis,
               const llvm::MapVector<FunctionId, Ruling> &rulings);

/// A guard class opens in the one and closes in the other.
bool isConstructorOrDestructor(llvm::StringRef qualifiedName);

} // namespace pathverify
