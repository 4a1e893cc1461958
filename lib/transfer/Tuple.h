// What is known on one class of paths, relative to the call of the function:
// the states of the property's automata, and of the variable constraints.
#pragma once

#include "constraints/Memory.h"
#include "constraints/Relations.h"
#include "transfer/Effect.h"

namespace pathverify {

/// Bytes that were written all at once. A slot among them is newer.
struct Region {
  enum Kind : uint8_t {
    Zeros,
    /// Of what `source` held when the function was called.
    Copy,
    /// Values from unseen code.
    Fresh,
    /// Some of the bytes, with data that is no object.
    Changed,
    Lost,
  };
  TermId address;
  /// 0 reaches to the end of the object.
  uint64_t bytes = 0;
  Kind kind = Lost;
  TermId source;
  bool isStale = false;

  bool operator==(const Region &) const = default;
};

/// What has become of a block or of a caller's value.
struct Share {
  enum Way : uint8_t {
    /// Unseen code may write through it.
    Exposed = 1,
    /// Unseen code may finish the protocol of what it is or leads to.
    Handed = 2,
    /// On all these paths, something that outlives the run refers to it.
    Kept = 4,
    /// On all these paths; on some.
    Freed = 8,
    MaybeFreed = 16,
    /// Unseen code that does nothing to it has a copy, and may give that back.
    Shown = 32,
  };
  TermId value;
  uint8_t ways = 0;
  FunctionId receiver;

  /// For a value that is only perhaps the one shared.
  static uint8_t weakened(uint8_t ways) {
    return (ways & ~(Kept | Freed)) | ((ways & Kept) != 0 ? Handed : 0) |
           ((ways & Freed) != 0 ? MaybeFreed : 0);
  }
  bool operator==(const Share &other) const {
    return value == other.value && ways == other.ways;
  }
};

struct CellSet {
  enum Extent : uint8_t { Listed, AllButFields, All };
  Extent extent = Listed;
  /// Sorted.
  SharedList<CellId> cells;

  /// Also those that a lock may guard, since one has been released.
  bool isReleased = false;

  bool empty() const {
    return extent == Listed && cells.empty() && !isReleased;
  }
  bool lists(CellId cell) const {
    return std::binary_search(cells.begin(), cells.end(), cell);
  }
  /// Whether a write to one of them can change `cell`.
  bool mayChange(Program &program, CellId cell) const;
  void insert(CellId cell);
  void insert(const CellSet &other);
  bool operator==(const CellSet &) const = default;
};

struct Exception {
  enum Kind : uint8_t {
    None,
    Thrown,
    /// By unseen code, which happens only if a handler catches it.
    Unseen,
    /// By a library that is meant to throw, also if no handler is in sight.
    Designed,
    /// The one that was current when the function was called.
    Rethrown,
    Jump,
    ThreadEnd,
  };
  Kind kind = None;
  /// None if it is not known.
  TypeId type;
  /// A jump by unseen code, which each caller allows for by itself.
  bool staysInside = false;

  bool operator==(const Exception &) const = default;
};

struct Tuple {
  /// The locals that are not in memory and, without a cell, the states of the
  /// user's constraints.
  Memory variables;
  Memory memory;
  /// The latest last.
  SharedList<Region> regions;
  /// Sorted by value.
  SharedList<Share> shares;
  /// Where outside memory without a slot may have been written: by unseen code
  /// and other pointers, or by a write that was not kept.
  CellSet changed, lost;
  Facts facts;
  /// Only while the depth of a stack is no constant.
  Relations relations;
  /// Sorted by identity.
  SharedList<Object> objects;
  Exception exception;
  /// At an exit: it is left by `exception`.
  bool isAbrupt = false;
  /// A loop is going round because constants say so.
  bool isCounting = false;
  /// In a search: a thread with events has been started.
  bool hasThreads = false;
  /// In a search: a callee with events and no summary has been stepped over.
  bool hasSkippedUnproved = false;
  /// Unseen code has been given an object that the function made, and so may
  /// give it back.
  bool hasLentHandle = false;
  /// A handle has been put where a walk through outside memory may find it.
  bool hasFiledHandle = false;
  /// An event may have happened to objects that it did not name.
  bool hasSwept = false;
  /// A call whose result is tested has made no object, and no unseen code that
  /// might end the process has run since.
  bool hasFailure = false;
  /// A lock has been taken, so what is read from now on may be guarded.
  bool hasAcquired = false;
  /// In a search, since the last event on the followed lock: unseen code has
  /// been handed it; a call that was to take it has failed.
  bool mayBeTaken = false, hasFailedLock = false;
  /// In a search: it has been released after unseen code may have taken it.
  bool hasReleasedTaken = false;

  const Object *find(TermId identity) const {
    return objects.find(&Object::identity, identity);
  }
  void put(Object object);
  uint8_t waysOf(TermId value) const {
    const Share *found = shares.find(&Share::value, value);
    return found ? found->ways : 0;
  }
  void addShare(const Share &share);
  /// Replaces every term. Slots that come to share an address must agree.
  void mapTerms(llvm::function_ref<TermId(TermId)> map);

  bool operator==(const Tuple &) const = default;
};

void mapTerms(Facts &facts, llvm::function_ref<TermId(TermId)> map);
void mapTerms(Effect &effect, llvm::function_ref<TermId(TermId)> map);

} // namespace pathverify
