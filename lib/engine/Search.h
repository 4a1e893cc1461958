// Confirmation: a search for paths that really run, with the transfer function
// of the proof and no joins. It enters the callees that bear on what it
// follows, and applies the summaries of the others. It may leave paths out, so
// it proves nothing.
#pragma once

#include "transfer/Transfer.h"
#include <deque>
#include <map>

namespace pathverify {

using StepId = Id<struct StepTag>;

/// A finding on one path.
struct Witness {
  Finding finding;
  StepId last;
  /// Of the path or of the object.
  Doubt doubt = Doubt::None;
};

/// Watches a search, or holds it to one path.
class Guide {
public:
  virtual ~Guide() = default;

  /// Whether the path may go on to `next` in `frame`. `mark` is the guide's
  /// own, and travels with the path.
  virtual bool leads(const Tuple &tuple, const Frame &frame, NodeId next,
                     uint64_t &mark) = 0;
  /// The path ends, by an exit of the root or with the process.
  virtual void ends(const Tuple &tuple, uint64_t mark) = 0;
  /// It has run a node, and still has the objects that end there.
  virtual void passes(const Transfer & /*at*/) {}
  virtual void meets(const Finding & /*finding*/, uint64_t /*mark*/) {}
  /// A test or a constraint rules the path out at this node.
  virtual void drops(Site /*site*/, uint64_t /*mark*/) {}
  /// Whether it says how often the loop at `head` goes round.
  virtual bool choosesTurns(const Frame & /*frame*/, const LoopNest & /*loops*/,
                            NodeId /*head*/) const {
    return false;
  }
};

class Search {
public:
  static constexpr size_t MinWidth = 2;

  /// Each node lets `width` paths through for each state of what is followed.
  Search(Analysis &analysis, const Root &root, size_t width);

  /// `run.focus` says what to follow.
  void explore(size_t budget, Guide *guide = nullptr);

  /// Whether its path can also be run through the bodies of the callees whose
  /// summaries blur a result. No if that takes too many steps.
  bool bearsOut(const Witness &witness);

  Path pathTo(StepId last) const;
  /// The booleans that hold on the way to it.
  std::vector<TermId> conditionsOf(const Witness &witness);

  Run run;
  /// From any other node, nothing is known of the root's variables.
  NodeId start = Body::entry();
  /// What is known of the root's arguments.
  Facts premises;
  std::deque<Witness> witnesses;
  /// A wider search would follow more paths.
  bool isNarrow = false;
  bool ranOutOfBudget = false;

private:
  struct Turns {
    const Frame *frame;
    NodeId head;
    unsigned count = 0;
    std::shared_ptr<const Tuple> previous;
  };
  struct Walker {
    const Frame *frame;
    NodeId node;
    Tuple tuple;
    TermId followed;
    Doubt doubt = Doubt::None;
    StepId last;
    uint64_t mark = 0;
    /// Of the loops that constants drive; of the others and of recursions.
    llvm::SmallVector<Turns, 0> counted;
    unsigned turns = 0;
    /// On top of the followed stack, at the last turn.
    int64_t symbolsLeft = 0;
    /// For each call that was entered, the exception that was current then.
    SharedList<Exception> outerExceptions;
  };

  void begin();
  Walker takeNext();
  void advance(Walker walker);
  void land(const Walker &from, Transfer &&at, Step::Kind kind);
  void enter(Walker walker, Transfer &&at);
  void resume(Walker walker, Transfer &&at);
  void goOn(Walker walker, NodeId from, NodeId next);
  bool goRound(Walker &walker);
  bool usesUpStack(Walker &walker) const;
  bool isAdmitted(const Walker &walker);
  bool hasNothingAhead(const Walker &walker);
  void note(Transfer &at, Finding finding);
  StepId record(StepId previous, const Transfer &at, Step::Kind kind);

  size_t width;
  size_t allowance = 0;
  llvm::DenseSet<FunctionId> entered;
  Guide *guide = nullptr;
  /// While a path is run again: the only tests to pass in its functions.
  llvm::DenseMap<FunctionId, llvm::DenseSet<NodeId>> corridor;
  /// By rank: a path that a warning may rest on goes first, and then the one
  /// with fewer turns.
  std::map<std::pair<bool, unsigned>, std::deque<Walker>> queue;
  /// The one whose node is being run, and how.
  const Walker *current = nullptr;
  Step::Kind currentKind = Step::Executes;
  std::deque<std::pair<Step, StepId>> steps;
  std::map<std::tuple<const Frame *, NodeId, FunctionId>, Frame> frames;
  llvm::DenseMap<uint64_t, unsigned> arrivals;
};

} // namespace pathverify
