// What threads do to each other's memory, locks and counts. Each thread is
// unfolded alone against this, round after round, until it stops growing.
#pragma once

#include "constraints/Memory.h"
#include "unfold/ThreadState.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <map>
#include <set>

namespace pathverify::threads {

/// One of the values that a shared variable may have.
struct SharedValue {
  /// None if other threads cannot name it.
  TermId term;
  ValueSet values;
  bool isAnonymous = false;
};

/// A scalar that one thread may write while another needs it.
struct SharedVariable {
  ScalarType type;
  CellId cell;
  std::vector<SharedValue> domain;
};

/// How far a thread can rely on its own knowledge of a scalar.
struct Hazards {
  /// Another thread writes just this.
  bool isContended = false;
  /// Another thread writes something that may or may not be this.
  bool isBlurred = false;
  /// It may be written through a pointer that seems to lead elsewhere.
  bool mayBeAliased = false;
  /// The same, through a pointer that was lost track of.
  bool mayBeHit = false;
};

/// Whether the two terms have a part in common whose value is not known.
bool shareUnknowns(const Terms &terms, TermId first, TermId second);

class Interference {
public:
  Interference(Program &program, Terms &terms, const NameTable &names)
      : program(program), terms(terms), names(names) {}

  /// Whether anything was learnt since the last call.
  bool hasGrown() { return std::exchange(grown, false); }
  /// Adds to one of the sets below.
  template <class Set, class Element> void note(Set &set, Element element) {
    grown |= set.insert(element).second;
  }

  /// If `isFirst`, it is what storage holds as it becomes known to others.
  void noteWrite(const ThreadState &writer, const Access &access,
                 bool isFirst = false);
  /// If it `knowsFirst`, the reader has its own value for the scalar.
  Hazards hazardsOf(FrameId reader, const Slot &read, bool knowsFirst) const;

  /// Its place in the domain, or that of a wider value.
  int32_t numberOf(SharedVariable &variable, SharedValue value);
  llvm::MapVector<TermId, SharedVariable> variables;

  /// Notes that `thread` takes one side of a condition that is open to others.
  void noteGuess(FrameId thread, TermId condition);
  bool isGuessedByOthers(FrameId thread, TermId condition) const;
  /// Whether others test the same values in other ways.
  bool isRelatedToOthersGuess(FrameId thread, TermId condition) const;

  /// Threads that are started again after they have been joined.
  llvm::DenseSet<FrameId> restarted;
  /// Threads that leave something of their own behind.
  llvm::DenseSet<FrameId> publishers;
  /// The bases of storage, and the objects, that unseen code is given.
  llvm::DenseSet<TermId> escaped;
  /// The same, with the thread that gives them.
  std::set<std::pair<TermId, FrameId>> escapes;
  /// Threads that may end before one that they have started.
  llvm::DenseSet<FrameId> outlived;
  /// The storage that the root leaves where its caller finds it.
  llvm::DenseSet<TermId> handedBack;
  /// Objects that a function takes over, with no event that says what may
  /// follow.
  llvm::DenseSet<TermId> taken;
  /// Has the property once any object is given an owner.
  llvm::DenseSet<ProtocolId> owned;
  /// The handles of threads that nobody can wait for.
  llvm::DenseSet<TermId> detached;
  /// Functions that unseen code is given.
  llvm::DenseSet<FunctionId> callbacks;
  /// Locks that a thread releases without holding them.
  llvm::DenseSet<TermId> passedLocks;
  /// The flags of calls that happen once.
  std::set<TermId> onceFlags;
  /// Semaphores, latches and barriers whose count is not known.
  llvm::DenseSet<TermId> uncounted;
  /// Those that some thread posts or counts down.
  llvm::DenseSet<TermId> signalled;
  /// With each number that they are given as their capacity or their count.
  std::set<std::pair<TermId, int32_t>> capacities, counts;
  /// The objects that lie in variables or blocks, after the base of each.
  std::set<std::pair<TermId, TermId>> residents;

private:
  struct Write {
    FrameId thread;
    Access access;
    /// The writer's children that may be running.
    llvm::DenseSet<FrameId> beside;
    bool isFirst = true;
  };
  bool isSeenBy(FrameId reader, const Write &write) const;

  Program &program;
  Terms &terms;
  const NameTable &names;
  llvm::MapVector<std::tuple<FrameId, TermId, uint64_t, CellId>, Write> writes;
  llvm::MapVector<TermId, llvm::SmallSetVector<FrameId, 2>> guessers;
  bool grown = false;
};

} // namespace pathverify::threads
