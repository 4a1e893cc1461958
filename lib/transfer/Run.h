// One pass over one function: a propagation that makes its summary, or a search
// for a real path. Both run the same transfer function.
#pragma once

#include "constraints/Solver.h"
#include "transfer/Analysis.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

class ThreadHooks;
class Transfer;

/// The caller's side of a call that a search has entered.
struct Frame {
  FunctionId function;
  const Frame *caller = nullptr;
  NodeId call;
  /// Tells its variables from those of the other calls under way.
  uint32_t depth = 0;
  bool hasHandler = false;
  bool isResultTested = false;
  /// A caller waits for a `longjmp`.
  bool catchesJumps = false;
};

/// What a search follows.
struct Focus {
  enum Kind : uint8_t {
    /// The one object `given`.
    Given,
    /// On each path, any one object that the root's caller cannot name.
    Own,
    /// On each path, any one object.
    Any,
    /// All objects, and so it enters every call with events.
    All,
  };
  Kind kind = Own;
  TermId given;

  /// Whether a path that follows nothing yet may begin to follow the object.
  bool mayChoose(const Terms &terms, TermId identity) const {
    return kind == Any || (kind == Own && !terms.isLasting(identity));
  }
};

/// What a search does with a callee that bears on what it follows.
enum class Treatment : uint8_t {
  Enter,
  /// Its own faults have been judged at great cost. It is entered only for what
  /// it does to its caller's objects.
  StepOver,
  /// What it does to those is in doubt too.
  Distrust,
};
using Treatments = llvm::function_ref<Treatment(FunctionId callee)>;

struct Run {
  Run(Analysis &analysis, const SummaryKey &key);

  /// Whether a caller can name the object, at least as one of an array.
  bool isGiven(TermId identity);
  /// The one name of all the objects that a caller knows by it.
  TermId asGiven(TermId identity);
  Subject &subjectOf(TermId identity);
  /// Notes that unseen code is taken to leave the way to an object as it is.
  void addWay(TermId identity);
  bool isWay(TermId value);
  void wishFor(TermId value);
  /// By the arguments that it was passed as, or else by the global it lies in.
  Declared declaredOf(TermId identity) const;
  /// The call at which a leaf was made; null if it was made elsewhere.
  const Call *makerOf(TermId leaf) const;
  Solver &solver();
  /// The globals and fields that the root's own code assigns to.
  const CellSet &ownWrites();
  /// The steps, with the terms that they made.
  size_t work() const { return steps + (terms.size() / 4) - sparedWork; }
  bool isPressed() const { return work() >= pressure; }

  Analysis &analysis;
  Program &program;
  Terms terms;
  Frame root;
  Root::Kind kind;
  Precision precision;
  bool hasEvents;
  /// Set in a search. That allows only for what a warning may rest on: unseen
  /// code and other pointers change nothing, and every test is noted.
  std::optional<Focus> focus;
  /// Set while threads are unfolded.
  ThreadHooks *threads = nullptr;
  /// None enters all.
  Treatments treatmentOf;
  /// In a search: unseen code is taken to open what the program releases.
  bool guessesOpeners = false;
  /// In a search: a callee is entered if its summary would blur its result.
  bool entersBlurring = false;
  /// In a search: unseen code can finish the followed object only if it is
  /// passed this very declaration, since it cannot name that.
  CellId unnameable;
  /// Whether tests rule paths out.
  bool usesConstraints;
  /// Callees are run in place where they can be; one is being run now.
  bool inlinesCalls = false, isInlining = false;
  /// That has its own budget, in nodes, and is left out of `work`.
  size_t inlinedNodes = 0, sparedWork = 0;
  /// The callees that lose values in a library, and get the run's own storage.
  llvm::SmallSetVector<FunctionId, 2> lossyCallees;
  /// Is told of each finding, with the tuple that it arose from.
  std::function<void(Transfer &, Finding)> report;

  /// What the context says of parameters and initial values.
  llvm::DenseMap<TermId, TermId> presets;
  /// The cell that each `Initial` term was first read as.
  llvm::DenseMap<TermId, CellId> cells;
  /// Where the values that unseen code has left in memory were first read.
  llvm::DenseMap<TermId, TermId> sources;
  llvm::DenseMap<TermId, uint8_t> variants;
  /// The objects that may have a trait, unless `variants` says.
  llvm::DenseSet<TermId> mixed;
  /// Where the bytes of a lock have been copied to while it was held.
  llvm::SmallVector<TermId, 0> copiesOfLocks;
  /// Where the user first wrote each value that may be an object.
  llvm::DenseMap<TermId, Span> spellings;
  llvm::DenseMap<TermId, Declared> declarations;
  llvm::MapVector<TermId, Subject> subjects;
  llvm::SmallSetVector<TermId, 4> wishes;
  bool wishesResultUse = false;
  /// As in `Context` and `Summary`.
  bool isRoot, wishesRoot = false;
  /// The result of the root is handed over by one of its own events.
  bool givesResult = false;
  /// The counted objects that one of its own events has added a reference to.
  llvm::DenseSet<TermId> retained;
  /// The kinds of counted reference that some exit returns.
  bool returnsNew = false, returnsBorrowed = false;
  llvm::BitVector reached;
  Locking locking;
  /// Hashes of the calls that have been added to that.
  llvm::DenseSet<uint64_t> appliedLockings;
  /// The variables and fields whose addresses have been passed to a call.
  llvm::DenseMap<TermId, Declared> passedStorage;
  /// As each lock was known when it was first taken.
  llvm::DenseMap<TermId, LockName> lockNames;
  /// What a search is to find a path to, in its own terms.
  std::optional<Nesting> wanted;
  /// A callee with events ran out of budget, so nothing will be proved.
  bool isHopeless = false;
  /// Past this much work, joins keep less.
  size_t pressure = SIZE_MAX;
  /// An event of its own is on a value that may be any object; and one was
  /// before the pressure began.
  bool meetsLostObject = false, meetsLostUnpressed = false;
  /// In a search: taking a lock has failed on some path.
  bool hasFailedLock = false;
  /// A coarse join has met different facts.
  bool hasJoinedFacts = false;
  Notes notes;
  /// The constraint that last ruled a path out.
  ProtocolId droppedBy;
  /// No leaf has this number or a higher one.
  uint32_t nextOrdinal = 0;
  /// The work done, in nodes and in terms of summaries.
  size_t steps = 0;
  /// A search has stepped over a callee whose ruling was dear; it has entered
  /// one, for what that does to its caller's object.
  bool skipsCallee = false, entersDearCallee = false;
  /// A callee's summary has to be made first.
  bool isPostponed = false;
  /// A callee's summary is still being worked out, and this one is part of it.
  bool isInCycle = false;

private:
  llvm::DenseSet<TermId> ways;
  std::optional<Solver> madeSolver;
  std::optional<CellSet> written;
};

} // namespace pathverify
