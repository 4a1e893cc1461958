// The tuples at one node: a few that are kept apart, into which others are
// joined.
#pragma once

#include "engine/Join.h"

namespace pathverify {

class Tuples {
public:
  /// What the node is like.
  struct Policy {
    size_t limit = 1;
    /// At a loop head or the exit of a recursion.
    bool widens = false;
    llvm::ArrayRef<int64_t> bounds;
    llvm::function_ref<bool(CellId)> isFlag;
    /// The tuple comes to a loop from outside.
    bool isEntry = false;
  };

  /// Takes the tuple of `at`, which must have been collected.
  void add(Transfer &&at, const Policy &policy);
  /// Those that are new or have grown since the last call.
  llvm::SmallVector<Tuple, 2> takeChanged();
  /// Adds one as it is, and not as a change.
  void restore(Tuple tuple, unsigned rounds);
  bool hasChanged() const;
  llvm::SmallVector<Tuple, 2> takeAll();

private:
  struct Entry {
    Tuple tuple;
    unsigned rounds = 0;
    bool isChanged = true;
    /// What it was in the last few rounds.
    llvm::SmallVector<Tuple, 0> earlier;
  };

  llvm::SmallVector<Entry, 1> entries;
  unsigned entering = 0, countedTurns = 0;
  bool hasSeenEffectsDiffer = false;
};

} // namespace pathverify
