#include "threads/ExplicitTfg.h"

#include "threads/Propagation.h"
#include "threads/Refine.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace pathverify::threads {
namespace {

/// The refined graph of a question, with every constraint in force.
struct Exact {
  Exact(const TaskSystem &system, Graph refined)
      : graph(std::move(refined)), parallel(graph),
        constraints(system, graph,
                    llvm::BitVector(system.resources.size(), true)) {
    constraints.trackEverything();
  }

  Graph graph;
  MayHappenInParallel parallel;
  Constraints constraints;
};

std::optional<Graph> refinedFor(const TaskSystem &system,
                                const Question &question, size_t budget) {
  return refine(
      system.graph,
      [&](const Edge &edge) {
        return question.concerns(edge) && edge.action.kind != Action::Lost;
      },
      Doubts::Kept, budget);
}

/// Remembers the whole word, and accepts any.
class Recorder final : public Acceptor {
public:
  explicit Recorder(size_t maxEvents) : maxEvents(maxEvents) {}

  Power power() const override { return Power::General; }
  Configuration start() override { return Configuration(0); }
  Transition step(Configuration from, EventId event) override {
    if (words[from.index].size() == maxEvents)
      return {Transition::Impossible};
    const auto [entry, isNew] = longer.try_emplace({from, event}, words.size());
    if (isNew)
      words.emplace_back(std::vector(words[from.index])).push_back(event);
    return {Transition::Moves, entry->second};
  }
  Acceptance acceptance(Configuration /*at*/) override {
    return Acceptance::Accepts;
  }
  std::vector<Configuration> entryCandidates() override { return {start()}; }
  std::string describe(Configuration /*at*/) override { return {}; }

  std::vector<std::vector<EventId>> words{1};

private:
  size_t maxEvents;
  std::map<std::pair<Configuration, EventId>, Configuration> longer;
};

/// Goes on after a violation, in the sink if the automaton has one.
class Lenient final : public Acceptor {
public:
  explicit Lenient(Acceptor &inner) : inner(inner) {}

  Power power() const override { return inner.power(); }
  Configuration start() override { return inner.start(); }
  Transition step(Configuration from, EventId event) override {
    if (sinks.contains(from))
      return {Transition::Moves, from};
    const Transition move = inner.step(from, event);
    if (move.kind == Transition::Violates && move.next)
      sinks.insert(move.next);
    return {move.next ? Transition::Moves : Transition::Impossible, move.next};
  }
  Acceptance acceptance(Configuration /*at*/) override {
    return Acceptance::Accepts;
  }
  std::vector<Configuration> entryCandidates() override { return {start()}; }
  std::string describe(Configuration at) override { return inner.describe(at); }

  std::set<Configuration> sinks;

private:
  Acceptor &inner;
};

class Composer {
public:
  explicit Composer(const Exact &exact)
      : graph(exact.graph), parallel(exact.parallel) {
    std::map<std::tuple<TaskId, Span, ResourceId>, EdgeId> accesses;
    for (const Edge &edge : graph.edges)
      origins.push_back(
          edge.action.kind != Action::Change
              ? edge.origin
              : accesses
                    .try_emplace({graph.taskOf(edge), edge.site.span,
                                  edge.action.resource},
                                 edge.origin)
                    .first->second);
  }

  /// An event has a copy for each value read before it. Where `runs` take some
  /// of the copies, only those are shown.
  ExplicitTfg compose(const Propagated &found, const Propagated &runs) {
    std::map<std::pair<TaskId, Span>, std::set<EdgeId>> taken;
    for (const auto &[id, state] : runs.statesAfter)
      taken[{graph.taskOf(graph[id]), graph[id].site.span}].insert(
          graph[id].origin);
    for (const auto [index, edge] : llvm::enumerate(graph.edges))
      if (const auto &copies = taken[{graph.taskOf(edge), edge.site.span}];
          parallel.isReachable(edge.from) && parallel.isReachable(edge.to) &&
          (edge.action.kind != Action::Event || copies.empty() ||
           copies.contains(edge.origin)))
        addNodes(EdgeId(index));
    for (const auto &[edge, state] : found.statesAfter)
      for (const size_t node : nodesOf[origins[edge.index]])
        result.nodes[node].states.insert(state);
    result.nodes[ExplicitTfg::End].states.insert(found.exits.begin(),
                                                 found.exits.end());
    link(ExplicitTfg::Start, graph[Graph::Root].start);
    for (const auto &[node, edges] : members)
      for (const EdgeId edge : edges)
        link(node, graph[edge].to);
    for (const auto &[first, firstEdges] : members)
      for (const auto &[second, secondEdges] : members)
        // The two sides of a rendezvous are one step.
        if ((first != second || result.nodes[first].edges.size() == 1) &&
            hasCompany(first, secondEdges) && hasCompany(second, firstEdges))
          result.mayImmediatelyPrecede.emplace(first, second);
    return std::move(result);
  }

private:
  using Edges = llvm::SmallVector<EdgeId, 2>;

  static bool isNode(const Action &action) {
    return !action.task && action.kind != Action::End &&
           action.kind != Action::EndProcess && action.kind != Action::Renew &&
           action.kind != Action::Decide;
  }

  void addNode(Edges edges) {
    Edges shown;
    for (const EdgeId edge : edges)
      shown.push_back(origins[edge.index]);
    llvm::sort(shown);
    const auto [entry, isNew] = numbers.try_emplace(shown, result.nodes.size());
    if (isNew) {
      result.nodes.push_back({shown});
      for (const EdgeId origin : shown)
        nodesOf[origin].push_back(entry->second);
    }
    llvm::append_range(members[entry->second], edges);
  }

  void addNodes(EdgeId id) {
    const Edge &edge = graph[id];
    if (edge.action.kind != Action::Meet) {
      if (isNode(edge.action))
        addNode({id});
      return;
    }
    for (const EdgeId partner : partnersOf(graph, edge))
      if (parallel(edge.from, graph[partner].from))
        addNode({id, partner});
  }

  /// Whether each task of the node may be there beside one of the `others`.
  bool hasCompany(size_t node, const Edges &others) const {
    return llvm::all_of(result.nodes[node].edges, [&](EdgeId origin) {
      return llvm::any_of(members.at(node), [&](EdgeId own) {
        return origins[own.index] == origin &&
               llvm::any_of(others, [&](EdgeId other) {
                 return parallel(graph[own].from, graph[other].from);
               });
      });
    });
  }

  /// Links `node` to the first nodes from `start` on, through starts and joins.
  void link(size_t node, PlaceId start) {
    llvm::SetVector<PlaceId> reached;
    llvm::DenseSet<TaskId> started;
    reached.insert(start);
    for (size_t next = 0; next < reached.size(); ++next)
      for (const EdgeId id : graph[reached[next]].edges) {
        const Edge &edge = graph[id];
        const Action &action = edge.action;
        if (isNode(action)) {
          for (const size_t target : nodesOf[origins[id.index]])
            result.flow.emplace(node, target);
        } else if (action.kind == Action::Spawn) {
          started.insert(action.task);
          reached.insert(edge.to);
          reached.insert(graph[action.task].start);
        } else if (action.kind == Action::End ||
                   action.kind == Action::EndProcess) {
          linkEnd(node, graph.taskOf(edge), reached);
        } else if (!started.contains(action.task)) {
          reached.insert(edge.to);
        }
      }
  }

  void linkEnd(size_t node, TaskId task, llvm::SetVector<PlaceId> &reached) {
    bool isJoined = false;
    for (const Edge &edge : graph.edges)
      if (edge.action.kind == Action::Join && edge.action.task == task) {
        isJoined = true;
        reached.insert(edge.to);
      }
    if (!isJoined)
      result.flow.emplace(node, ExplicitTfg::End);
  }

  const Graph &graph;
  const MayHappenInParallel &parallel;
  /// For each refined edge, the edge of the system that it is shown as. An
  /// access to a variable has an edge for each value, and is shown once.
  std::vector<EdgeId> origins;
  ExplicitTfg result;
  /// By the edges of the system's graph.
  std::map<Edges, size_t> numbers;
  std::map<EdgeId, std::vector<size_t>> nodesOf;
  /// The refined edges of each node.
  std::map<size_t, Edges> members;
};

} // namespace

std::optional<ExplicitTfg> explicitTfgOf(const TaskSystem &system,
                                         const Question &question,
                                         size_t budget) {
  std::optional<Graph> refined = refinedFor(system, question, budget);
  if (!refined)
    return std::nullopt;
  const Exact exact(system, std::move(*refined));
  Lenient lenient(*question.acceptor);
  Question relaxed = question;
  relaxed.acceptor = &lenient;
  const Propagated found =
      propagate(system, exact.graph, exact.parallel, exact.constraints, relaxed,
                {.cutsDeepPaths = true}, budget);
  // From a sink, every run goes on.
  lenient.sinks.insert(question.start);
  const Propagated runs =
      propagate(system, exact.graph, exact.parallel, exact.constraints,
                {question.object, &lenient, question.start}, {}, budget);
  if (found.ranOutOfBudget)
    return std::nullopt;
  return Composer(exact).compose(found,
                                 runs.ranOutOfBudget ? Propagated() : runs);
}

std::optional<std::vector<std::vector<EventId>>>
runsOf(const TaskSystem &system, ObjectId object, size_t maxEvents,
       size_t budget) {
  Recorder recorder(maxEvents);
  const Question question{object, &recorder, recorder.start()};
  std::optional<Graph> refined = refinedFor(system, question, budget);
  if (!refined)
    return std::nullopt;
  const Exact exact(system, std::move(*refined));
  const Propagated found = propagate(system, exact.graph, exact.parallel,
                                     exact.constraints, question, {}, budget);
  if (found.ranOutOfBudget)
    return std::nullopt;
  std::vector<std::vector<EventId>> runs;
  for (const Configuration exit : found.exits)
    runs.push_back(recorder.words[exit.index]);
  llvm::sort(runs);
  return runs;
}

} // namespace pathverify::threads
