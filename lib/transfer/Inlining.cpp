#include "transfer/Inlining.h"

#include "transfer/Calls.h"
#include "transfer/Events.h"
#include "transfer/LibraryGuesses.h"
#include "transfer/Lifetimes.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

namespace pathverify {

/// For a call that has to do with objects; for any other, whose paths must also
/// end alike.
constexpr unsigned MaxForks = 24, MaxIdleForks = 3;
constexpr uint32_t MaxInlinedDepth = 64;
/// One call gets this part of the nodes that a pass may run in place.
constexpr size_t CallShare = 8;
/// Once the summary has served for a call with objects, they are mostly lost.
constexpr size_t MaxFailures = 4;
/// Few nodes may be much work, so that has a limit too, in budgets.
constexpr size_t MaxSparedBudgets = 2;

bool pointApart(Transfer &at, TermId first, TermId second) {
  Terms &terms = at.run->terms;
  const TermId one = terms.address(first).base;
  const TermId other = terms.address(second).base;
  const auto excludes = [&](TermId block, TermId base) {
    return terms[block].isPrivate() &&
           (terms[base].isPrivate() || terms.constantValue(base) == 0) &&
           (terms[block].kind == Term::Local ||
            !at.tuple.facts.allows(terms, terms.isZero(block), true));
  };
  return one != other && (excludes(one, other) || excludes(other, one));
}

namespace {

/// Follows all the paths of one call, or none.
class Inliner {
public:
  enum class Ending : uint8_t {
    Complete,
    TooLong,
    /// In a search, whose path has to show them.
    MeetsEvents,
  };

  Inliner(const Transfer &start, bool isIdle)
      : start(start), run(*start.run), isIdle(isIdle) {}

  Ending follow(const CallValues &values) {
    const llvm::SaveAndRestore inside(run.isInlining, true);
    const llvm::SaveAndRestore<decltype(run.report)> hold(
        run.report, [&](Transfer &at, Finding finding) {
          findings.emplace_back(at, std::move(finding));
        });
    const size_t budget = run.analysis.options.budget;
    const size_t limit =
        std::min(budget, run.inlinedNodes + (budget / CallShare));
    const size_t lastWork =
        run.work() + (MaxSparedBudgets * budget) - run.sparedWork;
    Transfer first = start;
    first.arguments = values;
    enter(std::move(first));
    while (!pending.empty() && ending == Ending::Complete) {
      execute(pending.pop_back_val());
      if (run.inlinedNodes > limit || run.work() > lastWork ||
          run.isPostponed || forks > (isIdle ? MaxIdleForks : MaxForks))
        return Ending::TooLong;
    }
    return ending == Ending::Complete && isIdle && !endAlike() ? Ending::TooLong
                                                               : ending;
  }

  void deliver(Transfer::Sink sink) {
    for (auto &[at, finding] : findings) {
      returnTo(at, *start.frame, start.node, start.choices.callee);
      if (at.isSearch()) {
        finding.site = {};
        finding.place = {};
      }
      at.report(std::move(finding));
    }
    for (Transfer &at : exits)
      resume(std::move(at), sink);
  }

private:
  struct Activation : Frame {
    /// As they were at the call.
    Exception exception;
    bool isCounting = false;
  };

  bool endAlike() const {
    const auto returns = [](const Transfer &at) { return !at.tuple.isAbrupt; };
    const auto first = llvm::find_if(exits, returns);
    return llvm::all_of(exits, [&](const Transfer &at) {
      return !returns(at) || (at.tuple.memory == first->tuple.memory &&
                              at.tuple.variables == first->tuple.variables);
    });
  }

  void enter(Transfer &&at) {
    if (at.frame->depth >= MaxInlinedDepth) {
      ending = Ending::TooLong;
      return;
    }
    frames.push_back(
        {frameOfCallee(at), at.tuple.exception, at.tuple.isCounting});
    at.frame = &frames.back();
    at.node = Body::entry();
    at.bindParameters(at.arguments.arguments);
    pending.push_back(std::move(at));
  }

  static void returnTo(Transfer &at, const Frame &frame, NodeId call,
                       FunctionId callee) {
    at.frame = &frame;
    at.node = call;
    at.flow = Transfer::Flow::GoesOn;
    at.choices.callee = callee;
    at.choices.endsAbruptly = at.tuple.isAbrupt;
  }

  void resume(Transfer &&at, Transfer::Sink sink) {
    const auto &callee = static_cast<const Activation &>(*at.frame);
    CallValues values = takeResult(at);
    if (!at.tuple.isAbrupt)
      at.tuple.exception = callee.exception;
    at.tuple.isCounting = callee.isCounting;
    returnTo(at, *callee.caller, callee.call, callee.function);
    const Call &call = *at.current().as<Call>();
    resumeCall(std::move(at), call, std::move(values), sink);
  }

  /// Returns the number of paths that go on without an exception.
  unsigned runNode(Transfer &&at) {
    ++run.inlinedNodes;
    at.flow = Transfer::Flow::GoesOn;
    at.choices.outcomes.clear();
    unsigned ways = 0;
    std::move(at).execute([&](Transfer &&next) {
      ways += next.flow == Transfer::Flow::Unwinds ? 0 : 1;
      landed.push_back(std::move(next));
    });
    return ways;
  }

  void countForks(unsigned ways) { forks += ways > 1 ? ways - 1 : 0; }

  void execute(Transfer &&at) {
    countForks(runNode(std::move(at)));
    while (!landed.empty())
      land(landed.pop_back_val());
  }

  void land(Transfer &&at) {
    if (at.isSearch() && !at.choices.outcomes.empty())
      ending = Ending::MeetsEvents;
    else if (at.flow == Transfer::Flow::Enters)
      enter(std::move(at));
    else if (at.flow != Transfer::Flow::Leaves)
      goOn(std::move(at));
    else if (at.frame == &frames.front())
      exits.push_back(std::move(at));
    else
      resume(std::move(at),
             [&](Transfer &&next) { landed.push_back(std::move(next)); });
  }

  /// The tests of a branch are run at once, to see whether the path forks.
  void goOn(Transfer &&at) {
    const llvm::ArrayRef<NodeId> successors = at.successors();
    const Body &body = run.program.body(at.frame->function);
    unsigned ways = 0;
    const auto take = [&](Transfer next, NodeId successor) {
      next.node = successor;
      if (successors.size() > 1 && body[successor].as<Assume>()) {
        ways += runNode(std::move(next));
      } else {
        ++ways;
        pending.push_back(std::move(next));
      }
    };
    if (successors.empty())
      return;
    for (const NodeId successor : successors.drop_back())
      take(at, successor);
    take(std::move(at), successors.back());
    countForks(ways);
  }

  const Transfer &start;
  Run &run;
  bool isIdle;
  Ending ending = Ending::Complete;
  unsigned forks = 0;
  std::deque<Activation> frames;
  /// About to run their nodes; have run them; have left the callee.
  llvm::SmallVector<Transfer, 0> pending, landed, exits;
  /// They count only if all paths are followed.
  std::vector<std::pair<Transfer, Finding>> findings;
};

} // namespace

/// What `acquire` and a coroutine do depends on whose summary is being made.
static bool needsOwnSummary(const Function &callee, const Summary &summary) {
  return summary.notes.has(Notes::Suspends) ||
         (!callee.inSystemHeader &&
          (summary.isGivenUp || summary.notes.has(Notes::Acquires)));
}

/// Whether the callee may find values that its summary could not count on.
static bool mayKnowMore(Transfer &at, const CallValues &values,
                        const Summary &summary) {
  const Terms &terms = at.run->terms;
  return (summary.notes.has(Notes::LosesInLibrary) &&
          !at.run->program[at.choices.callee].inSystemHeader) ||
         llvm::any_of(values.arguments, [&](TermId value) {
           return terms[terms.address(value).base].isPrivate();
         });
}

/// Leaves it to the search, or to the `Inliner` under way, to enter the callee.
static bool handOver(Transfer &at, const CallValues &values,
                     Transfer::Sink sink) {
  at.flow = Transfer::Flow::Enters;
  at.arguments = values;
  sink(std::move(at));
  return true;
}

bool callInPlace(Transfer &at, const CallValues &values, const SummaryKey &key,
                 Transfer::Sink sink) {
  Run &run = *at.run;
  const Function &callee = run.program[key.function];
  const size_t budget = run.analysis.options.budget;
  if (!callee.bindings.empty() || callee.isPhase || run.inlinedNodes > budget ||
      run.sparedWork > MaxSparedBudgets * budget)
    return false;
  // The summary of a library's inner function is no better than the outer's.
  if (run.isInlining && callee.inSystemHeader &&
      run.program[at.frame->function].inSystemHeader)
    return handOver(at, values, sink);
  const Summary *summary = run.analysis.summaries.find(run, key);
  if (!summary || needsOwnSummary(callee, *summary))
    return false;
  const auto isObject = [&](TermId name) { return at.tuple.find(name); };
  const bool passes = passesObject(at, values, isObject);
  if (!passes && !run.isInlining && !mayKnowMore(at, values, *summary))
    return false;
  const bool isIdle = !key.property && !passes;
  const size_t work = run.work();
  Inliner inliner(at, isIdle);
  const Inliner::Ending ending = inliner.follow(values);
  run.sparedWork += run.work() - work;
  if (ending == Inliner::Ending::TooLong && !isIdle)
    run.inlinedNodes += budget / MaxFailures;
  if (ending == Inliner::Ending::MeetsEvents)
    return handOver(at, values, sink);
  if (ending == Inliner::Ending::Complete)
    inliner.deliver(sink);
  return ending == Inliner::Ending::Complete;
}

} // namespace pathverify
