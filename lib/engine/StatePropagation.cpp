#include "engine/StatePropagation.h"

#include "constraints/Arithmetic.h"
#include "engine/Trim.h"
#include "transfer/Lifetimes.h"
#include "transfer/Objects.h"

namespace pathverify {

constexpr size_t CoarseWidth = 4, FineWidth = 32;
constexpr size_t MaxSlots = 24;
/// A function gets its budget once more for each so many nodes.
constexpr size_t NodesPerBudget = 10'000;
/// A function of so many nodes is allowed the whole budget, and no function
/// more.
constexpr size_t NodesPerAllowance = 2048;

size_t budgetFor(const Analysis &analysis, FunctionId function) {
  return analysis.options.budget *
         (1 + analysis.program.body(function).nodes.size() / NodesPerBudget);
}

size_t allowanceFor(Analysis &analysis, FunctionId function) {
  return std::min(
      size_t{analysis.options.budget} *
          (SpareNodes + analysis.program.body(function).nodes.size()) /
          NodesPerAllowance,
      budgetFor(analysis, function));
}

Transfer startOf(Run &run) {
  Transfer at(run, run.root, Body::entry(), {}, run.nextOrdinal);
  llvm::SmallVector<TermId> values;
  for (const auto [index, cell] :
       llvm::enumerate(run.program.body(run.root.function).parameters)) {
    const TermId input = run.terms.leaf(
        Term::Input, static_cast<int64_t>(index), run.program[cell].type);
    const TermId preset = run.presets.lookup(input);
    values.push_back(preset ? preset : input);
  }
  at.bindParameters(values);
  if (run.hasEvents && run.kind != Root::Callable &&
      !run.analysis.property.hasObject())
    run.subjectOf(wholeRun(run.terms)).isStatic = true;
  return at;
}

static size_t widthOf(const Run &run, const Body &body) {
  if (run.precision == Precision::Coarse)
    return CoarseWidth;
  // The depths of a run's one stack multiply with flags, and a join of two
  // keeps little.
  const size_t full =
      !run.hasEvents ? FineWidth / 4
      : run.analysis.automaton(0).pushdown && !run.analysis.property.hasObject()
          ? FineWidth * 2
          : FineWidth;
  return std::clamp(full * NodesAtFullWidth / body.nodes.size(), CoarseWidth,
                    full);
}

StatePropagation::StatePropagation(Run &run, Transfer::Sink leave)
    : run(run), graph(run.analysis.graph.graphOf(run.root.function)),
      leave(leave), limit(widthOf(run, graph.body)),
      isWaiting(graph.loops.order().size()) {
  if (run.hasEvents)
    run.reached.resize(graph.body.nodes.size());
}

bool StatePropagation::isSpent() const {
  constexpr size_t HopelessShare = 64;
  return run.work() > budget / (run.isHopeless ? HopelessShare : 1) ||
         run.isPostponed;
}

bool StatePropagation::propagate(Steps steps) {
  budget = steps.atOnce;
  firstWaiting = graph.loops.placeOf(graph.refined.advance(Body::entry()));
  waiting[firstWaiting].push_back(startOf(run).tuple);
  isWaiting.set(firstWaiting);
  for (int place; (place = isWaiting.find_first_in(firstWaiting,
                                                   isWaiting.size())) >= 0;) {
    firstWaiting = place;
    const size_t places = isWaiting.size();
    budget = std::max(budget, steps.inAll * (place + 1) / places * (place + 1) /
                                  places);
    visit(place);
    if (isSpent())
      return false;
  }
  return true;
}

StatePropagation::Loop &StatePropagation::loopAt(NodeId head) {
  Loop &loop = loops[head];
  if (std::exchange(loop.isSurveyed, true) || !run.hasEvents)
    return loop;
  Program &program = run.program;
  const unsigned first = graph.loops.placeOf(head);
  for (const NodeId id :
       graph.loops.order().slice(first, graph.loops.endOf(head) - first)) {
    const Node &node = graph.body[id];
    if (const auto *call = node.as<Call>())
      loop.hasEvents = loop.hasEvents || run.analysis.isEventful(*call);
    if (run.precision == Precision::Coarse)
      continue;
    const auto *assign = node.as<Assign>();
    if (assign ? program[assign->value].op != Op::Constant &&
                     !(program[assign->value].op == Op::Load &&
                       program[program[assign->value].cell()].isTemporary &&
                       !loop.counters.contains(program[assign->value].cell()))
               : bool(cellWrittenBy(node)))
      loop.counters.insert(cellWrittenBy(node));
    if (const auto *test = node.as<Assume>())
      program.walk(test->condition, [&](const Expr &expr) {
        constexpr size_t MaxBounds = 4;
        if (expr.op == Op::Constant && isNumber(expr.type) && expr.value != 0 &&
            loop.bounds.size() < MaxBounds &&
            !llvm::is_contained(loop.bounds, expr.value))
          loop.bounds.push_back(expr.value);
      });
  }
  return loop;
}

/// An object whose stack has cases that linear relations could tell apart.
static const Object *objectToSplit(const Transfer &at, bool isAtHead) {
  for (const Object &object : at.tuple.objects)
    if (object.cases.size() > 1 && !object.isNeutral() &&
        llvm::any_of(object.cases, [&](const Case &each) {
          return llvm::any_of(each.effect.pushed, [&](const Symbols &symbols) {
            return isAtHead || !at.run->terms.constantValue(symbols.count);
          });
        }))
      return &object;
  return nullptr;
}

void StatePropagation::merge(NodeId node, Tuple tuple, Tuples &into,
                             const Tuples::Policy &policy) {
  if (isSpent())
    return;
  Transfer at(run, run.root, node, std::move(tuple), run.nextOrdinal);
  if (const Object *split = run.precision == Precision::Coarse
                                ? nullptr
                                : objectToSplit(at, policy.widens)) {
    for (Case &each : possibleCases(at, *split)) {
      Tuple part = at.tuple;
      Object object = *split;
      part.facts = std::exchange(each.guard, {});
      object.setCases({std::move(each)});
      part.put(std::move(object));
      merge(node, std::move(part), into, policy);
    }
    return;
  }
  collect(at, node);
  trim(at, MaxSlots);
  into.add(std::move(at), policy);
}

void StatePropagation::visit(unsigned place) {
  const NodeId node = graph.loops.order()[place];
  const auto found = waiting.find(place);
  llvm::SmallVector<Tuple, 2> tuples(std::move(found->second));
  waiting.erase(found);
  isWaiting.reset(place);
  if (run.hasEvents)
    run.reached.set(node.index);
  if (graph.loops.isHead(node)) {
    Loop &loop = loopAt(node);
    const bool comesRound = place != graph.loops.placeOf(node);
    if (!comesRound && run.precision != Precision::Coarse)
      loop.invariants.takeAll();
    run.notes.set(Notes::MayStop, comesRound);
    run.notes.set(Notes::GoesRound, comesRound && loop.hasEvents);
    const auto isFlag = [&](CellId cell) {
      return run.hasEvents && !loop.counters.contains(cell);
    };
    for (Tuple &tuple : tuples) {
      tuple.isCounting &= comesRound;
      merge(node, std::move(tuple), loop.invariants,
            {limit, true, loop.bounds, isFlag, !comesRound});
    }
    tuples = loop.invariants.takeChanged();
    place = graph.loops.placeOf(node);
  } else if (tuples.size() > 1 &&
             (graph.refined.isJoin(node) || tuples.size() > limit ||
              (run.precision == Precision::Coarse &&
               graph.body[node].as<Call>()))) {
    Tuples merged;
    for (Tuple &tuple : tuples)
      merge(node, std::move(tuple), merged, {limit});
    tuples = merged.takeAll();
  }
  // Tuples that do the same at this node give the same names to what they make.
  const uint32_t ordinal = run.nextOrdinal;
  for (Tuple &tuple : tuples) {
    if (isSpent())
      return;
    Transfer at(run, run.root, node, std::move(tuple), ordinal);
    if (at.tuple.memory.all().size() + at.tuple.facts.all().size() >
            4 * MaxSlots &&
        run.steps % MaxSlots == 0) {
      at.ordinal = run.nextOrdinal;
      collect(at, node);
      trim(at, MaxSlots);
    }
    std::move(at).execute([&](Transfer &&next) {
      if (next.flow == Transfer::Flow::Leaves)
        leave(std::move(next));
      else
        arrive(std::move(next), place);
    });
  }
}

void StatePropagation::arrive(Transfer &&at, unsigned from) {
  const llvm::ArrayRef<NodeId> successors = at.successors();
  for (const NodeId &successor : successors) {
    const NodeId next = graph.refined.advance(successor);
    unsigned place = graph.loops.placeOf(next);
    if (graph.loops.isHead(next) && place <= from &&
        from < graph.loops.endOf(next))
      place = graph.loops.endOf(next);
    waiting[place].push_back(
        &successor == &successors.back() ? std::move(at.tuple) : at.tuple);
    isWaiting.set(place);
    firstWaiting = std::min(firstWaiting, place);
  }
}

} // namespace pathverify
