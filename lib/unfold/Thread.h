// One thread on its way through one node: a view of a `Transfer`, with what the
// thread does to others. Where the transfer function does not fork but several
// things may happen, it asks `choose`, and the node is run again for each
// answer.
#pragma once

#include "transfer/Transfer.h"
#include "unfold/Interference.h"
#include "unfold/LoopTurns.h"
#include "unfold/Outsiders.h"
#include "unfold/SystemBuilder.h"

namespace pathverify::threads {

/// All that one thread knows at one point.
struct Situation {
  FrameId frame;
  /// The node last run; none on entry.
  NodeId after;
  Transfer::Flow flow = Transfer::Flow::GoesOn;
  Tuple tuple;
  ThreadState state;

  bool operator==(const Situation &) const = default;
};

using Answers = llvm::SmallVector<unsigned, 4>;

/// What all the paths of one unfolding have in common.
struct Surroundings {
  Surroundings(Slice &slice, const Root &root, UnfoldingLimits &limits);

  /// The number of `start` among the states that its thread begins in.
  int32_t addStart(const Situation &start);
  /// The keys of the variables that say whether an interrupt may strike.
  TermId keyOfInterrupt(int64_t number);
  TermId keyOfMask() { return keyOfInterrupt(-1); }

  Slice &slice;
  Outsiders outsiders;
  UnfoldingLimits &limits;
  /// With fewer steps left, a path that is given up sets `haltsAtDoubts`.
  size_t doubtsEndAt;
  bool haltsAtDoubts = false;
  Run run;
  NameTable names;
  Interference interference;
  /// The threads that each handle may stand for.
  llvm::DenseMap<NameId, llvm::SmallSetVector<FrameId, 1>> threads;
  llvm::DenseSet<FunctionId> entered;
  /// Functions that are surely called, and that the slice has left out.
  llvm::SetVector<FunctionId> missing;

  /// These are made anew in each round.
  unsigned queriesLeft = 0;
  SystemBuilder builder;
  llvm::MapVector<FrameId, std::vector<Situation>> starts;
  std::vector<std::pair<FrameId, int32_t>> newStarts;

  /// The place that is being left, the first answers to give on the way, and
  /// those to give later.
  PlaceId place;
  Answers answers;
  std::set<Answers> untried;
  /// The library's function that is being run in one go, if any.
  const Activation *helper = nullptr;
  /// It has had to choose or to halt.
  bool isHelperStuck = false;
};

/// What `Transfer::thread` holds.
struct Progress {
  ThreadState state;
  LoopTurns loops;
  /// What has been done since the last place; their places are not set.
  llvm::SmallVector<Edge, 1> edges;
  Answers answers;
  llvm::SmallVector<NameId, 4> made;
  /// Of the call that is not entered.
  CallValues call;
  /// The frame in which that call runs a function of the user's.
  FrameId task;
  /// The node is an atomic access that is not sequentially consistent.
  bool isWeak = false;
  bool readsVolatile = false, readsShared = false, hasReadVariable = false;
};

/// The numbers of a flag that lets a call happen once.
enum OnceState : uint8_t { OnceToCome, OnceUnderWay, OnceDone };

constexpr llvm::StringLiteral ThrowsUnseen =
    "a bad path exists only if unseen code throws or jumps";
constexpr llvm::StringLiteral NotFollowed =
    "a bad path depends on a value that is not followed";

class Thread {
public:
  Thread(Surroundings &around, Transfer &at);

  const Activation &frame() const {
    return static_cast<const Activation &>(*at.frame);
  }
  Situation situation() const {
    return {frame().id, at.node, at.flow, tuple, state};
  }
  const Call &call() const { return *at.current().as<Call>(); }
  /// What describes that call; null if nothing does.
  const Function *callee() const;
  /// Whether that call says by its result if it has got what it is for.
  bool mayGiveUp() const;
  /// A part of one of its operations.
  TermId operand(ExprId part) { return at.valueOf(part, &progress.call); }
  bool isInLibrary(FrameId id) const {
    return program[names[id].function].inSystemHeader;
  }
  bool isInLibrary() const { return isInLibrary(frame().id); }
  TermId baseOf(TermId address) const { return terms.address(address).base; }
  bool isNull(TermId address) const { return isNearNull(terms, address); }
  bool isShared(TermId address) const;
  /// Whether all who write it mean the same thing, and others another.
  bool isDefinite(TermId identity) const;

  bool goesOn() const { return !at.isImpossible; }
  unsigned choose(unsigned count);
  /// Takes the side `holds` of a test. False if that is impossible.
  bool take(TermId condition, bool holds);
  /// Chooses a side, and says which.
  bool decide(TermId condition);
  /// The number, if it is known and not too large.
  std::optional<int32_t> countOf(TermId times);

  void emit(Action action, Span name = {});
  void change(TermId key, std::optional<int32_t> expected, int32_t value);
  /// The resource for a lock, named after its variable if it has one.
  ResourceId lockAt(TermId key);
  /// While one thread does something once, others wait at its flag. Only a
  /// deadlock can tell that from a test of the flag that never passes.
  void closeGate(TermId flag);
  void openGate(TermId flag);
  void renew(TermId identity);
  DoubtId doubtAbout(llvm::StringRef reason);
  /// No warning may rest on what follows.
  void doubt(llvm::StringRef reason);
  /// The same, where the thread may also wait for ever.
  void doubtWait(llvm::StringRef reason);
  /// Makes an edge of the doubt that the transfer function has raised, if any.
  void takeDoubt();
  /// Whether the path is possible, and no earlier answers have led along it.
  bool isNewPath() const;
  /// The thread takes no further step; it has ended if `to` is its task's end.
  void halt(PlaceId to = {});
  void giveUp(llvm::StringRef reason);

  TermId fresh(Name::Kind kind, ScalarType type, Loss loss = Loss::None,
               bool isAnonymous = false);
  TermId vague(ScalarType type) {
    return fresh(Name::Vague, type, Loss::Limit);
  }
  /// Of all values in memory and, if `withAddresses`, of their addresses.
  llvm::DenseSet<TermId> leavesHeld(bool withAddresses) const;
  /// Drops the storage whose base `isEnded` from the thread's view.
  void forgetStorage(llvm::function_ref<bool(TermId)> isEnded);
  /// The same, when it ends for all threads.
  void endStorage(llvm::function_ref<bool(TermId)> isEnded);
  /// Forgets what can no longer be asked for.
  void tidy();
  /// Also drops dead variables, so that paths can merge.
  void settle();
  void enter(FrameId id, llvm::ArrayRef<TermId> arguments);

  Surroundings &around;
  Transfer &at;
  Program &program;
  Terms &terms;
  Slice &slice;
  NameTable &names;
  Interference &interference;
  SystemBuilder &builder;
  Tuple &tuple;
  Progress &progress;
  ThreadState &state;

private:
  EdgeSite site() const;
  void noteGuess(TermId condition, bool holds);
  bool anyTerm(bool withAddresses, llvm::function_ref<bool(TermId)> test) const;
  bool holds(TermId leaf, bool withAddresses) const;
  void forgetLeaf(TermId leaf);
};

} // namespace pathverify::threads
