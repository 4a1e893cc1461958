#include "unfold/Unfold.h"

#include "unfold/Step.h"
#include <unordered_map>

namespace pathverify::threads {

/// A state with this many entries costs one more step.
constexpr size_t EntriesPerStep = 64;
constexpr unsigned QueriesPerRound = 12;

int32_t Surroundings::addStart(const ThreadState &start) {
  std::vector<ThreadState> &known = starts[start.thread];
  const auto number = llvm::find(known, start) - known.begin();
  if (static_cast<size_t>(number) == known.size()) {
    known.push_back(start);
    newStarts.emplace_back(start.thread, number);
  }
  return static_cast<int32_t>(number);
}

namespace {

/// Unfolds every thread once, against what is known of sharing so far.
class Round {
public:
  explicit Round(Surroundings &around)
      : around(around), builder(around.builder) {
    builder = {};
    around.starts.clear();
    around.queriesLeft = QueriesPerRound;
  }

  /// False if the budget runs out.
  bool run() {
    beginRoot();
    while (!pending.empty() && around.limits.stepsLeft > 0) {
      expand(pending.front());
      pending.pop_front();
      for (const auto &[thread, number] : std::exchange(around.newStarts, {}))
        begin(thread, number);
    }
    return pending.empty();
  }

  Unfolding finish() {
    dropNeedlessVariants();
    for (const auto [identity, subject] :
         llvm::zip(builder.identities, builder.result.subjects))
      describe(identity, subject);
    return builder.finish();
  }

private:
  struct Visit {
    const ThreadState *state;
    PlaceId place;
    Loops loops;
  };
  struct Hash {
    size_t operator()(const ThreadState &state) const { return state.hash(); }
  };

  PlaceId placeOf(ThreadState state, Loops loops) {
    around.limits.spend(state.size() / EntriesPerStep);
    const auto [entry, isNew] = places.try_emplace(std::move(state));
    if (isNew) {
      if (++statesAt[{entry->first.frame, entry->first.after}] >
          around.limits.statesPerNode)
        around.limits.stepsLeft = 0;
      entry->second =
          builder.graph().addPlace(builder.task(entry->first.thread));
      pending.push_back({&entry->first, entry->second, std::move(loops)});
    }
    return entry->second;
  }

  void beginRoot() {
    Program &program = around.slice.program;
    const FunctionId function = around.root.function;
    const FrameId frame = around.names.intern(Frame{.function = function});
    const TaskId task = builder.task(frame);
    builder.graph().tasks[task.index].name = program[function].name;
    std::vector<TermId> inputs;
    for (const CellId parameter : program.body(function).parameters)
      inputs.push_back(around.terms.leaf(Term::Input,
                                         static_cast<int64_t>(inputs.size()),
                                         program[parameter].type));
    Choices none;
    Step first(around, {.thread = frame}, {}, none);
    first.enter(frame, inputs);
    const PlaceId place = placeOf(std::move(first.state), {});
    builder.connect(builder.graph()[task].start, {}, place);
  }

  Edge test(TermId key, int32_t number) {
    return {.action = {.kind = Action::Change,
                       .resource = builder.resource(Resource::Variable, key),
                       .expected = number,
                       .value = number}};
  }

  /// A thread that is started in several states is told which by a variable.
  void begin(FrameId thread, int32_t variant) {
    llvm::SmallVector<Edge, 2> edges;
    if (around.slice.hasScheduler)
      edges.push_back(test({}, 1));
    if (!around.names[thread].isAnonymous)
      edges.push_back(test(around.names.variable(thread, {}), variant));
    const PlaceId place = placeOf(around.starts[thread][variant], {});
    builder.connect(builder.graph()[builder.task(thread)].start, edges, place);
  }

  void dropNeedlessVariants() {
    llvm::DenseSet<ResourceId> needless;
    for (const auto &[thread, starts] : around.starts)
      if (starts.size() == 1)
        needless.insert(builder.resource(Resource::Variable,
                                         around.names.variable(thread, {})));
    for (Edge &edge : builder.graph().edges)
      if (edge.action.usesNumber() && needless.contains(edge.action.resource))
        edge.action = {};
  }

  void expand(const Visit &visit) {
    const TaskId task = builder.graph()[visit.place].task;
    Choices choices;
    do {
      Step step(around, *visit.state, visit.loops, choices);
      step.run();
      if (step.outcome == Step::Outcome::Impossible)
        continue;
      const PlaceId next =
          step.outcome == Step::Outcome::GoesOn
              ? placeOf(std::move(step.state), std::move(step.loops))
          : step.outcome == Step::Outcome::Ends
              ? builder.graph()[task].end
              : builder.graph().addPlace(task);
      builder.connect(visit.place, step.edges, next);
    } while (choices.advance() && around.limits.stepsLeft > 0);
  }

  void describe(TermId identity, Subject &subject) const {
    const bool isWholeRun = around.root.kind != Root::Callable;
    subject.isFromOutside = !isWholeRun;
    if (!identity)
      return;
    const TermId baseId = around.terms.address(identity).base;
    const Term &base = around.terms[baseId];
    subject.isFromOutside = !base.isPrivate() && base.kind != Term::Handle &&
                            !(isWholeRun && base.kind == Term::Global);
    subject.isHandedOn = around.sharing.escaped.contains(baseId);
    subject.traits = around.traits.lookup(identity);
    if (base.kind == Term::Global || around.names.is(baseId, Name::Variables))
      subject.variable = around.slice.program[base.cell()].name;
  }

  Surroundings &around;
  SystemBuilder &builder;
  std::unordered_map<ThreadState, PlaceId, Hash> places;
  llvm::DenseMap<Spot, size_t> statesAt;
  std::deque<Visit> pending;
};

} // namespace

Unfolding unfold(Slice &slice, const Root &root, UnfoldingLimits &limits) {
  Surroundings around(slice, root, limits);
  std::vector<FunctionId> strays = slice.strayMentions();
  while (true) {
    Round round(around);
    if (!round.run() || limits.stepsLeft == 0)
      return {.ranOutOfBudget = true};
    if (around.sharing.hasGrown())
      continue;
    // What no thread runs may be run by unseen code.
    for (const FunctionId function : std::exchange(strays, {}))
      if (!around.entered.contains(function) && slice.isActive(function))
        around.sharing.note(around.sharing.callbacks, function);
    if (!around.sharing.hasGrown())
      return round.finish();
  }
}

} // namespace pathverify::threads
