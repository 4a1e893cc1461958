#include "threads/Deadlock.h"

#include "threads/MayHappenInParallel.h"
#include "threads/OneOrder.h"
#include "threads/Refine.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

namespace pathverify::threads {

namespace {

/// A long state counts as several, so that the budget bounds memory too.
constexpr size_t WordsPerState = 64;
constexpr int32_t Nobody = -1;

/// A depth-first search that follows every task and resource exactly.
class Explorer {
public:
  Explorer(const TaskSystem &system, const Graph &graph, Doubts doubts,
           size_t budget)
      : system(system), graph(graph), doubts(doubts), budget(budget),
        tasks(graph.tasks.size()), resources(system.resources.size()),
        isTested(resources) {
    for (const Edge &edge : graph.edges)
      if (edge.action.kind == Action::Change)
        isTested.set(edge.action.resource.index);
  }

  Deadlock run() {
    State first(tasks + (2 * resources), Nobody);
    first[Graph::Root.index] =
        static_cast<int32_t>(graph[Graph::Root].start.index);
    for (const auto [index, resource] : llvm::enumerate(system.resources))
      first[tasks + index] = resource.initial;
    for (enter(first, {}, std::vector<int>(tasks));
         !stack.empty() && stuck.empty();) {
      if (budget == 0)
        return {Deadlock::OutOfBudget};
      Visit &visit = stack.back();
      if (visit.moves.empty()) {
        stack.pop_back();
        continue;
      }
      const Move move = visit.moves.back();
      visit.moves.pop_back();
      State next = visit.state;
      std::vector<int> holdings = visit.holdings;
      for (const EdgeId id : {move.edge, move.partner})
        if (id)
          take(graph[id], next, holdings);
      enter(next, move, std::move(holdings));
    }
    return stuck.empty() ? Deadlock() : describe();
  }

private:
  /// Each task's place, each resource's number, and who holds each lock.
  using State = std::vector<int32_t>;

  struct Move {
    EdgeId edge, partner;
  };

  struct Visit {
    llvm::ArrayRef<int32_t> state;
    Move by;
    /// What each task has taken and not given back.
    std::vector<int> holdings;
    /// Those still to try; the best is last.
    std::vector<Move> moves;
  };

  size_t numberAt(const Action &action) const {
    return tasks + action.resource.index;
  }
  size_t holderAt(const Action &action) const {
    return numberAt(action) + resources;
  }

  static bool isAt(llvm::ArrayRef<int32_t> state, TaskId task, PlaceId place) {
    return state[task.index] == static_cast<int32_t>(place.index);
  }
  bool isIdle(llvm::ArrayRef<int32_t> state, TaskId task) const {
    return state[task.index] == Nobody || isAt(state, task, graph[task].end);
  }

  llvm::SmallVector<EdgeId, 2> edgesOf(llvm::ArrayRef<int32_t> state,
                                       size_t task) const {
    llvm::SmallVector<EdgeId, 2> edges;
    if (state[task] != Nobody)
      llvm::copy_if(graph.places[state[task]].edges, std::back_inserter(edges),
                    [&](EdgeId id) {
                      return doubts == Doubts::Kept || !graph[id].doubt;
                    });
    return edges;
  }

  llvm::SmallVector<EdgeId, 2> partnersAt(llvm::ArrayRef<int32_t> state,
                                          const Edge &edge) const {
    llvm::SmallVector<EdgeId, 2> partners = partnersOf(graph, edge);
    llvm::erase_if(partners, [&](EdgeId id) {
      return !isAt(state, graph.taskOf(graph[id]), graph[id].from);
    });
    return partners;
  }

  bool isPossible(llvm::ArrayRef<int32_t> state, const Edge &edge) const {
    const Action &action = edge.action;
    if (action.usesNumber())
      return system.apply(action, state[numberAt(action)]).has_value();
    if (action.task)
      return isIdle(state, action.task);
    // The other tasks have until then.
    return action.kind == Action::Meet ? !partnersAt(state, edge).empty()
                                       : action.kind != Action::EndProcess;
  }

  /// Whether taking the edge at once can hide no deadlock.
  bool isEager(llvm::ArrayRef<int32_t> state, const Edge &edge) const {
    const Action &action = edge.action;
    if (action.kind == Action::Unlock)
      return state[numberAt(action)] != 0 &&
             !isTested.test(action.resource.index);
    return action.kind == Action::End ||
           (action.kind == Action::Spawn && state[action.task.index] == Nobody);
  }

  void take(const Edge &edge, State &state, std::vector<int> &holdings) const {
    const Action &action = edge.action;
    const TaskId task = graph.taskOf(edge);
    state[task.index] = static_cast<int32_t>(edge.to.index);
    if (action.kind == Action::Spawn)
      state[action.task.index] =
          static_cast<int32_t>(graph[action.task].start.index);
    if (action.usesNumber())
      state[numberAt(action)] =
          system.apply(action, state[numberAt(action)]).value_or(0);
    if (action.kind == Action::Lock || action.kind == Action::Unlock)
      state[holderAt(action)] = action.kind == Action::Lock
                                    ? static_cast<int32_t>(task.index)
                                    : Nobody;
    holdings[task.index] += static_cast<int>(action.acquires()) -
                            static_cast<int>(action.releases());
  }

  std::vector<Move> movesFrom(const Visit &visit) const {
    std::vector<Move> moves;
    for (size_t task = 0; task < tasks; ++task) {
      const auto edges = edgesOf(visit.state, task);
      const bool hurries =
          !edges.empty() && llvm::all_of(edges, [&](EdgeId id) {
            return isEager(visit.state, graph[id]);
          });
      if (hurries)
        moves.clear();
      for (const EdgeId id : edges)
        if (graph[id].action.kind == Action::Meet)
          for (const EdgeId partner : partnersAt(visit.state, graph[id]))
            moves.push_back({id, partner});
        else if (isPossible(visit.state, graph[id]))
          moves.push_back({id});
      if (hurries)
        return moves;
    }
    // Tasks get in each other's way when each has taken something.
    const auto rank = [&](Move move) {
      const TaskId task = graph.taskOf(graph[move.edge]);
      return std::tuple(visit.holdings[task.index], task, move.edge);
    };
    llvm::sort(moves, [&](Move a, Move b) { return rank(b) < rank(a); });
    return moves;
  }

  /// The task that has to act before `edge` can be taken, if only one can.
  int32_t blockerOf(llvm::ArrayRef<int32_t> state, const Edge &edge) const {
    const Action &action = edge.action;
    if (action.kind == Action::Join)
      return static_cast<int32_t>(action.task.index);
    return action.kind == Action::Lock || action.kind == Action::LockShared
               ? state[holderAt(action)]
               : Nobody;
  }

  /// A place merges the branches before it, and a task may have taken any.
  void findStuck(llvm::ArrayRef<int32_t> state) {
    std::vector<llvm::SmallVector<EdgeId, 1>> waits(tasks);
    bool allWait = true;
    for (size_t task = 0; task < tasks; ++task) {
      for (const EdgeId id : edgesOf(state, task))
        if (graph[id].action.waits && !isPossible(state, graph[id]))
          waits[task].push_back(id);
      allWait &= !waits[task].empty() ||
                 (task != Graph::Root.index && isIdle(state, TaskId(task)));
    }
    for (bool hasShrunk = !allWait; std::exchange(hasShrunk, false);)
      for (auto &edges : llvm::concat<llvm::SmallVector<EdgeId, 1>>(
               waits, llvm::reverse(waits))) {
        const size_t before = edges.size();
        llvm::erase_if(edges, [&](EdgeId id) {
          const int32_t blocker = blockerOf(state, graph[id]);
          return blocker == Nobody || waits[blocker].empty();
        });
        hasShrunk |= edges.size() != before;
      }
    for (const auto &edges : waits)
      if (!edges.empty())
        stuck.push_back(edges.front());
  }

  void enter(llvm::ArrayRef<int32_t> state, Move by,
             std::vector<int> holdings) {
    if (known.contains(state))
      return;
    state = state.copy(storage);
    known.insert(state);
    budget -= std::min(budget, 1 + (state.size() / WordsPerState));
    stack.push_back({state, by, std::move(holdings)});
    stack.back().moves = movesFrom(stack.back());
    findStuck(state);
  }

  Deadlock describe() const {
    Deadlock found{Deadlock::Found};
    std::vector<unsigned> threads(tasks);
    unsigned started = 0;
    const auto add = [&](std::vector<Turn> &turns, EdgeId id) {
      const Edge &edge = graph[id];
      if (edge.action.kind == Action::Spawn)
        threads[edge.action.task.index] = ++started;
      turns.push_back({edge.origin, threads[graph.taskOf(edge).index],
                       edge.action.task
                           ? std::optional(threads[edge.action.task.index])
                           : std::nullopt});
      if (edge.doubt)
        found.doubt = edge.doubt;
    };
    for (const Visit &visit : stack)
      for (const EdgeId id : {visit.by.edge, visit.by.partner})
        if (id)
          add(found.turns, id);
    for (const EdgeId id : stuck)
      add(found.waits, id);
    return found;
  }

  const TaskSystem &system;
  const Graph &graph;
  Doubts doubts;
  size_t budget, tasks, resources;
  /// The resources whose number a try or a read looks at.
  llvm::BitVector isTested;
  llvm::BumpPtrAllocator storage;
  llvm::DenseSet<llvm::ArrayRef<int32_t>> known;
  std::vector<Visit> stack;
  std::vector<EdgeId> stuck;
};

} // namespace

static bool bearsOnWaiting(const Edge &edge) {
  return edge.hidesWait || edge.action.kind >= Action::Lost;
}

/// Whether a search with all edges may still leave behaviour out.
static bool isBeyondSearch(const TaskSystem &system, const Graph &graph,
                           const Edge &edge) {
  const Action &action = edge.action;
  return (action.kind == Action::Spawn && graph[action.task].isReplicated) ||
         (action.resource && system[action.resource].doubt) ||
         (action.kind == Action::Meet &&
          llvm::any_of(graph[edge.from].edges, [&](EdgeId other) {
            return graph[other].action.kind == Action::Meet &&
                   graph[other].action.resource != action.resource;
          }));
}

/// Leaves out the locks that the root alone takes and releases. It could still
/// wait for itself there, so this proves nothing.
static Deadlock findAmongSharedLocks(const TaskSystem &system, size_t budget) {
  llvm::BitVector isShared(system.resources.size());
  for (const Edge &edge : system.graph.edges)
    if (const Action &action = edge.action;
        action.resource &&
        (system.graph.taskOf(edge) != Graph::Root ||
         (action.kind != Action::Lock && action.kind != Action::Unlock)))
      isShared.set(action.resource.index);
  const auto matters = [&](const Edge &edge) {
    return bearsOnWaiting(edge) &&
           (!edge.action.resource || isShared.test(edge.action.resource.index));
  };
  size_t steps = budget * RefiningStepsPerTuple;
  if (const auto graph = refine(system.graph, matters, Doubts::Kept, steps))
    if (Deadlock found =
            Explorer(system, *graph, Doubts::Dropped, budget).run();
        found.kind == Deadlock::Found)
      return found;
  return {Deadlock::OutOfBudget};
}

Deadlock findDeadlock(const TaskSystem &system, size_t budget) {
  size_t steps = budget * RefiningStepsPerTuple;
  const std::optional<Graph> graph =
      refine(system.graph, bearsOnWaiting, Doubts::Kept, steps);
  if (!graph)
    return findAmongSharedLocks(system, budget);
  const auto unknown = llvm::find_if(graph->edges, [](const Edge &edge) {
    return edge.hidesWait || edge.action.kind == Action::Lost;
  });
  const bool isComplete = unknown == graph->edges.end();
  Deadlock unproved{.kind = Deadlock::Doubtful,
                    .doubt = isComplete ? DoubtId()
                                        : system.graph[unknown->origin].doubt};
  if (keepOneOrder(*graph, system.resources.size()))
    return isComplete ? Deadlock() : unproved;
  Deadlock sure = Explorer(system, *graph, Doubts::Dropped, budget).run();
  if (sure.kind == Deadlock::OutOfBudget)
    return findAmongSharedLocks(system, budget);
  if (sure.kind != Deadlock::Impossible)
    return sure;
  if (!isComplete || llvm::any_of(graph->edges, [&](const Edge &edge) {
        return isBeyondSearch(system, *graph, edge);
      }))
    return unproved;
  if (llvm::none_of(graph->edges,
                    [](const Edge &edge) { return bool(edge.doubt); }))
    return sure;
  const Deadlock possible =
      Explorer(system, *graph, Doubts::Kept, budget).run();
  return {.kind = possible.kind == Deadlock::Found ? Deadlock::Doubtful
                                                   : possible.kind,
          .doubt = possible.doubt};
}

} // namespace pathverify::threads
