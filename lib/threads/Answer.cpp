#include "threads/Answer.h"

#include "threads/Cycles.h"
#include "threads/Refine.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {
namespace {

/// One search: for a proof, with all edges, or for a warning, with the certain
/// ones.
class Inquiry {
public:
  Inquiry(const TaskSystem &system, const Graph &graph,
          const Question &question, Effort &effort, Doubts doubts)
      : system(system), graph(graph), question(question), effort(effort),
        doubts(doubts), parallel(graph),
        constraints(system, graph, usableResources()) {}

  Answer run() {
    describeEvents();
    while (true) {
      // A search that spreads too wide leaves enough to go deep.
      size_t share = effort.tuplesLeft -
                     (strategy.isDepthFirst ? 0 : effort.tuplesLeft / 4);
      effort.tuplesLeft -= share;
      Propagated found = propagate(system, graph, parallel, constraints,
                                   question, strategy, share);
      effort.tuplesLeft += share;
      result.tuples = std::max(result.tuples, found.tuples);
      if (found.ranOutOfBudget && !std::exchange(strategy.isDepthFirst, true))
        continue;
      if (!found.badPath) {
        result.exits = std::move(found.exits);
        result.usedEnvironment = found.usedEnvironment;
        return conclude(found.ranOutOfBudget || found.wasCut ? Answer::Unbounded
                                                             : Answer::Holds);
      }
      if (const auto kind = examine(*found.badPath))
        return conclude(*kind);
    }
  }

private:
  llvm::BitVector usableResources() const {
    llvm::BitVector usable;
    for (const Resource &resource : system.resources)
      usable.push_back(
          (!resource.doubt || doubts == Doubts::Dropped) &&
          (effort.usesVariables || (resource.kind != Resource::Variable &&
                                    resource.kind != Resource::Condition)));
    return usable;
  }

  void describeEvents() {
    const llvm::BitVector repeats = findRepeatedEdges(graph);
    for (const auto [index, edge] : llvm::enumerate(graph.edges)) {
      if (edge.action.kind != Action::Event || !parallel.isReachable(edge.from))
        continue;
      result.hasLoop |= repeats.test(index);
      result.outlivesRoot |= graph.taskOf(edge) != Graph::Root &&
                             !graph[graph.taskOf(edge)].isInterrupt &&
                             parallel(edge.from, graph[Graph::Root].end);
    }
  }

  Answer conclude(Answer::Kind kind) {
    result.kind = kind;
    return std::move(result);
  }

  /// None if the search is to be repeated.
  std::optional<Answer::Kind> examine(const BadPath &path) {
    auto outcome = schedule(system, graph, constraints, question, path);
    if (const Flaw *flaw = std::get_if<Flaw>(&outcome)) {
      if (constraints.refine(*flaw))
        return std::nullopt;
      result.doubt = flaw->resource ? system[flaw->resource].doubt : DoubtId();
      return constraints.isSaturated() ? Answer::Unbounded : Answer::Doubtful;
    }
    const Schedule &real = std::get<Schedule>(outcome);
    if (real.fault.kind == Fault::TooDeep)
      return std::exchange(strategy.cutsDeepPaths, true)
                 ? std::optional(Answer::Unbounded)
                 : std::nullopt;
    for (const Turn &turn : real.turns)
      if (!result.doubt || graph[turn.edge].action.kind == Action::Lost)
        result.doubt = graph[turn.edge].doubt;
    if (result.doubt)
      return Answer::Doubtful;
    result.schedule = inFull(real);
    return Answer::Fails;
  }

  /// With the edges that refinement removed.
  Schedule inFull(const Schedule &refined) const {
    const Graph &whole = system.graph;
    Schedule full{.fault = refined.fault};
    llvm::DenseMap<unsigned, PlaceId> places;
    for (Turn turn : refined.turns) {
      turn.edge = graph[turn.edge].origin;
      const Edge &edge = whole[turn.edge];
      PlaceId &at =
          places.try_emplace(turn.thread, whole[whole.taskOf(edge)].start)
              .first->second;
      for (const EdgeId removed : removedBetween(
               whole, [&](const Edge &each) { return question.concerns(each); },
               at, edge.from))
        full.turns.push_back({removed, turn.thread});
      full.turns.push_back(turn);
      at = edge.to;
    }
    return full;
  }

  const TaskSystem &system;
  const Graph &graph;
  const Question &question;
  Effort &effort;
  Doubts doubts;
  MayHappenInParallel parallel;
  Constraints constraints;
  Strategy strategy;
  Answer result;
};

Answer inquire(const TaskSystem &system, const Question &question,
               Effort &effort, Doubts doubts) {
  size_t stepsLeft = effort.tuplesLeft * RefiningStepsPerTuple;
  const std::optional<Graph> graph = refine(
      system.graph, [&](const Edge &edge) { return question.concerns(edge); },
      doubts, stepsLeft);
  if (!graph)
    return {.kind = Answer::Unbounded};
  return Inquiry(system, *graph, question, effort, doubts).run();
}

} // namespace

Answer answer(const TaskSystem &system, const Question &question,
              Effort &effort) {
  const size_t budget = effort.tuplesLeft;
  Answer proof = inquire(system, question, effort, Doubts::Kept);
  if (proof.kind == Answer::Holds || proof.kind == Answer::Fails ||
      system.doubts.empty())
    return proof;
  effort.tuplesLeft = std::max(effort.tuplesLeft, budget / 4);
  Answer warning = inquire(system, question, effort, Doubts::Dropped);
  return warning.kind == Answer::Fails ? warning : proof;
}

} // namespace pathverify::threads
