// Runs the next node of one thread. Where several things may happen it asks
// `choose`, and the step is run again until every answer has been tried.
#pragma once

#include "constraints/Evaluator.h"
#include "constraints/Solver.h"
#include "unfold/Choices.h"
#include "unfold/Loops.h"
#include "unfold/Sharing.h"
#include "unfold/Slice.h"
#include "unfold/SystemBuilder.h"

namespace pathverify::threads {

/// What all the steps of one unfolding have in common.
struct Surroundings {
  Surroundings(Slice &slice, const Root &root, UnfoldingLimits &limits)
      : slice(slice), root(root), limits(limits), solver(terms), names(terms),
        sharing(slice.program, terms, names) {}

  /// The number of `start` among the states that its thread begins in.
  int32_t addStart(const ThreadState &start);

  Slice &slice;
  Root root;
  UnfoldingLimits &limits;
  Terms terms;
  Solver solver;
  Names names;
  Sharing sharing;
  llvm::DenseMap<TermId, uint32_t> traits;
  /// The threads that each handle may stand for.
  llvm::DenseMap<NameId, llvm::SmallSetVector<FrameId, 1>> threads;
  llvm::DenseSet<FunctionId> entered;
  /// The rest is made anew in each round.
  unsigned queriesLeft = 0;
  SystemBuilder builder;
  llvm::MapVector<FrameId, std::vector<ThreadState>> starts;
  std::vector<std::pair<FrameId, int32_t>> newStarts;
};

/// The numbers of a flag that lets a call happen once.
enum OnceState : uint8_t { OnceToCome, OnceUnderWay, OnceDone };

class Step : Evaluator {
public:
  enum class Outcome : uint8_t {
    GoesOn,
    /// The answers do not fit together.
    Impossible,
    /// The thread takes no further step, and has not ended.
    Halts,
    Ends,
  };

  Step(Surroundings &around, ThreadState state, Loops loops, Choices &choices);
  void run();
  /// The state in which `frame` begins a thread.
  void enter(FrameId frame, llvm::ArrayRef<TermId> arguments);

  ThreadState state;
  Loops loops;
  /// What the step does; their places are not set.
  llvm::SmallVector<Edge, 2> edges;
  Outcome outcome = Outcome::GoesOn;

private:
  /// A call that rules describe, or that is not followed.
  struct Calling {
    const Call &call;
    FunctionId id;
    /// Null if that is not known.
    const Function *callee = nullptr;
    CallValues values;
    /// A function of the user's is under way now.
    bool hasEntered = false;
  };

  // Step.cpp
  bool goesOn() const { return outcome == Outcome::GoesOn; }
  void stop(Outcome how) { outcome = goesOn() ? how : outcome; }
  const Body &bodyOf(FrameId frame) const;
  const Node &current() const { return bodyOf(state.frame)[state.after]; }
  bool isInLibrary(FrameId frame) const;
  unsigned choose(unsigned count);
  void advance();
  void goRound(NodeId head);
  void branch(const Way &way);
  void execute(const Node &node);
  void catchOrPass(const Catch &handler);
  bool needsSolver(TermId condition) const;
  /// Takes one side, and says which.
  bool decide(TermId condition);
  void require(TermId condition, bool holds);
  void noteGuess(TermId condition, bool holds);
  Site site() const;
  void emit(Action action, Span name = {});
  DoubtId doubtAbout(llvm::StringRef reason);
  /// No warning may rest on what follows.
  void doubt(llvm::StringRef reason);
  void giveUp(llvm::StringRef reason);
  void settle();

  // StepMemory.cpp
  TermId localAddress(CellId variable) override;
  TermId globalAddress(CellId variable) override;
  TermId load(TermId address, CellId cell, ScalarType type) override;
  TermId unknown(ScalarType type) override { return fresh(Name::Value, type); }
  TermId unstable(const Expr &read) override;
  TermId somewhereIn(TermId pointer) override;
  void noteTraits(TermId object, uint32_t traits) override;
  TermId baseOf(TermId address) const { return terms->address(address).base; }
  bool isNull(TermId address) const;
  TermId vague(ScalarType type) { return fresh(Name::Vague, type); }
  TermId fresh(Name::Kind kind, ScalarType type, bool isAnonymous = false);
  void forgetLeaf(TermId leaf);
  TermId valueOf(ExprId expr);
  TermId recall(TermId address, CellId cell, ScalarType type);
  TermId unwritten(TermId address, ScalarType type);
  TermId firstValue(TermId address, ScalarType type);
  void assign(const Assign &assignment);
  void store(TermId address, TermId value, CellId cell, TermId replaces = {});
  void erase(const Access &access, bool losesValues);
  void fill(const Region &region);
  void overwrite(const Overwrite &action);
  void endStorage(llvm::function_ref<bool(TermId)> isEnded);

  // StepSharing.cpp
  bool isShared(TermId address) const;
  std::vector<TermId> reachableFrom(TermId value) const;
  void publish(TermId value);
  void announce(const Access &access, TermId replaces = {});
  void announceValues(const Access &access, TermId replaces);
  void announceValue(TermId address, SharedVariable &variable, TermId replaces);
  void announceAll();
  SharedValue ownValue(TermId address, ScalarType type);
  SharedValue describe(TermId value);
  SharedVariable &variableAt(const Slot &read);
  TermId readShared(const Slot &read);
  void change(TermId key, std::optional<int32_t> expected, int32_t value);
  bool isKnownOutside(TermId address) const;
  bool mayChangeUnseen(const Slot &read, const Interference &others);
  void noteOrder(TermId address);

  // StepCalls.cpp
  void call(const Call &call);
  FunctionId targetOf(const Call &call, CallValues &values);
  void callVisible(const Calling &calling);
  bool runHelper(FrameId frame, llvm::ArrayRef<TermId> arguments);
  void leave(const Exit &exit);
  void setResult(const Call &call, TermId value);
  bool isResultTested() const;
  bool isUnderHandler() const;

  // StepUnseen.cpp
  void callDescribed(Calling &calling);
  TermId resultOf(const Calling &calling);
  void release(TermId block);
  void escape(TermId value);
  void handOver(const Calling &calling);
  void writeOutputs(const Calling &calling);
  void skip(const Calling &calling);

  // StepEvents.cpp
  llvm::SmallVector<const Binding *, 2> bindingsOf(const Calling &calling);
  TermId operand(ExprId part, const Calling &calling);
  Span spellingOf(ExprId part, const Calling &calling) const;
  /// Whether the conditions of `binding` hold.
  bool happens(const Binding &binding, const Calling &calling);
  std::optional<int32_t> timesOf(const Binding &binding,
                                 const Calling &calling);
  void emitEvents(Calling &calling, llvm::ArrayRef<const Binding *> bindings);
  TermId create(const Binding &binding, Calling &calling);
  void emitEvent(const Binding &binding, const Calling &calling,
                 TermId identity);
  /// Whether all who write it mean the same thing, and others another.
  bool isDefinite(TermId identity) const;
  void renew(TermId identity);

  // StepSync.cpp
  void synchronise(Calling &calling, bool acquires);
  void operate(const Binding &operation, Calling &calling);
  TermId keyOf(const Binding &operation, const Calling &calling);
  void fail(const Binding &operation, TermId key);
  void lock(TermId key, Action::Kind kind, Span name);
  void unlock(TermId key, Span name);
  void sleep(TermId key, Span name);
  void setCount(const Binding &operation, TermId key,
                std::optional<int32_t> number);
  /// None if its count is not known.
  ResourceId counter(TermId key);
  bool mayBeSignalledUnseen(TermId key);
  void count(const Binding &binding, const Calling &calling, TermId key);
  void meet(TermId key, Span name);

  // StepThreads.cpp
  bool isRunnable(FunctionId task) const;
  void start(const Binding *operation, Calling &calling);
  void fork();
  void spawn(ThreadState child);
  TermId handleAddress(const Binding &operation, const Calling &calling);
  void setHandle(const Binding &operation, const Calling &calling,
                 TermId handle);
  void join(TermId handle, bool awaitsPromise);
  void once(const Binding &operation, Calling &calling, TermId flag);
  void endThread(bool endsProcess);

  Surroundings &around;
  Slice &slice;
  Names &names;
  Sharing &sharing;
  SystemBuilder &builder;
  Choices &choices;
  /// The names given out in this step.
  llvm::SmallVector<NameId, 4> made;
  /// What is being read is volatile or atomic, and in this memory order.
  bool isVolatile = false;
  bool isWeak = false;
  bool hasReadShared = false;
  /// A function of a system header is being run in one go.
  bool isInHelper = false;
};

} // namespace pathverify::threads
