#include "unfold/Unfold.h"

#include "threads/Interrupts.h"
#include "unfold/Hooks.h"
#include "unfold/Spawning.h"
#include "unfold/Walk.h"
#include <unordered_map>

namespace pathverify::threads {

/// A state with this many entries costs one more step.
constexpr size_t EntriesPerStep = 64;
/// What lies beyond a doubt serves only a proof, and there will hardly be one
/// once a path has been given up. Then it gets only this part of the budget.
constexpr size_t DoubtfulShare = 32;
constexpr unsigned QueriesPerRound = 24;

Surroundings::Surroundings(Slice &slice, const Root &root,
                           UnfoldingLimits &limits)
    : slice(slice), outsiders(slice, root.function), limits(limits),
      doubtsEndAt(limits.stepsLeft - (limits.stepsLeft / DoubtfulShare)),
      run(slice.analysis, {root.function,
                           slice.property,
                           Precision::Coarse,
                           {.kind = root.kind}}),
      names(run), interference(run.program, run.terms, names) {
  run.usesConstraints = true;
  run.report = [this](Transfer &at, const Finding &gap) {
    Thread(*this, at).giveUp(gap.text);
  };
}

int32_t Surroundings::addStart(const Situation &start) {
  std::vector<Situation> &known = starts[start.state.thread];
  const auto number = llvm::find(known, start) - known.begin();
  if (static_cast<size_t>(number) == known.size()) {
    known.push_back(start);
    newStarts.emplace_back(start.state.thread, number);
  }
  return static_cast<int32_t>(number);
}

TermId Surroundings::keyOfInterrupt(int64_t number) {
  Terms &terms = run.terms;
  return terms.make(Form::Pair, terms.constant(number, ScalarType::offset()),
                    terms.truth(true), ScalarType::boolean());
}

namespace {

/// Unfolds every thread once, against what is known of sharing so far.
class Round {
public:
  explicit Round(Surroundings &around)
      : around(around), builder(around.builder) {
    builder = {};
    around.starts.clear();
    around.newStarts.clear();
    around.queriesLeft = QueriesPerRound;
  }

  /// False if it is broken off.
  bool run() {
    beginRoot();
    while (!pending.empty() && around.limits.stepsLeft > 0) {
      if (builder.hasLostPath && around.limits.stepsLeft < around.doubtsEndAt &&
          !std::exchange(around.haltsAtDoubts, true))
        return false;
      expand(pending.front());
      pending.pop_front();
      for (const auto &[thread, number] : std::exchange(around.newStarts, {}))
        begin(thread, number);
    }
    return pending.empty();
  }

  Unfolding finish() {
    dropNeedlessVariants();
    if (!handlers.empty())
      weaveInterrupts(builder.result.system, handlers,
                      builder.resource(Resource::Variable, around.keyOfMask()),
                      around.run.kind != Root::Callable);
    builder.result.assumesSuccess = around.run.notes.has(Notes::AssumesSuccess);
    for (const auto [identity, subject] :
         llvm::zip(builder.identities, builder.result.subjects))
      describe(identity, subject);
    return builder.finish();
  }

private:
  struct Visit {
    const Situation *situation;
    PlaceId place;
    LoopTurns loops;
  };
  struct Hash {
    size_t operator()(const Situation &key) const {
      const auto hashOf = [](const auto &set) {
        return llvm::hash_combine_range(set.begin(), set.end());
      };
      return llvm::hash_combine(
          key.frame, key.after, key.tuple.variables.hash(),
          key.tuple.memory.hash(), key.tuple.facts.hash(),
          key.tuple.regions.size(), key.state.turn, hashOf(key.state.published),
          hashOf(key.state.locks), hashOf(key.state.running));
    }
  };

  PlaceId placeOf(Situation situation, LoopTurns loops) {
    const Tuple &tuple = situation.tuple;
    around.limits.spend(
        1 + ((tuple.variables.all().size() + tuple.memory.all().size() +
              tuple.regions.size() + tuple.facts.all().size()) /
             EntriesPerStep));
    const auto [entry, isNew] = places.try_emplace(std::move(situation));
    if (isNew) {
      if (++statesAt[{entry->first.frame, entry->first.after}] >
          around.limits.statesPerNode)
        around.limits.stepsLeft = 0;
      entry->second =
          builder.graph().addPlace(builder.task(entry->first.state.thread));
      pending.push_back({&entry->first, entry->second, std::move(loops)});
    }
    return entry->second;
  }

  Transfer transferAt(const Situation &situation, const LoopTurns &loops) {
    Transfer at(around.run, around.names[situation.frame], situation.after,
                situation.tuple, 0);
    at.flow = situation.flow;
    at.thread = Progress{situation.state, loops};
    return at;
  }

  void beginRoot() {
    Program &program = around.run.program;
    const FunctionId function = around.run.root.function;
    const FrameId frame = around.names.intern({around.run.root}).id;
    const TaskId task = builder.task(frame);
    builder.graph().tasks[task.index].name = program[function].name;
    std::vector<TermId> inputs;
    for (const CellId parameter : program.body(function).parameters)
      inputs.push_back(around.run.terms.leaf(
          Term::Input, static_cast<int64_t>(inputs.size()),
          program[parameter].type));
    Transfer at = transferAt({.frame = frame, .state = {frame}}, {});
    Thread first(around, at);
    first.enter(frame, inputs);
    for (const auto &[handler, interrupt] : around.slice.interrupts) {
      const ResourceId isEnabled = builder.resource(
          Resource::Variable, around.keyOfInterrupt(interrupt->number()));
      builder[isEnabled].initial = interrupt->startsEnabled ? 1 : 0;
      handlers.push_back({Spawning(first).startInterrupt(handler), isEnabled});
    }
    const PlaceId place = placeOf(first.situation(), {});
    builder.connect(builder.graph()[task].start, first.progress.edges, place);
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
      edges.push_back(test(around.names.startOf(thread), variant));
    const PlaceId place = placeOf(around.starts[thread][variant], {});
    builder.connect(builder.graph()[builder.task(thread)].start, edges, place);
  }

  void dropNeedlessVariants() {
    llvm::DenseSet<ResourceId> needless;
    for (const auto &[thread, starts] : around.starts)
      if (starts.size() == 1)
        needless.insert(
            builder.resource(Resource::Variable, around.names.startOf(thread)));
    for (Edge &edge : builder.graph().edges)
      if (edge.action.usesNumber() && needless.contains(edge.action.resource))
        edge.action = {};
  }

  void expand(const Visit &visit) {
    around.place = visit.place;
    for (around.untried = {Answers()};
         !around.untried.empty() && around.limits.stepsLeft > 0;) {
      around.answers = around.untried.extract(around.untried.begin()).value();
      walkOn(around, transferAt(*visit.situation, visit.loops),
             [&](Transfer &&at) {
               Thread thread(around, at);
               if (!thread.isNewPath())
                 return;
               thread.settle();
               const PlaceId next = placeOf(thread.situation(),
                                            std::move(thread.progress.loops));
               builder.connect(visit.place, thread.progress.edges, next);
             });
    }
  }

  void describe(TermId identity, SharedObject &subject) const {
    const bool isWholeRun = around.run.kind != Root::Callable;
    subject.isFromOutside = !isWholeRun;
    if (!identity)
      return;
    const TermId baseId = around.run.terms.address(identity).base;
    const Term &base = around.run.terms[baseId];
    subject.isFromOutside =
        !base.isPrivate() && base.kind != Term::Handle &&
        !(isWholeRun && (base.kind == Term::Global ||
                         (base.kind == Term::Constant && base.type.isPointer)));
    subject.isHandedOn = around.interference.escaped.contains(baseId);
    subject.variant = around.run.variants.lookup(identity);
    if (base.kind == Term::Global || around.names.is(baseId, Name::Variables))
      subject.variable = around.slice.program[base.cell()].name;
  }

  Surroundings &around;
  SystemBuilder &builder;
  std::unordered_map<Situation, PlaceId, Hash> places;
  llvm::DenseMap<Spot, size_t> statesAt;
  std::deque<Visit> pending;
  std::vector<Handler> handlers;
};

} // namespace

Unfolding unfold(Slice &slice, const Root &root, UnfoldingLimits &limits) {
  Surroundings around(slice, root, limits);
  const std::unique_ptr<ThreadHooks> hooks = makeHooks(around);
  around.run.threads = hooks.get();
  while (true) {
    Round round(around);
    const bool isComplete = round.run();
    if (limits.stepsLeft == 0)
      return {.ranOutOfBudget = true};
    const auto missing = around.missing.takeVector();
    for (const FunctionId function : missing)
      slice.add(function);
    if (around.interference.hasGrown() || !isComplete || !missing.empty())
      continue;
    // What no thread runs may be run by unseen code.
    for (const FunctionId function : slice.strayMentions())
      if (!around.entered.contains(function) && slice.isActive(function))
        around.interference.note(around.interference.callbacks, function);
    if (!around.interference.hasGrown())
      return round.finish();
  }
}

} // namespace pathverify::threads
