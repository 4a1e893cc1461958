// All that a caller has to know of a function. A summary depends on the
// function's body, its callees' summaries and the rules, and on nothing else.
#pragma once

#include "transfer/Locking.h"
#include "transfer/Tuple.h"

#include "llvm/ADT/BitVector.h"

namespace pathverify {

/// The direct callees that something comes from. None stands for the function's
/// own code.
struct Sources {
  /// Sorted.
  llvm::SmallVector<FunctionId, 2> all;

  void add(FunctionId source);
  void add(const Sources &other);
};

/// How an exit leaves an object, beside its state.
struct Parting {
  /// What the root may return there; 0 if nothing. Empty if the object goes out
  /// of reach before that is known.
  ValueSet result;
  /// A hash of the constants that it has written for its caller.
  uint64_t marks = 0;
  Declared declared;
  /// The field or global that holds the object, or held it on entry.
  CellId holder;
  bool isAbrupt = false, endsThread = false;
  /// The result or an output leads to the object.
  bool handsBack = false;
  /// The holder is overwritten or freed, and nothing else has the object. For a
  /// new object: a global may have held another before.
  bool isDropped = false;
  /// For a `counted` object: the sign of the references that are left over, and
  /// what becomes of the object.
  int8_t surplus = 0;
  bool isStored = false, isReturned = false;
  /// It is known that the function was given no reference to it.
  bool isLent = false;
  /// The function takes a reference of its own, so it needs no other.
  bool isRetained = false;
  /// Its holder is dropped, and its reference is not released or handed on.
  bool isAbandoned = false;
  /// The field or global that it is put into, if that is the only such place.
  CellId store;
};

/// Something that some paths run into.
struct Finding {
  enum Kind : uint8_t {
    /// The automaton refuses `event`.
    BadEvent,
    /// It says that `event` cannot happen, so no path begins in that state.
    Vacuous,
    /// The call that was to make the object is known to have failed.
    Failed,
    /// The object is moved on after a function has taken it over.
    Taken,
    /// A coroutine waits while its thread has the object unfinished.
    Suspended,
    /// A handle is returned although it is finished.
    Returned,
    /// An exit does not do what is declared of the function.
    Broken,
    /// The last reference to an unfinished object goes.
    Lost,
    /// The object's life, or the run, ends in a state that does not accept.
    Unfinished,
    /// How an object is left. It may need evidence that this is meant.
    Outcome,
    /// Nothing is proved of these paths; `text` says why.
    Gap,
    /// In a search for a `Nesting`: the last event takes a lock inside this
    /// one.
    Nested,
  };
  Kind kind = Gap;
  /// In a summary, none for an object that no caller can name.
  TermId object;
  uint8_t variant = 0;
  /// Up to here, but for `event`.
  Effect effect;
  EventId event;
  Facts guard;
  /// With `{}` for the object's name.
  std::string text;
  /// Where it is, and the innermost place on the way that the user wrote.
  Site site;
  Span place;
  /// The object, as the user wrote it.
  Span name;
  /// A gap that has to do with how often something repeats.
  bool isUnbounded = false;
  /// A gap for a function without known callers only.
  bool isForRoots = false;
  /// For an outcome.
  std::shared_ptr<const Parting> parting;
  /// Those that have it by themselves, whatever the function does before.
  Sources sources;
  /// Without `object`: the calls that made those that it is about, sorted. None
  /// stands for any object.
  llvm::SmallVector<Site, 1> births;
  /// In place of those: the fields and globals that they are.
  llvm::SmallVector<CellId, 0> declarations;

  bool isError() const { return kind <= Unfinished; }
};

/// An object that a caller can name, and that the function has events on.
struct Subject {
  TermId identity;
  uint8_t variant = 0;
  /// It begins in the start state, because the function is a whole run.
  bool isStatic = false;
  /// Some event moves its automaton; some exit leaves it moved.
  bool moves = false, isLeftMoved = false;
  /// As the user wrote it.
  Span name;
  /// For an automaton with no finite effect: more states to begin in.
  std::vector<uint32_t> entries;
  /// Those that leave it moved.
  Sources movers;
  Declared declared;
};

/// What holds for the function as a whole, with its callees.
struct Notes {
  enum Flag : uint64_t {
    AssumesDistinct = 1U << 0U,
    AssumesStablePath = 1U << 1U,
    AssumesSuccess = 1U << 2U,
    AssumesNoOverflow = 1U << 3U,
    AssumesNoTrait = 1U << 4U,
    TestsMemory = 1U << 5U,
    UsesConstraint = 1U << 6U,
    MeetsEvent = 1U << 7U,
    /// Some path ends the process, or may go on for ever.
    MayStop = 1U << 8U,
    /// Some path goes round a loop or a recursion that has events.
    GoesRound = 1U << 9U,
    /// Unseen code is given a pointer that it may write through.
    MayReplace = 1U << 10U,
    UsesStack = 1U << 11U,
    UsesGeneral = 1U << 12U,
    /// Some paths were merged that a finer summary may keep apart.
    IsInexact = 1U << 13U,
    RanOutOfBudget = 1U << 14U,
    /// Unseen code of the user's is called.
    MayReplaceGlobals = 1U << 15U,
    /// An event is on a value that may be any object.
    MeetsLostObject = 1U << 16U,
    /// An event is on a value that unseen code has given.
    MeetsForeignObject = 1U << 17U,
    Acquires = 1U << 18U,
    /// The function itself is a coroutine that may stop before its end.
    Suspends = 1U << 19U,
    ThrowsByDesign = 1U << 20U,
    RunsPhase = 1U << 21U,
    UsesOutsideStorage = 1U << 22U,
    /// A callback may run in the middle of other code.
    SetsHandler = 1U << 23U,
    CallsUnknownTarget = 1U << 24U,
    /// A library has kept a pointer, and may write through it in any call.
    LendsBuffer = 1U << 25U,
    AssumesTrait = 1U << 26U,
    /// The summary of a library's function has joined or lost values.
    LosesInLibrary = 1U << 27U,
    /// A finer pass and a search are to run its callees in place.
    DeservesInlining = 1U << 28U,
    /// A library may run the callbacks that it was given earlier.
    RunsKeptCallbacks = 1U << 29U,
    /// An event is on what a walk through memory has found.
    MeetsLinkedObject = 1U << 30U,
    AssumesResumption = 1U << 31U,
    /// A path passes a construct that is not modelled.
    SkipsCode = uint64_t{1} << 32U,
    /// A test reads memory. It is `TestsMemory` once that rules a path out.
    BranchesOnMemory = uint64_t{1} << 33U,
  };
  uint64_t flags = 0;
  /// Functions that unseen code is given to call, and to run in a new thread.
  /// None stands for any whose address is taken.
  llvm::SmallVector<FunctionId, 0> callbacks, tasks;
  /// Those of the callbacks that were found in memory. The call graph does not
  /// show them, so no summary may wait for theirs.
  llvm::SmallVector<FunctionId, 0> foundCallbacks;
  /// Those that may be run on a local variable.
  llvm::SmallVector<FunctionId, 0> callbacksOnLocals;
  /// The globals and fields that held a handle of its own at an event, or were
  /// a lock of its own.
  llvm::SmallVector<CellId, 0> holders;
  /// Those whose objects a loop or a recursion finds by following links, so
  /// that no subject says which they are.
  llvm::SmallVector<CellId, 0> walked;
  /// Those that a loop follows from node to node.
  llvm::SmallVector<CellId, 0> links;
  /// Those that are tested before any lock is taken, and so have no guard.
  llvm::SmallVector<CellId, 0> unguarded;
  /// The declarations of what the function itself leaves unfinished, although
  /// no caller can name it.
  llvm::SmallVector<CellId, 0> keptUnnamed;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  void set(Flag flag, bool value = true) { flags |= value ? flag : 0; }
  static void add(llvm::SmallVectorImpl<FunctionId> &list, FunctionId function);
  static void add(llvm::SmallVectorImpl<CellId> &list, CellId cell);
  void merge(const Notes &other);
  bool operator==(const Notes &) const = default;
};

/// Terms that outlive the table they were made in. Operands come first, and an
/// `Initial` term's `value` is the cell that it was read as.
using PackedTerms = std::vector<Term>;

struct Summary {
  PackedTerms terms;
  /// How many of those a call needs; the rest are for `outcomes`.
  size_t appliedTerms = 0;
  std::vector<Subject> subjects;
  std::vector<Finding> findings;
  /// The tuples at the exits. Of the variables, only the result is left.
  std::vector<Tuple> rows;
  /// For the objects that are left moved or dropped, exit by exit.
  std::vector<Finding> outcomes;
  /// Values on entry that would decide a call or a constraint.
  std::vector<TermId> wishes;
  /// It returns a result that an `assuming` clause is about.
  bool wishesResultUse = false;
  /// It has events that happen only where it is judged as a root.
  bool wishesRoot = false;
  /// It leaves an object of its own to the caller.
  bool makesObjects = false;
  /// The steps that it took, with those of an attempt that was given up.
  size_t work = 0;
  /// The function was given up, and the rows allow for anything.
  bool isGivenUp = false;
  /// By their ids: the nodes with work to do that some path gets to. Empty if
  /// that is not known.
  llvm::BitVector reached;
  Notes notes;
  Locking locking;
  /// Of all but `work`, and of the part that a caller reads. A table that keeps
  /// summaries sets each when it first needs it.
  mutable uint64_t digest = 0, digestForCallers = 0;

  /// What keeps its callers from being proved, whatever their objects; or null.
  const Finding *gap() const;
  /// And that for want of steps, so that no context will mend it.
  bool isHopeless() const { return notes.has(Notes::RanOutOfBudget) && gap(); }
  /// Whether what it does to objects may be what a caller's proof fails on.
  bool isDelicate() const;
  /// And on some path that no doubt clings to.
  bool isSurelyDelicate() const;
  bool dependsOnArguments(TermId packed) const;
  bool mentionsHandle(TermId packed) const;
};

/// How many paths are kept apart.
enum class Precision : uint8_t {
  /// Those that keep objects in different places.
  Coarse,
  /// Also those whose values differ, up to a number.
  Fine,
  /// Likewise, and the solver decides the tests that ranges leave open.
  Solved,
};

/// What a specialised summary takes for granted, in the callee's terms.
struct Context {
  struct Start {
    TermId identity;
    uint8_t variant = 0;
    std::vector<uint32_t> entries;
    bool operator==(const Start &) const = default;
  };

  Root::Kind kind = Root::Callable;
  /// A caller is in a `try` block.
  bool hasHandler = false;
  bool isResultTested = false;
  /// The function is being judged, and not called.
  bool isRoot = false;
  PackedTerms terms;
  /// A parameter or an initial value, and what it is.
  std::vector<std::pair<TermId, TermId>> values;
  std::vector<Start> starts;

  bool operator==(const Context &) const = default;
};

/// Copies terms into a list of their own.
class Packer {
public:
  Packer(const Terms &terms, const llvm::DenseMap<TermId, CellId> &cells,
         PackedTerms &packed)
      : terms(terms), cells(cells), packed(packed) {}

  TermId operator()(TermId id);

private:
  const Terms &terms;
  const llvm::DenseMap<TermId, CellId> &cells;
  PackedTerms &packed;
  Substitution done;
};

/// The same terms in `terms`, by their places in `packed`. Each leaf that a
/// site made is numbered by its place, from `firstOrdinal`.
std::vector<TermId> unpack(const PackedTerms &packed, Terms &terms,
                           llvm::DenseMap<TermId, CellId> &cells,
                           uint32_t firstOrdinal = 0);

} // namespace pathverify
