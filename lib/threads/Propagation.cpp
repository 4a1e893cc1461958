#include "threads/Propagation.h"

#include "threads/Refine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace pathverify::threads {
namespace {

/// A long tuple counts as several, so that the budget bounds memory too.
constexpr size_t WordsPerTuple = 64;

/// The automata's states, the tracked resources' numbers, and then, in order,
/// the tracked places at which a task is.
using Tuple = llvm::SmallVector<uint32_t, 32>;

class Propagation {
public:
  /// `view` is `graph` with only the edges that the constraints notice.
  Propagation(const TaskSystem &system, const Graph &graph, const Graph &view,
              const MayHappenInParallel &parallel,
              const Constraints &constraints, const Question &question,
              Strategy strategy)
      : system(system), graph(graph), view(view), parallel(parallel),
        constraints(constraints), question(question), strategy(strategy),
        automata(1 + question.environments.size()), header(automata),
        slots(system.resources.size()) {
    for (const unsigned resource : constraints.trackedResources().set_bits())
      slots[resource] = header++;
    sortEdges();
  }

  Propagated run(size_t &tuplesLeft) {
    addStarts();
    while (!pending.empty() && !found.badPath && cost <= tuplesLeft) {
      current = strategy.isDepthFirst ? pending.back() : pending.front();
      strategy.isDepthFirst ? pending.pop_back() : pending.pop_front();
      expand(visits[current].tuple);
    }
    found.ranOutOfBudget = !found.badPath && !pending.empty();
    found.tuples = visits.size();
    tuplesLeft -= std::min(tuplesLeft, cost);
    return std::move(found);
  }

private:
  static constexpr size_t NoVisit = SIZE_MAX;
  struct Visit {
    llvm::ArrayRef<uint32_t> tuple;
    size_t previous;
    Move move;
  };

  bool isTracked(PlaceId place) const {
    return constraints.tracks(view[place].origin);
  }
  llvm::ArrayRef<uint32_t> placesIn(llvm::ArrayRef<uint32_t> tuple) const {
    return tuple.drop_front(header);
  }

  /// Whether taking the edge sooner can never disable or change another step.
  bool isEager(const Edge &edge) const {
    const Action &action = edge.action;
    if (action.usesNumber() && !constraints.tracks(action.resource))
      return true;
    if (action.kind == Action::Give)
      return !system[action.resource].capacity &&
             llvm::none_of(resets, [&](const Edge *reset) {
               return reset->action.resource == action.resource &&
                      parallel(reset->from, graph[edge.origin].from);
             });
    return llvm::is_contained(
        {Action::Spawn, Action::End, Action::Unlock, Action::Skip},
        action.kind);
  }

  void sortEdges() {
    for (const Edge &edge : graph.edges)
      if (edge.action.usesNumber() && edge.action.kind != Action::Give &&
          edge.action.kind != Action::Take &&
          system[edge.action.resource].kind == Resource::Counter)
        resets.push_back(&edge);
    llvm::DenseSet<EdgeId> listed;
    for (const auto [index, place] : llvm::enumerate(view.places)) {
      hurries.push_back(!place.edges.empty() &&
                        llvm::all_of(place.edges, [&](EdgeId id) {
                          return isEager(view[id]);
                        }));
      for (const EdgeId id : place.edges) {
        const Edge &original = graph[view[id].origin];
        if (!isTracked(PlaceId(index)) && constraints.notices(original) &&
            parallel.isReachable(original.from) &&
            listed.insert(view[id].origin).second)
          loose.push_back(id);
      }
    }
  }

  void addStarts() {
    Tuple start(header);
    start[0] = question.start.index;
    for (const unsigned resource : constraints.trackedResources().set_bits())
      start[slots[resource]] = system.resources[resource].initial;
    start.push_back(view[Graph::Root].start.index);
    std::vector<Tuple> starts{start};
    for (const auto [index, environment] :
         llvm::enumerate(question.environments))
      for (Tuple partial : std::exchange(starts, {}))
        for (const Configuration state : environment.starts) {
          partial[1 + index] = state.index;
          starts.push_back(partial);
        }
    for (const Tuple &tuple : starts)
      add(tuple, {});
  }

  /// False if the tuple is known.
  bool add(llvm::ArrayRef<uint32_t> tuple, Move move) {
    if (known.contains(tuple))
      return false;
    tuple = tuple.copy(storage);
    known.insert(tuple);
    pending.push_back(visits.size());
    visits.push_back({tuple, current, move});
    cost += 1 + tuple.size() / WordsPerTuple;
    return true;
  }

  void fail(Move last) {
    if (found.badPath)
      return;
    BadPath &path = found.badPath.emplace();
    path.endsAllTasks = !last.edge;
    if (last.edge)
      path.moves.push_back(last);
    size_t at = current;
    for (; visits[at].previous != NoVisit; at = visits[at].previous)
      path.moves.push_back(visits[at].move);
    std::reverse(path.moves.begin(), path.moves.end());
    path.starts = visits[at].tuple.take_front(automata).vec();
  }

  /// Whether one more task can be at `place`, which is one of `graph`.
  bool hasRoomAt(llvm::ArrayRef<uint32_t> tuple, PlaceId place) const {
    const TaskId task = graph[place].task;
    return llvm::all_of(placesIn(tuple), [&](uint32_t index) {
      const Place &other = view.places[index];
      return (other.task != task || graph[task].isReplicated) &&
             parallel(place, other.origin);
    });
  }

  /// Once a replicated task is started, there is always one more at its start.
  bool isSupply(PlaceId place) const {
    const Task &task = view[view[place].task];
    return task.isReplicated && task.start == place;
  }

  bool arrive(Tuple &tuple, PlaceId place) const {
    if (!isTracked(place))
      return true;
    if (!hasRoomAt(tuple, view[place].origin))
      return false;
    if (llvm::count(placesIn(tuple), place.index) <
        (isSupply(place) ? 1 : constraints.saturation()))
      tuple.insert(
          std::lower_bound(tuple.begin() + header, tuple.end(), place.index),
          place.index);
    return true;
  }

  void remove(Tuple &tuple, PlaceId place) const {
    if (auto *at = std::find(tuple.begin() + header, tuple.end(), place.index);
        at != tuple.end())
      tuple.erase(at);
  }

  /// The tuples without the task that takes `edge`; none if it cannot be there.
  llvm::SmallVector<Tuple, 1> depart(llvm::ArrayRef<uint32_t> tuple,
                                     const Edge &edge) const {
    llvm::SmallVector<Tuple, 1> left;
    if (!isTracked(edge.from)) {
      if (hasRoomAt(tuple, graph[edge.origin].from))
        left.emplace_back(tuple);
      return left;
    }
    const auto copies = llvm::count(placesIn(tuple), edge.from.index);
    if (copies > 0 && !isSupply(edge.from))
      remove(left.emplace_back(tuple), edge.from);
    if (copies >= (isSupply(edge.from) ? 1 : constraints.saturation()))
      left.emplace_back(tuple);
    return left;
  }

  llvm::SmallVector<int32_t, 2> numbersAfter(const Action &action,
                                             int32_t number) const {
    const Resource &resource = system[action.resource];
    const int32_t many = constraints.saturation();
    const bool saturates =
        resource.kind == Resource::Lock ||
        (resource.kind == Resource::Counter && !resource.capacity);
    // A large count may be any large count, and so lose nothing by a step.
    const int32_t spread =
        saturates && number >= many ? std::clamp(action.value, 1, many) : 0;
    llvm::SmallVector<int32_t, 2> numbers;
    for (int32_t more = 0; more <= spread; ++more)
      if (const auto next = system.apply(
              action, (saturates ? std::min(number, many) : number) + more))
        numbers.push_back(saturates ? std::min(*next, many) : *next);
    if (saturates && number >= many && action.value > many &&
        action.kind != Action::Change)
      llvm::append_range(numbers, llvm::seq_inclusive(0, many));
    return numbers;
  }

  bool waitsForNoTask(Tuple &tuple, const Action &action) const {
    if (!action.task || view[action.task].isReplicated)
      return true;
    const Task &other = view[action.task];
    if (action.kind == Action::Spawn) {
      remove(tuple, other.end);
      return true;
    }
    return isTracked(other.end)
               ? llvm::is_contained(placesIn(tuple), other.end.index)
               : hasRoomAt(tuple, graph[action.task].end);
  }

  /// True if that gives a new tuple.
  bool complete(Tuple tuple, const Edge &edge, Move move) {
    const Action &action = edge.action;
    if (!waitsForNoTask(tuple, action) || !arrive(tuple, edge.to) ||
        (action.kind == Action::Spawn &&
         !arrive(tuple, view[action.task].start)))
      return false;
    Monitor monitor(question,
                    llvm::MutableArrayRef(tuple).take_front(automata));
    const Monitor::Outcome outcome = monitor.follow(action);
    found.usedEnvironment |=
        outcome == Monitor::Dropped && action.kind == Action::Constrained;
    if (outcome == Monitor::Fails && strategy.cutsDeepPaths &&
        monitor.fault.kind == Fault::TooDeep)
      found.wasCut = true;
    else if (outcome == Monitor::Fails)
      fail(move);
    if (outcome != Monitor::GoesOn)
      return false;
    if (action.kind == Action::Event)
      found.statesAfter.insert({move.edge, Configuration(tuple[0])});
    if (action.kind == Action::EndProcess) {
      found.exits.insert(Configuration(tuple[0]));
      return false;
    }
    if (!action.usesNumber() || !constraints.tracks(action.resource))
      return add(tuple, move);
    uint32_t &slot = tuple[slots[action.resource.index]];
    bool isNew = false;
    for (const int32_t number :
         numbersAfter(action, static_cast<int32_t>(slot))) {
      slot = number;
      isNew |= add(tuple, move);
    }
    return isNew;
  }

  void meet(const Tuple &tuple, const Edge &edge, EdgeId id) {
    const auto [entry, isNew] = partners.try_emplace(id);
    if (isNew)
      entry->second = partnersOf(view, edge);
    for (const EdgeId partner : entry->second)
      for (Tuple both : depart(tuple, view[partner])) {
        if (!parallel(graph[edge.origin].from,
                      graph[view[partner].origin].from))
          continue;
        if (arrive(both, view[partner].to))
          complete(both, edge, {edge.origin, view[partner].origin});
      }
  }

  /// True if that gives a new tuple.
  bool take(llvm::ArrayRef<uint32_t> tuple, EdgeId id) {
    const Edge &edge = view[id];
    bool isNew = false;
    for (Tuple &left : depart(tuple, edge))
      if (edge.action.kind == Action::Meet)
        meet(left, edge, id);
      else
        isNew |= complete(std::move(left), edge, {edge.origin, {}});
    return isNew;
  }

  void finish(llvm::ArrayRef<uint32_t> tuple) {
    Tuple states(tuple.take_front(automata));
    found.exits.insert(Configuration(tuple[0]));
    if (Monitor(question, states).finish() == Monitor::Fails)
      fail({});
  }

  void expand(llvm::ArrayRef<uint32_t> tuple) {
    if (llvm::all_of(placesIn(tuple), [&](uint32_t place) {
          return view[view.places[place].task].end.index == place ||
                 isSupply(PlaceId(place));
        }))
      finish(tuple);
    // One order of such steps does for all. If one of them leads back to a
    // known tuple, the other tasks must not be put off for ever.
    for (const uint32_t place : placesIn(tuple))
      if (hurries[place] &&
          llvm::all_of(view.places[place].edges,
                       [&](EdgeId id) { return take(tuple, id); }))
        return;
    for (const EdgeId id : loose)
      take(tuple, id);
    for (const uint32_t place : placesIn(tuple))
      for (const EdgeId id : view.places[place].edges)
        take(tuple, id);
  }

  const TaskSystem &system;
  const Graph &graph, &view;
  const MayHappenInParallel &parallel;
  const Constraints &constraints;
  const Question &question;
  Strategy strategy;

  size_t automata, header;
  /// Where a tuple has the number of each tracked resource.
  std::vector<size_t> slots;
  /// The edges of `graph` that do more to a counter than add and take.
  std::vector<const Edge *> resets;
  /// The edges from places that are not tracked.
  std::vector<EdgeId> loose;
  /// For each place, whether all its edges are eager.
  std::vector<bool> hurries;
  llvm::DenseMap<EdgeId, llvm::SmallVector<EdgeId, 2>> partners;

  llvm::BumpPtrAllocator storage;
  llvm::DenseSet<llvm::ArrayRef<uint32_t>> known;
  std::vector<Visit> visits;
  std::deque<size_t> pending;
  size_t current = NoVisit;
  size_t cost = 0;
  Propagated found;
};

} // namespace

Propagated propagate(const TaskSystem &system, const Graph &graph,
                     const MayHappenInParallel &parallel,
                     const Constraints &constraints, const Question &question,
                     Strategy strategy, size_t &tuplesLeft) {
  size_t stepsLeft = tuplesLeft * RefiningStepsPerTuple;
  const std::optional<Graph> view = refine(
      graph, [&](const Edge &edge) { return constraints.notices(edge); },
      Doubts::Kept, stepsLeft);
  if (!view)
    return {.ranOutOfBudget = true};
  tuplesLeft = stepsLeft / RefiningStepsPerTuple;
  return Propagation(system, graph, *view, parallel, constraints, question,
                     strategy)
      .run(tuplesLeft);
}

} // namespace pathverify::threads
