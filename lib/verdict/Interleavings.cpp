#include "verdict/Interleavings.h"

#include "threads/Answer.h"
#include "unfold/Slice.h"
#include "verdict/Assumptions.h"
#include "verdict/Contracts.h"
#include "verdict/Interrupts.h"
#include "verdict/ScheduleStory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TimeProfiler.h"
#include <fmt/format.h>

namespace pathverify {

using threads::Answer;
using threads::Fault;

/// Most pools and loops are small. A longer one is followed only if need be.
constexpr std::array<unsigned, 3> CountedTurns{9, 300, 4100};
/// States that pile up at one node are a sign that there is no end of them.
constexpr size_t TuplesPerStateAtNode = 100;
/// Following longer loops makes a graph at least this many times as large.
constexpr size_t RetryGrowth = 8;

threads::Question questionAbout(Analysis &analysis, const Root &root,
                                const threads::Unfolding &unfolding,
                                threads::ObjectId object) {
  const Protocol &property = analysis.property;
  const threads::SharedObject &subject = unfolding.subjects[object.index];
  threads::Question question{object,
                             analysis.automaton(subject.variant).acceptor};
  question.start = question.acceptor->start();
  question.judgesEnd = !subject.isFromOutside && !property.perThread &&
                       !(root.kind == Root::Main && property.unfinishedAtExit);
  for (const auto [index, protocol] :
       llvm::enumerate(analysis.rules.protocols)) {
    if (!protocol.isConstraint || protocol.hasObject())
      continue;
    Acceptor &acceptor = *protocol.acceptor;
    // With only some of its states tried, a constraint would drop real runs.
    if (root.kind != Root::Callable)
      question.environments.push_back(
          {ProtocolId(index), &acceptor, {acceptor.start()}});
    else if (acceptor.power() == Acceptor::Power::Finite)
      question.environments.push_back(
          {ProtocolId(index), &acceptor, acceptor.entryCandidates()});
  }
  return question;
}

namespace {

/// Judges every object of one unfolding.
class SystemJudge {
public:
  SystemJudge(Analysis &analysis, const Root &root,
              const threads::Unfolding &unfolding, size_t budget)
      : analysis(analysis), root(root), unfolding(unfolding),
        system(unfolding.system),
        effort{budget, analysis.options.variableConstraints} {}

  Result judge() {
    for (const auto [index, subject] : llvm::enumerate(unfolding.subjects))
      if (subject.events.any())
        judgeObject(threads::ObjectId(index), subject);
    for (const threads::Edge &edge : system.graph.edges)
      if (!hasAsked && edge.action.kind == threads::Action::Lost)
        leaveOpen(system.doubts[edge.doubt.index]);
    if (result.verdict == Verdict::Verified)
      result.contract = llvm::join(contracts, "; ");
    notes.set(Notes::AssumesSuccess, unfolding.assumesSuccess);
    notes.set(Notes::AssumesStablePath, analysis.property.hasObject());
    result.assumptions =
        describeAssumptions(analysis, root, notes, /*followsThreads=*/true);
    return std::move(result);
  }

private:
  void conclude(Verdict verdict, std::string reason) {
    if (verdict <= result.verdict)
      return;
    result.verdict = verdict;
    result.reason = std::move(reason);
  }
  void leaveOpen(std::string reason) {
    conclude(Verdict::Inconclusive, std::move(reason));
  }

  Answer ask(const threads::Question &question) {
    hasAsked = true;
    Answer answer = threads::answer(system, question, effort);
    notes.set(Notes::UsesConstraint, answer.usedEnvironment);
    return answer;
  }

  /// For an answer without a failing schedule. True if it is a proof.
  bool accept(const threads::Question &question, const Answer &answer) {
    using Wanted = Options::Method;
    const Wanted wanted = analysis.options.method;
    const bool isFinite = question.acceptor->power() == Acceptor::Power::Finite;
    const bool mayTest =
        wanted == Wanted::Test || (wanted == Wanted::Auto && !isFinite);
    if (answer.kind == Answer::Doubtful) {
      leaveOpen(answer.doubt ? system.doubts[answer.doubt.index]
                             : "a bad interleaving can be neither run nor "
                               "ruled out");
    } else if (wanted == Wanted::Paths && answer.hasLoop) {
      leaveOpen("an event lies in a loop, so there is no end of paths");
    } else if (answer.usedEnvironment && answer.exits.empty() &&
               !answer.hasLoop) {
      leaveOpen("the constraints leave no run at all");
    } else if (mayTest && answer.tuples > 0 &&
               (wanted == Wanted::Test || answer.kind == Answer::Unbounded)) {
      result.method = Method::PathTesting;
      conclude(Verdict::Tested,
               fmt::format("the interleavings through {} states passed",
                           answer.tuples));
    } else if (answer.kind == Answer::Unbounded) {
      leaveOpen(ThreadsOutOfBudget.str());
    } else {
      return true;
    }
    return false;
  }

  void noteMethod(const threads::Question &question, const Answer &answer) {
    using Wanted = Options::Method;
    const Wanted wanted = analysis.options.method;
    if (wanted == Wanted::Test)
      result.method = Method::PathTesting;
    else if (wanted == Wanted::Paths ||
             (wanted == Wanted::Auto && !answer.hasLoop &&
              question.acceptor->power() != Acceptor::Power::Finite))
      result.method = std::max(result.method, Method::FinitePaths);
  }

  void convict(const threads::Question &question,
               const threads::SharedObject &subject, const Answer &answer) {
    const Fault &fault = answer.schedule.fault;
    if (subject.isHandedOn && question.acceptor->acceptance(
                                  fault.configuration) != Acceptance::Accepts)
      return leaveOpen(nameOf(analysis, subject) +
                       " is handed to code that may finish its protocol");
    addViolation(result, explainSchedule(analysis, unfolding, question,
                                         answer.schedule));
  }

  void judgeObject(threads::ObjectId object,
                   const threads::SharedObject &subject) {
    threads::Question question =
        questionAbout(analysis, root, unfolding, object);
    if (subject.isFromOutside)
      return judgeContract(question, subject);
    const Answer answer = ask(question);
    noteMethod(question, answer);
    if (answer.kind == Answer::Fails)
      convict(question, subject, answer);
    else
      accept(question, answer);
  }

  bool failsFrom(const threads::Question &question, Configuration state,
                 const threads::Schedule &schedule) const {
    for (const threads::Turn &turn : schedule.turns) {
      const threads::Action &action = system.graph[turn.edge].action;
      if (action.kind != threads::Action::Event ||
          action.object != question.object)
        continue;
      const Transition move = question.acceptor->step(state, action.event);
      if (move.kind != Transition::Moves)
        return move.kind == Transition::Violates;
      state = move.next;
    }
    return false;
  }

  bool repeatsEvent(const threads::Question &question,
                    const threads::Schedule &schedule) const {
    llvm::SmallDenseSet<uint32_t> taken;
    return llvm::any_of(schedule.turns, [&](const threads::Turn &turn) {
      const threads::Action &action = system.graph[turn.edge].action;
      return action.kind == threads::Action::Event &&
             action.object == question.object &&
             !taken.insert(turn.edge.index).second;
    });
  }

  void offerContract(const threads::Question &question,
                     const threads::SharedObject &subject,
                     const Answer &answer) {
    const std::string name = nameOf(analysis, subject);
    const bool changes = llvm::any_of(answer.exits, [&](Configuration exit) {
      return exit != question.start;
    });
    if (root.kind == Root::Callable && answer.outlivesRoot)
      leaveOpen("a thread may still use " + name + " after the return");
    else if (answer.exits.size() > 1 || (changes && analysis.property.neutral))
      leaveOpen("its threads leave " + name + " in another state");
    contracts.push_back(describeContract(name, *question.acceptor,
                                         question.start, true,
                                         answer.exits.getArrayRef()));
  }

  /// The object is tried in every state that a caller may leave it in.
  void judgeContract(threads::Question question,
                     const threads::SharedObject &subject) {
    Acceptor &acceptor = *question.acceptor;
    notes.set(Notes::AssumesDistinct, analysis.property.hasObject());
    if (const Configuration rest = restingState(acceptor, subject.events)) {
      contracts.push_back(describeContract(nameOf(analysis, subject), acceptor,
                                           rest, true, {}));
      return;
    }
    const std::vector<Configuration> states = acceptor.entryCandidates();
    std::vector<std::pair<Configuration, Answer>> failures;
    std::optional<Answer> undecided;
    for (const Configuration state : states) {
      question.start = state;
      Answer answer = ask(question);
      noteMethod(question, answer);
      // A state must not pass for a contract only because it rules out runs.
      if (answer.kind == Answer::Holds &&
          (answer.exits.empty() && !answer.hasLoop))
        continue;
      if (answer.kind == Answer::Holds) {
        if (accept(question, answer))
          offerContract(question, subject, answer);
        return;
      }
      if (answer.kind == Answer::Fails)
        failures.emplace_back(state, std::move(answer));
      else if (!undecided)
        undecided = std::move(answer);
    }
    const bool areAllTried = acceptor.power() == Acceptor::Power::Finite;
    // A loop may find another handle there in each turn.
    const bool mayBeReplaced =
        analysis.hasHandles && llvm::any_of(failures, [&](const auto &failure) {
          return repeatsEvent(question, failure.second.schedule);
        });
    for (const auto &[state, failure] : failures) {
      const bool failsAnyway = llvm::all_of(states, [&](Configuration other) {
        return failsFrom(question, other, failure.schedule);
      });
      question.start = state;
      if (areAllTried && !mayBeReplaced &&
          (failsAnyway ||
           (failures.size() == states.size() && !unfolding.testsInputs)))
        return convict(question, subject, failure);
    }
    if (undecided)
      accept(question, *undecided);
    else
      leaveOpen("no one state of " + nameOf(analysis, subject) +
                " suits all its threads");
  }

  Analysis &analysis;
  const Root &root;
  const threads::Unfolding &unfolding;
  const threads::TaskSystem &system;
  threads::Effort effort;
  Result result{.verdict = Verdict::Verified};
  std::vector<std::string> contracts;
  Notes notes;
  bool hasAsked = false;
};

} // namespace

Result
judgeUnfolded(Analysis &analysis, const Root &root, size_t budget,
              llvm::function_ref<Result(const threads::Unfolding &)> judge) {
  const llvm::TimeTraceScope scope("pathverify threads");
  threads::Slice slice(analysis, root.function, /*mayLeaveOut=*/true);
  if (!analysis.property.perThread)
    slice.interrupts = interruptsOf(analysis, root);
  for (const FunctionId handler : llvm::make_first_range(slice.interrupts))
    slice.add(handler);
  Result result{.reason = ThreadsOutOfBudget.str()};
  threads::UnfoldingLimits limits{.stepsLeft = budget};
  for (const unsigned turns : CountedTurns) {
    limits.countedTurns = turns;
    limits.statesPerNode =
        (budget / TuplesPerStateAtNode) + (size_t{4} * turns);
    const threads::Unfolding unfolding = unfold(slice, root, limits);
    if (unfolding.ranOutOfBudget)
      break;
    result = judge(unfolding);
    const bool wasCheap =
        unfolding.system.graph.places.size() * RetryGrowth < limits.stepsLeft;
    if (result.verdict != Verdict::Inconclusive || !unfolding.cutsCountedLoop ||
        !wasCheap)
      break;
  }
  return result;
}

size_t budgetOfThreads(Analysis &analysis, const Root &root) {
  constexpr size_t NodesPerBudget = 1000;
  return analysis.options.budget *
         (1 +
          analysis.program.body(root.function).nodes.size() / NodesPerBudget);
}

Result judgeInterleavings(Analysis &analysis, const Root &root, size_t budget) {
  return judgeUnfolded(
      analysis, root, budget, [&](const threads::Unfolding &unfolding) {
        return SystemJudge(analysis, root, unfolding, budget).judge();
      });
}

} // namespace pathverify
