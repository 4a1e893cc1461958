// The part of a summary that says which locks a function takes, and which it
// holds then. It does not tell paths apart, so it is what may happen.
#pragma once

#include "constraints/Terms.h"

#include <vector>

namespace pathverify {

struct LockName {
  /// None unless a caller can name the lock.
  TermId identity;
  /// Its class: the field or the global that it is, or else the one that points
  /// to it. A lock without one may be any.
  Declared declared;
  /// The variable that it lies in, if that and its place there are known.
  CellId variable;
  int64_t offset = 0;
  /// The global that points to the structure that it lies in.
  CellId holder;

  /// Its class is that of a pointer to it, so it may have another name too.
  bool isPointedTo = false;

  bool isKnown() const { return declared.inner || variable; }
  bool mayBe(const LockName &other) const {
    return variable && other.variable
               ? variable == other.variable && offset == other.offset
               : declared.mayBe(other.declared);
  }
  bool operator==(const LockName &) const = default;
};
using LockNames = llvm::SmallVector<LockName, 0>;

struct Taking {
  LockName lock;
  bool isShared = false;
  /// It is no try.
  bool waits = true;
  /// Surely held then, and by this thread alone.
  LockNames gates;
  /// The caller's locks that are surely not held then.
  LockNames released;

  bool operator==(const Taking &) const = default;
};

/// A lock is taken while another is held.
struct Nesting {
  LockName held;
  bool isHeldShared = false;
  Taking taken;
  /// The innermost function that shows it, and has a name for both locks.
  FunctionId origin;
  /// A test has shown that the first lock lies before the second.
  bool isAscending = false;

  bool operator==(const Nesting &) const = default;
};

struct Locking {
  std::vector<Taking> takings;
  std::vector<Nesting> nestings;

  size_t size() const { return takings.size() + nestings.size(); }
  void mapTerms(llvm::function_ref<TermId(TermId)> map);
};

} // namespace pathverify
