#include "threads/Schedule.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

namespace pathverify::threads {
namespace {

/// Of threads that wait for the ends of others, which wait in their turn.
constexpr unsigned MaxJoinDepth = 8;

struct World {
  /// Where each thread is.
  std::vector<PlaceId> threads;
  std::vector<int32_t> numbers;
  std::vector<uint32_t> states;
  /// Replicated tasks of which there may be more copies.
  llvm::SmallVector<TaskId, 2> supplied;
  /// An index into `Scheduler::log`, plus one.
  size_t lastTurn = 0;
  std::optional<Fault> fault;
};

class Scheduler {
public:
  /// If `isBold`, a thread that has to end takes any edges to do so, although
  /// its events may spoil the path.
  Scheduler(const TaskSystem &system, const Graph &graph,
            const Constraints &constraints, const Question &question,
            bool isBold)
      : system(system), graph(graph), constraints(constraints),
        question(question), isBold(isBold) {}

  std::variant<Schedule, Flaw> run(const BadPath &path) {
    World world{.threads = {graph[Graph::Root].start}, .states = path.starts};
    for (const Resource &resource : system.resources)
      world.numbers.push_back(resource.initial);
    for (const Move &move : path.moves)
      if (!world.fault && !make(world, move))
        return flaw;
    if (!world.fault && path.endsAllTasks && !finishAll(world))
      return flaw;
    if (!world.fault)
      return Flaw{.task = Graph::Root};
    Schedule found{.fault = *world.fault};
    for (size_t at = world.lastTurn; at != 0; at = log[at - 1].second)
      found.turns.push_back(log[at - 1].first);
    std::reverse(found.turns.begin(), found.turns.end());
    return found;
  }

private:
  std::optional<unsigned> threadOf(const World &world, TaskId task) const {
    for (const unsigned thread :
         llvm::reverse(llvm::seq<unsigned>(world.threads.size())))
      if (graph[world.threads[thread]].task == task)
        return thread;
    return std::nullopt;
  }

  bool reject(Flaw why) {
    flaw = why;
    return false;
  }

  bool finish(World &world, unsigned thread) {
    const TaskId task = graph[world.threads[thread]].task;
    const llvm::SaveAndRestore deeper(joinDepth, joinDepth + 1);
    flaw = {};
    if (joinDepth <= MaxJoinDepth &&
        advance(world, thread, graph[task].end, isBold))
      return true;
    return flaw.resource || flaw.task ? false : reject({.task = task});
  }

  bool finishAll(World &world) {
    for (unsigned thread = 0; thread < world.threads.size(); ++thread)
      if (!world.fault && !finish(world, thread))
        return false;
    if (Monitor monitor(question, world.states);
        !world.fault && monitor.finish() == Monitor::Fails)
      world.fault = monitor.fault;
    return true;
  }

  bool startOrJoin(World &world, const Action &action, Turn &turn) {
    const Task &task = graph[action.task];
    turn.other = threadOf(world, action.task);
    if (action.kind == Action::Join)
      return turn.other ? finish(world, *turn.other)
                        : reject({.task = action.task});
    if (task.isReplicated && !llvm::is_contained(world.supplied, action.task))
      world.supplied.push_back(action.task);
    turn.other = world.threads.size();
    world.threads.push_back(task.start);
    return true;
  }

  /// On failure the world is of no more use.
  bool take(World &world, unsigned thread, EdgeId id) {
    const Edge &edge = graph[id];
    const Action &action = edge.action;
    Turn turn{id, thread};
    if (action.task && !startOrJoin(world, action, turn))
      return false;
    if (world.fault)
      return true;
    if (action.usesNumber()) {
      int32_t &number = world.numbers[action.resource.index];
      const std::optional<int32_t> next = system.apply(action, number);
      if (!next)
        return reject({.resource = action.resource});
      number = *next;
    }
    Monitor monitor(question, world.states);
    const Monitor::Outcome outcome = monitor.follow(action);
    if (outcome == Monitor::Dropped)
      return reject({.place = edge.from});
    if (outcome == Monitor::Fails)
      world.fault = monitor.fault;
    world.threads[thread] = edge.to;
    log.emplace_back(turn, world.lastTurn);
    world.lastTurn = log.size();
    return true;
  }

  /// For each place from which allowed edges lead to `goal`, how many it takes.
  llvm::DenseMap<PlaceId, unsigned>
  distancesTo(PlaceId goal, PlaceId start,
              llvm::function_ref<bool(const Edge &)> isAllowed) const {
    llvm::DenseMap<PlaceId, llvm::SmallVector<PlaceId, 2>> sources{{start, {}}};
    std::vector<PlaceId> pending{start};
    for (size_t next = 0; next < pending.size(); ++next)
      for (const EdgeId id : graph[pending[next]].edges)
        if (const Edge &edge = graph[id]; isAllowed(edge)) {
          if (!sources.contains(edge.to))
            pending.push_back(edge.to);
          sources[edge.to].push_back(edge.from);
        }
    llvm::DenseMap<PlaceId, unsigned> distances{{goal, 0}};
    pending = {goal};
    for (size_t next = 0; next < pending.size(); ++next)
      for (const PlaceId source : sources.lookup(pending[next]))
        if (distances.try_emplace(source, distances[pending[next]] + 1).second)
          pending.push_back(source);
    return distances;
  }

  /// Moves one thread to `goal` by the edges that a path leaves out.
  bool advance(World &world, unsigned thread, PlaceId goal, bool takesAny) {
    const PlaceId start = world.threads[thread];
    if (start == goal)
      return true;
    const auto isAllowed = [&](const Edge &edge) {
      return takesAny ? !edge.doubt && edge.action.kind != Action::Meet
                      : !constraints.notices(edge);
    };
    const auto distances = distancesTo(goal, start, isAllowed);
    if (!distances.contains(start))
      return reject({.place = goal});
    llvm::DenseSet<PlaceId> seen{start};
    std::optional<Flaw> nearest;
    unsigned nearestDistance = UINT_MAX;
    for (std::deque<World> pending{world}; !pending.empty();
         pending.pop_front())
      for (const EdgeId id : graph[pending.front().threads[thread]].edges) {
        const Edge &edge = graph[id];
        if (!isAllowed(edge) || !distances.contains(edge.to) ||
            seen.contains(edge.to))
          continue;
        World next = pending.front();
        if (!take(next, thread, id)) {
          if (distances.lookup(edge.to) < nearestDistance)
            std::tie(nearest, nearestDistance) =
                std::pair(flaw, distances.lookup(edge.to));
          continue;
        }
        if (edge.to == goal || next.fault) {
          world = std::move(next);
          return true;
        }
        seen.insert(edge.to);
        pending.push_back(std::move(next));
      }
    return reject(nearest.value_or(Flaw{.place = goal}));
  }

  /// Brings a thread other than `busy` to `goal`.
  std::optional<unsigned> bring(World &world, PlaceId goal,
                                std::optional<unsigned> busy) {
    const TaskId task = graph[goal].task;
    if (!graph[task].isReplicated) {
      const std::optional<unsigned> thread = threadOf(world, task);
      if (!thread)
        flaw = {.task = starterOf(task)};
      return thread && advance(world, *thread, goal, false) ? thread
                                                            : std::nullopt;
    }
    flaw = {.task = starterOf(task)};
    if (!llvm::is_contained(world.supplied, task))
      return std::nullopt;
    if (world.threads[*threadOf(world, task)] != graph[task].start)
      world.threads.push_back(graph[task].start);
    std::optional<Flaw> blocked;
    for (unsigned thread = 0; thread < world.threads.size(); ++thread) {
      if (thread == busy || graph[world.threads[thread]].task != task)
        continue;
      if (advance(world, thread, goal, false))
        return thread;
      if (!blocked || !flaw.place)
        blocked = flaw;
    }
    flaw = blocked.value_or(flaw);
    return std::nullopt;
  }

  /// The task to track when `task` has not been started.
  TaskId starterOf(TaskId task) const {
    for (const Edge &edge : graph.edges)
      if (edge.action.kind == Action::Spawn && edge.action.task == task &&
          !constraints.tracks(edge.from))
        return graph.taskOf(edge);
    return task;
  }

  bool make(World &world, Move move) {
    const auto thread = bring(world, graph[move.edge].from, std::nullopt);
    if (!thread)
      return false;
    if (move.partner) {
      const auto partner = bring(world, graph[move.partner].from, thread);
      if (!partner || !take(world, *partner, move.partner))
        return false;
    }
    return world.fault || take(world, *thread, move.edge);
  }

  const TaskSystem &system;
  const Graph &graph;
  const Constraints &constraints;
  const Question &question;
  bool isBold;
  /// The turns of all worlds, each with the `lastTurn` before it.
  std::vector<std::pair<Turn, size_t>> log;
  Flaw flaw;
  unsigned joinDepth = 0;
};

} // namespace

std::variant<Schedule, Flaw> schedule(const TaskSystem &system,
                                      const Graph &graph,
                                      const Constraints &constraints,
                                      const Question &question,
                                      const BadPath &path) {
  auto found = Scheduler(system, graph, constraints, question, false).run(path);
  if (std::holds_alternative<Schedule>(found))
    return found;
  auto bolder = Scheduler(system, graph, constraints, question, true).run(path);
  return std::holds_alternative<Schedule>(bolder) ? bolder : found;
}

} // namespace pathverify::threads
