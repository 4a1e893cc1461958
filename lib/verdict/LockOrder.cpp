#include "verdict/LockOrder.h"

#include "verdict/Assumptions.h"
#include "verdict/Deadlocks.h"
#include "verdict/Explain.h"
#include "verdict/Judge.h"
#include "verdict/LockGraph.h"
#include "verdict/NestingPaths.h"
#include "verdict/Rulings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/TimeProfiler.h"
#include <fmt/format.h>
#include <set>

namespace pathverify {

namespace {

using Cycle = LockCycles::Cycle;
using Starters = llvm::SmallSetVector<FunctionId, 2>;

class OrderJudge {
public:
  explicit OrderJudge(Analysis &analysis)
      : analysis(analysis), program(analysis.program), graph(analysis),
        violations(graph.edges.size()) {
    followThreads();
    for (size_t edge = 0; edge < graph.edges.size(); ++edge)
      if (graph.edges[edge].analysis && violations[edge].empty())
        accuse(edge);
  }

  std::optional<Result> judge(const Root &root) {
    const auto followed = deadlocks.find(root.function);
    std::optional<Result> result = followed == deadlocks.end()
                                       ? std::nullopt
                                       : std::optional(followed->second);
    if (!analysis.options.reportsProofs &&
        llvm::all_of(violations, std::mem_fn(&std::vector<Violation>::empty)))
      return result;
    const auto [summary, source] = graph.summaryOf(root);
    if (!summary)
      return result;
    if (!result)
      result = {.verdict = Verdict::Verified,
                .assumptions =
                    describeAssumptions(*source, root, summary->notes)};
    result->assumptions.emplace_back(
        "locks of different variables and fields are different");
    result->assumptions.emplace_back(
        "only the functions in sight nest these locks, and one that they call "
        "has no other callers");
    if (root.kind == Root::Callable)
      result->assumptions.emplace_back(CallersHoldNoLock);
    result->assumptions.emplace_back(
        "each thread releases its locks, which their own properties check");
    result->assumptions.emplace_back(
        "no other process takes part, and no try is repeated for ever");
    if (!analysis.calls.reach(root.function).startsThread)
      result->assumptions.emplace_back("a function that starts no thread waits "
                                       "for ever for nothing but a lock");
    if (const Finding *gap =
            summary->isGivenUp || summary->notes.has(Notes::SkipsCode)
                ? summary->gap()
                : nullptr)
      leaveOpen(*result, gap->text);
    const bool isContext = !root.isUnused && graph.isContext(root);
    for (const auto [index, edge] : llvm::enumerate(graph.edges))
      if (llvm::any_of(summary->locking.nestings, [&](const Nesting &nesting) {
            return isPartOf(nesting, root, isContext, edge) &&
                   !(isDecided(root.function) && hasOwnLocks(nesting));
          }))
        addEdge(*result, index);
    if (root.isUnused)
      leaveOpen(*result, "the file does not use it, so its locks are not "
                         "ordered with the others");
    return result;
  }

  void draw(Picture &picture) {
    picture.caption = {
        analysis.property.name +
        ": an arrow leads to a lock that is taken while the other is held"};
    std::map<std::pair<uint32_t, std::string>, unsigned> nodes;
    const auto nodeOf = [&](const LockName &lock) -> unsigned {
      const Picture::Lines text{
          llvm::StringRef(describeLock(program, lock)).trim('\'').str()};
      const auto [entry, isNew] = nodes.try_emplace(
          {lock.declared.inner.index, text.front()}, picture.nodes.size());
      if (isNew)
        picture.nodes.push_back({text});
      return entry->second;
    };
    for (const auto [edge, found] : llvm::zip(graph.edges, violations)) {
      const Nesting &nesting = edge.nesting;
      if (!nesting.taken.waits || !nesting.held.isKnown() ||
          !nesting.taken.lock.isKnown())
        continue;
      const unsigned from = nodeOf(nesting.held);
      const unsigned to = nodeOf(nesting.taken.lock);
      auto arrow = llvm::find_if(picture.edges, [&](const Picture::Edge &each) {
        return each.from == from && each.to == to;
      });
      if (arrow == picture.edges.end())
        arrow = picture.edges.insert(
            arrow,
            {from,
             to,
             {nesting.origin ? program[nesting.origin].name : "declared"}});
      if (!found.empty())
        arrow->mark = Picture::Mark::Failing;
    }
  }

private:
  bool mayHaveCycle() const {
    return llvm::any_of(llvm::seq(graph.edges.size()), [&](size_t edge) {
      return staysInClass(graph.edges[edge].nesting) ||
             !graph.edges[edge].nesting.held.isKnown() ||
             !graph.cycleThrough(edge, true, [](size_t) { return true; })
                  .empty();
    });
  }

  void followThreads() {
    std::optional<bool> locksMatter;
    for (const Root &root : program.roots) {
      if (root.isUnused || !analysis.calls.reach(root.function).startsThread ||
          !graph.isContext(root))
        continue;
      if (!locksMatter)
        locksMatter = mayHaveCycle();
      if (std::optional<Result> result =
              judgeDeadlocks(analysis, root, *locksMatter))
        deadlocks[root.function] = std::move(*result);
      starters[root.function].insert(root.function);
      for (const FunctionId routine :
           analysis.calls.eventfulMentions(root.function))
        starters[routine].insert(root.function);
    }
  }

  bool isDecided(FunctionId starter) const {
    const auto found = deadlocks.find(starter);
    return found != deadlocks.end() &&
           found->second.verdict != Verdict::Inconclusive;
  }

  /// The roots in whose threads all of the cycle lies, if their interleavings
  /// have been searched.
  Starters followersOf(const Cycle &cycle) const {
    std::optional<Starters> common;
    for (const size_t edge : cycle) {
      if (graph.edges[edge].contexts.empty())
        return {};
      for (const FunctionId context : graph.edges[edge].contexts) {
        const Starters own = starters.lookup(context);
        if (!llvm::all_of(own,
                          [&](FunctionId each) { return isDecided(each); }))
          return {};
        if (!common)
          common = own;
        common->remove_if([&](FunctionId each) { return !own.contains(each); });
      }
    }
    return common.value_or(Starters());
  }

  /// Whether one thread has all its edges, and no second can run the same code.
  bool isInOneThread(const Cycle &cycle) const {
    const auto &contexts = graph.edges[cycle.front()].contexts;
    return contexts.size() == 1 &&
           llvm::all_of(cycle,
                        [&](size_t edge) {
                          return graph.edges[edge].contexts == contexts;
                        }) &&
           llvm::any_of(program.roots, [&](const Root &root) {
             return root.function == contexts.front() &&
                    root.kind != Root::Callable;
           });
  }

  /// A cycle that the roots' own threads do not settle, if there is one.
  Cycle cycleThrough(size_t edge, bool sure) {
    const auto isUsable = [&](size_t other) {
      return !sure || !paths.contains(other) || paths[other];
    };
    const auto isSettled = [&](const Cycle &cycle) {
      return isInOneThread(cycle) || !followersOf(cycle).empty();
    };
    Cycle cycle = graph.cycleThrough(edge, sure, isUsable);
    if (cycle.empty() || !isSettled(cycle))
      return cycle;
    for (const FunctionId starter : sure ? followersOf(cycle) : Starters())
      llvm::append_range(violations[edge], deadlocks[starter].violations);
    // Another root may close a cycle too.
    for (size_t other = 0; other < graph.edges.size(); ++other)
      if (isUsable(other) && !isSettled({edge, other}))
        if (cycle = graph.cycleThrough(other, sure, isUsable);
            llvm::is_contained(cycle, edge) || (!sure && !cycle.empty()))
          return cycle;
    return {};
  }

  bool hasPath(size_t edge) {
    if (!graph.edges[edge].analysis)
      return true;
    const auto [entry, isNew] = paths.try_emplace(edge);
    if (isNew)
      entry->second = finder.find(graph.edges[edge]);
    return entry->second.has_value();
  }

  /// No one place is to blame for a long cycle, so it is told only once.
  std::set<CellId> locksOf(const Cycle &cycle) const {
    std::set<CellId> locks;
    for (const size_t edge : cycle)
      locks.insert(graph.edges[edge].nesting.held.declared.inner);
    return locks;
  }

  void accuse(size_t edge) {
    // Each turn rules out an edge, or ends.
    for (Cycle cycle;
         !(cycle = cycleThrough(edge, true)).empty() && hasPath(edge);) {
      if (!llvm::all_of(cycle, [&](size_t each) { return hasPath(each); }))
        continue;
      std::ranges::rotate(cycle, llvm::find(cycle, edge));
      // Several callers may lead to one place, and several places to one cycle.
      const auto [told, isNew] = warnings.try_emplace(locksOf(cycle));
      if (isNew || cycle.size() <= 2)
        told->second = explain(cycle);
      const Violation &violation = told->second;
      for (const size_t each : cycle)
        if (violations[each].empty())
          violations[each].push_back(violation);
      return;
    }
  }

  Violation explain(const Cycle &cycle) {
    const NestingPath &first = *paths[cycle.front()];
    Violation violation = first.violation;
    const bool isDeclared = cycle.size() > 1 && !graph.edges[cycle[1]].analysis;
    violation.message = fmt::format(
        "{} is locked while {} is held, {}", first.taken, first.held,
        cycle.size() == 1 ? "and another call may pass them the other way round"
        : isDeclared      ? "against their declared order"
        : cycle.size() == 2 ? "and elsewhere the other way round"
                            : "which closes a cycle of " +
                                  std::to_string(cycle.size()) + " locks");
    for (const size_t edge : llvm::drop_begin(cycle)) {
      const OrderEdge &other = graph.edges[edge];
      if (!other.analysis) {
        violation.trace.push_back(
            {.position = program.source().position(other.declaration),
             .note =
                 fmt::format("{} is declared to come before {}",
                             describeLock(program, other.nesting.held),
                             describeLock(program, other.nesting.taken.lock)),
             .isAside = true});
        continue;
      }
      for (TraceStep step : paths[edge]->violation.trace) {
        step.thread =
            "another thread (" + program[other.nesting.origin].name + ")";
        violation.trace.push_back(std::move(step));
      }
    }
    const std::string own =
        program[graph.edges[cycle.front()].nesting.origin].name;
    if (llvm::any_of(violation.trace, [](const TraceStep &step) {
          return !step.thread.empty();
        })) {
      violation.thread = own;
      for (TraceStep &step : violation.trace)
        if (step.thread.empty() && !step.isAside)
          step.thread = own;
    }
    return violation;
  }

  /// A root that is called in sight has the edges that its callers make of it.
  static bool isPartOf(const Nesting &nesting, const Root &root, bool isContext,
                       const OrderEdge &edge) {
    return edge.contexts.contains(root.function) ||
           (!isContext && edge.nesting.origin == nesting.origin &&
            edge.nesting.held.declared == nesting.held.declared &&
            edge.nesting.taken.lock.declared == nesting.taken.lock.declared);
  }

  /// Then only the threads that the root starts can have them.
  bool hasOwnLocks(const Nesting &nesting) const {
    return llvm::all_of(
        std::array{nesting.held.variable, nesting.taken.lock.variable},
        [&](CellId variable) {
          return variable && program[variable].kind == Cell::Local;
        });
  }

  static void leaveOpen(Result &result, std::string reason) {
    if (result.verdict != Verdict::Verified)
      return;
    result.verdict = Verdict::Inconclusive;
    result.reason = std::move(reason);
  }

  void addEdge(Result &result, size_t edge) {
    for (const Violation &violation : violations[edge])
      addViolation(result, violation);
    if (result.verdict != Verdict::Verified)
      return;
    const auto [entry, isNew] = isOnCycle.try_emplace(edge);
    if (isNew)
      entry->second = !cycleThrough(edge, false).empty();
    const Nesting &nesting = graph.edges[edge].nesting;
    if (entry->second)
      leaveOpen(result,
                fmt::format("{} may be locked while {} is held, and a cycle "
                            "through them can be neither shown nor ruled out",
                            describeLock(program, nesting.taken.lock),
                            describeLock(program, nesting.held)));
  }

  Analysis &analysis;
  Program &program;
  LockGraph graph;
  NestingPaths finder;
  /// By edge.
  std::vector<std::vector<Violation>> violations;
  std::map<size_t, std::optional<NestingPath>> paths;
  std::map<std::set<CellId>, Violation> warnings;
  std::map<size_t, bool> isOnCycle;
  /// For the roots that start threads.
  std::map<FunctionId, Result> deadlocks;
  /// For each of those, and for the routines of their threads.
  llvm::DenseMap<FunctionId, Starters> starters;
};

} // namespace

Results verifyLockOrder(Analysis &analysis, const llvm::BitVector &wanted) {
  const llvm::TimeTraceScope scope("pathverify order");
  OrderJudge judge(analysis);
  Results results;
  for (const size_t index : wanted.set_bits()) {
    const Root &root = analysis.program.roots[index];
    std::optional<Result> result = judge.judge(root);
    if (result)
      results[{index, analysis.propertyId}] =
          named(analysis, root, std::move(*result));
  }
  return results;
}

void drawLockOrder(Analysis &analysis, Picture &picture) {
  OrderJudge(analysis).draw(picture);
}

} // namespace pathverify
