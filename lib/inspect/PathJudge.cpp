#include "inspect/PathJudge.h"

#include "engine/Route.h"
#include "engine/StatePropagation.h"
#include "inspect/Labels.h"
#include "verdict/Confirm.h"
#include "verdict/Contracts.h"
#include "verdict/Explain.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {
namespace {

/// One path of the refined graph stands for many of the whole one.
constexpr size_t PathWidth = 16;

/// Notes what stands in a path's way.
class WatchedRoute final : public Route {
public:
  using Route::Route;

  bool leads(const Tuple &tuple, const Frame &frame, NodeId next,
             uint64_t &mark) override {
    if (!Route::leads(tuple, frame, next, mark))
      return false;
    passed.insert({frame.function, next});
    return true;
  }

  void drops(Site site, uint64_t mark) override {
    if (mark >= furthest.first)
      furthest = {mark, site};
  }

  std::string describeObstacle(Run &run) const {
    Program &program = run.program;
    const Site last = furthest.second;
    std::set<std::string> variables;
    // What the solver rules out may be due to any test on the way.
    for (const Site site : passed)
      if (isComplete || site == last)
        addTested(program, program.body(site.function)[site.node], variables);
    std::vector<std::string> parts;
    if (run.droppedBy)
      parts.push_back("the constraint '" +
                      run.analysis.rules[run.droppedBy].name + "'");
    else if (variables.empty() && last.function)
      if (const Node &node = program.body(last.function)[last.node];
          node.as<Assume>() && node.span != Span())
        variables.insert(program.source().text(node.span));
    if (!variables.empty())
      parts.push_back(describeConstraints(variables));
    return parts.empty() ? "the way in which its calls end"
                         : llvm::join(parts, " and ");
  }

private:
  std::set<Site> passed;
  std::pair<uint64_t, Site> furthest;
};

/// Whether the violation's path leaves its object there, and in that state.
bool endsLike(const Violation &violation, const Position &place,
              llvm::StringRef state) {
  const auto last =
      llvm::find_if(llvm::reverse(violation.trace),
                    [](const TraceStep &step) { return !step.event.empty(); });
  return last != violation.trace.rend() && violation.position == place &&
         last->state == state;
}

/// For a path that is right by itself: its contract, unless the root's other
/// paths make that an accident.
PathVerdict judgeContract(Search &search, const Root &root,
                          llvm::ArrayRef<Violation> violations) {
  Run &run = search.run;
  llvm::MapVector<TermId, std::vector<const Finding *>> byObject;
  for (const Witness &witness : search.witnesses)
    if (witness.finding.object)
      byObject[witness.finding.object].push_back(&witness.finding);
  std::vector<std::string> contracts;
  for (const auto &[object, findings] : byObject) {
    const Automaton &automaton = run.analysis.automaton(findings[0]->variant);
    const Opinion opinion =
        judgeObject({run.analysis, run.terms, root, false, automaton, findings,
                     [](llvm::ArrayRef<const Finding *>) { return true; },
                     [](const Finding &) { return false; },
                     [](const Finding &) { return size_t{1}; }});
    if (!opinion.entry || !run.isGiven(object))
      continue;
    llvm::SmallSetVector<Configuration, 2> exits;
    for (const Instanced &outcome : opinion.outcomes) {
      exits.insert(outcome.state);
      for (const Violation &violation : violations)
        if (endsLike(violation,
                     run.program.source().position(outcome.finding->place),
                     automaton.acceptor->describe(outcome.state)))
          return {PathVerdict::Rejected, violation.message};
    }
    contracts.push_back(describeContract(
        nameOf(run.analysis, run.terms, object, run.spellings.lookup(object)),
        *automaton.acceptor, opinion.entry, opinion.isNeeded,
        exits.getArrayRef()));
  }
  llvm::erase(contracts, "");
  return {PathVerdict::Accepted, llvm::join(contracts, "; ")};
}

} // namespace

PathVerdict judgePath(Analysis &analysis, const Root &root,
                      const TaskGraph &task, llvm::ArrayRef<unsigned> path,
                      llvm::ArrayRef<Violation> violations) {
  std::vector<Vertex> stops;
  for (const unsigned node : path)
    llvm::append_range(stops, task.stopsOf(node));
  const auto judge = [&](bool usesConstraints) -> PathVerdict {
    Search search(analysis, root, PathWidth);
    search.run.focus = {Focus::All};
    search.run.usesConstraints = usesConstraints;
    WatchedRoute route(task.cfg(), task.nextStops(), stops);
    search.explore(budgetFor(analysis, root.function), &route);
    Confirmation found;
    judgeSearch(search, false, found);
    if (!found.violations.empty())
      return {PathVerdict::Rejected, found.violations.front().message};
    if (!found.doubt.empty())
      return {PathVerdict::Undecided, found.doubt};
    if (search.ranOutOfBudget || (search.isNarrow && !route.isComplete))
      return {PathVerdict::Undecided, "it stands for too many ways to run"};
    if (!route.isComplete || found.neededSolver)
      return {PathVerdict::Dropped, route.describeObstacle(search.run)};
    return judgeContract(search, root, violations);
  };
  // Whether a path can run matters only if it is not plainly right.
  const PathVerdict loose = judge(false);
  return !analysis.options.variableConstraints ||
                 (loose.kind == PathVerdict::Accepted && loose.detail.empty())
             ? loose
             : judge(true);
}

} // namespace pathverify
