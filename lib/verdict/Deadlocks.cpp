#include "verdict/Deadlocks.h"

#include "threads/Deadlock.h"
#include "verdict/Assumptions.h"
#include "verdict/Interleavings.h"
#include "verdict/Interrupts.h"
#include "verdict/Judge.h"
#include "verdict/ScheduleStory.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

/// The threads of a root are followed if all the user's code that it leads to
/// has at most one assignment or call of its own for so many steps of the
/// budget.
constexpr size_t StepsPerNode = 100;
/// Threads that are hard to unfold are mostly too hard to search.
constexpr size_t UnfoldingShare = 4;

static bool isSmall(Analysis &analysis, FunctionId root) {
  Program &program = analysis.program;
  size_t nodesLeft = analysis.options.budget / StepsPerNode;
  llvm::SetVector<FunctionId> reached;
  reached.insert(root);
  for (size_t next = 0; next < reached.size(); ++next) {
    const FunctionId function = reached[next];
    if (!program[function].hasBody || program[function].inSystemHeader)
      continue;
    const auto nodes = static_cast<size_t>(
        llvm::count_if(program.body(function).nodes, [&](const Node &node) {
          const auto *call = node.as<Call>();
          return call ? !call->callee ||
                            (program[call->callee].operations.empty() &&
                             !program[call->callee].inSystemHeader)
                      : node.as<Assign>() != nullptr;
        }));
    if (nodes > nodesLeft)
      return false;
    nodesLeft -= nodes;
    reached.set_union(program.outline(function).callees);
    reached.set_union(program.outline(function).mentions);
  }
  return true;
}

static Result judgeSystem(Analysis &analysis,
                          const threads::Unfolding &unfolding) {
  using threads::Deadlock;
  const Deadlock found =
      threads::findDeadlock(unfolding.system, analysis.options.budget);
  Result result;
  if (found.kind == Deadlock::Impossible)
    result.verdict = Verdict::Verified;
  else if (found.kind == Deadlock::Found)
    addViolation(result, explainDeadlock(analysis, unfolding, found));
  else if (found.kind == Deadlock::OutOfBudget)
    result.reason = ThreadsOutOfBudget;
  else
    result.reason = found.doubt ? unfolding.system.doubts[found.doubt.index]
                                : "a deadlock can be neither run nor ruled out";
  return result;
}

std::optional<Result> judgeDeadlocks(Analysis &analysis, const Root &root,
                                     bool mayHaveCycle) {
  if (!analysis.calls.reach(root.function).startsThread)
    return std::nullopt;
  const bool isFollowed = isSmall(analysis, root.function);
  const auto leadsTo = [&](std::initializer_list<Sync> wanted) {
    return leadsToOperation(
        analysis.program, root.function, [&](const Binding &each) {
          return llvm::is_contained(wanted, each.operation());
        });
  };
  if ((!isFollowed && !analysis.options.reportsProofs) ||
      !(leadsTo({Sync::Wait, Sync::AwaitZero, Sync::Meet, Sync::Rendezvous,
                 Sync::Promise, Sync::Once}) ||
        (leadsTo({Sync::Lock, Sync::LockShared}) &&
         (mayHaveCycle || leadsTo({Sync::Join, Sync::Await})))))
    return std::nullopt;
  if (!isFollowed)
    return Result{
        .reason = "its threads are too large to be searched for a deadlock"};
  const llvm::TimeTraceScope scope("pathverify deadlock",
                                   analysis.program[root.function].name);
  Result result = judgeUnfolded(
      analysis, root, budgetOfThreads(analysis, root) / UnfoldingShare,
      [&](const threads::Unfolding &unfolding) {
        return judgeSystem(analysis, unfolding);
      });
  if (result.verdict == Verdict::Verified &&
      endsThreadLocal(analysis, root.function))
    result = {.reason = EndsThreadLocal};
  result.assumptions =
      describeAssumptions(analysis, root, {}, /*followsThreads=*/true);
  result.assumptions.emplace_back("a wait on a condition variable, or for a "
                                  "variable to change, comes to an end");
  return result;
}

} // namespace pathverify
