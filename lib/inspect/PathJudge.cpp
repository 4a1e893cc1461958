#include "inspect/PathJudge.h"

#include "inspect/Guided.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>

namespace pathverify {
namespace {

/// Where a tuple is: on its way to which stop of the route, and at what vertex.
struct Place {
  uint32_t stop = 0;
  Vertex vertex = ExpandedCfg::Start;
};

/// How far one run came.
struct Progress {
  Place furthest;
  bool isComplete = false;
  bool metError = false;
  bool metLimit = false;
  std::set<std::string> variables, userConstraints;
};

class PathGuide final : public Guide {
public:
  PathGuide(Analysis &analysis, const TaskGraph &task,
            llvm::ArrayRef<unsigned> path)
      : analysis(analysis), task(task), cfg(task.cfg()) {
    for (const unsigned node : path)
      llvm::append_range(route, task.stopsOf(node));
    isPrefix = llvm::none_of(
        cfg.graph().successors(route[route.size() - 2]),
        [&](Vertex next) { return task.nextStop(next) == ExpandedCfg::End; });
  }

  bool leads(State &state, NodeId via, NodeId next) override {
    const std::optional<Vertex> first = cfg.find(*state.context, via);
    if (!first)
      return true;
    const Place place{stopAfter(state), cfg.beside(*first, next)};
    current.isComplete |= isPrefix && place.stop + 1 == route.size();
    if (task.nextStop(*first) != route[place.stop])
      return false;
    state.tuple.place = std::bit_cast<uint64_t>(place);
    if (place.stop >= current.furthest.stop)
      current.furthest = place;
    if (place.stop + 2 >= route.size() &&
        cfg.graph().hasEdge(place.vertex, ExpandedCfg::End))
      arriveAtEnd(state, place.vertex);
    return true;
  }

  void meets(const State & /*state*/, const Finding &finding) override {
    current.metError |= finding.isError();
    current.metLimit |= finding.kind == Finding::Limit;
  }

  void isDroppedBy(ProtocolId constraint) override {
    current.userConstraints.insert(analysis.rules[constraint].name);
  }

  void begins() override { current = {}; }

  void ends(const Run &run) override {
    if (analysis.alphabet.constraints().optimistic)
      return;
    current.variables = constrainedVariables(analysis);
    current.metLimit |= run.ranOutOfBudget;
    // A run for one object stops when that is gone.
    current.isComplete |=
        run.subject && !testAtFurthest(current) && !run.usedUserConstraint;
    runs[run.subject] = std::move(current);
  }

  bool metError() const {
    return llvm::any_of(runs,
                        [](const auto &run) { return run.second.metError; });
  }

  /// What lets no tuple reach the end; empty if nothing.
  std::string obstacle(bool isProved) const {
    for (const Progress &run : llvm::make_second_range(runs))
      if (!run.isComplete && (isProved || !(run.metError || run.metLimit)))
        return describeObstacle(run);
    return {};
  }

  /// Whether the path leaves an object as, and where, the violation's does.
  bool endsLike(const Violation &violation) const {
    const auto last = llvm::find_if(
        llvm::reverse(violation.trace),
        [](const TraceStep &step) { return !step.event.empty(); });
    return last != violation.trace.rend() &&
           endings.contains({violation.position, last->state});
  }

private:
  uint32_t stopAfter(const State &state) const {
    auto [stop, left] = std::bit_cast<Place>(state.tuple.place);
    stop += route[stop] == left ? 1 : 0;
    // The engine passes over a callee that never meets its object.
    if (state.move.from && !state.move.calleeEnding &&
        cfg.hasCopy(left, state.move.choices.callee))
      while (cfg.isInside(route[stop], left))
        ++stop;
    return stop;
  }

  void arriveAtEnd(const State &state, Vertex vertex) {
    current.isComplete = true;
    for (const Object &object : state.tuple.objects)
      if (state.follows(object))
        endings.emplace(
            analysis.program.source().position(cfg.nodeOf(vertex).span),
            object.acceptor->describe(object.current));
  }

  const Assume *testAtFurthest(const Progress &run) const {
    return run.furthest.vertex > ExpandedCfg::End
               ? cfg.nodeOf(run.furthest.vertex).as<Assume>()
               : nullptr;
  }

  /// Objects and the results of events are tracked without being asked for.
  std::set<std::string> testedAtFurthest(const Progress &run) const {
    const Assume *test = testAtFurthest(run);
    if (!test)
      return {};
    Program &program = analysis.program;
    std::set<std::string> names;
    program.walk(test->condition, [&](const Expr &expr) {
      if (expr.op == Op::Load)
        names.insert(variableName(program, expr.cell()));
    });
    if (names.size() == names.count(""))
      names.insert(program.source().text(cfg.nodeOf(run.furthest.vertex).span));
    names.erase("");
    return names;
  }

  std::string describeObstacle(const Progress &run) const {
    std::vector<std::string> parts;
    for (const std::string &name : run.userConstraints)
      parts.push_back("the constraint '" + name + "'");
    const std::set<std::string> variables =
        run.variables.empty() && parts.empty() ? testedAtFurthest(run)
                                               : run.variables;
    if (!variables.empty())
      parts.push_back(describeConstraints(variables));
    return parts.empty() ? "the way in which its calls end"
                         : llvm::join(parts, " and ");
  }

  Analysis &analysis;
  const TaskGraph &task;
  const ExpandedCfg &cfg;
  std::vector<Vertex> route;
  bool isPrefix = false;
  Progress current;
  /// The last one for each subject.
  llvm::MapVector<TermId, Progress> runs;
  std::set<std::pair<Position, std::string>> endings;
};

} // namespace

PathVerdict judgePath(Analysis &analysis, const Root &root,
                      const TaskGraph &task, llvm::ArrayRef<unsigned> path,
                      llvm::ArrayRef<Violation> violations) {
  PathGuide guide(analysis, task, path);
  const Result result = judgeGuided(analysis, root, guide)
                            .value_or(Result{.verdict = Verdict::Verified});
  if (result.verdict == Verdict::Violated)
    return {PathVerdict::Rejected, result.violations.front().message};
  const bool isProved = result.verdict != Verdict::Inconclusive;
  if (std::string obstacle = guide.obstacle(isProved); !obstacle.empty())
    return {PathVerdict::Dropped, std::move(obstacle)};
  if (!isProved)
    return {guide.metError() && !analysis.options.variableConstraints
                ? PathVerdict::Rejected
                : PathVerdict::Undecided,
            result.reason};
  for (const Violation &violation : violations)
    if (!result.contract.empty() && guide.endsLike(violation))
      return {PathVerdict::Rejected, violation.message};
  return {PathVerdict::Accepted, result.contract};
}

} // namespace pathverify
