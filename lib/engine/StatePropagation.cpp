#include "engine/StatePropagation.h"

#include "engine/Lifetimes.h"
#include "engine/Objects.h"
#include "engine/Renaming.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// A run that must be repeated goes on a little, to find what else it lacks.
constexpr size_t OutdatedVisits = 1000;

/// Past these numbers of tuples at one node, further ones keep less. That can
/// cost a proof, but a spent budget would cost it as well.
constexpr unsigned SmallCrowd = 32;
constexpr unsigned LargeCrowd = 512;
constexpr size_t MaxTupleSize = 256;

bool StatePropagation::propagate(size_t budget) {
  if (!rootContext.function)
    begin();
  while (nextVisit < trail.visits.size() || !returns.empty()) {
    if (run.isOutdated)
      lastOutdatedVisit =
          std::min(lastOutdatedVisit, trail.visits.size() + OutdatedVisits);
    if (trail.visits.size() > std::min(budget, lastOutdatedVisit))
      return false;
    if (returns.empty()) {
      visit(VisitId(nextVisit++));
      continue;
    }
    const auto [callee, caller, ending] = returns.front();
    returns.pop_front();
    resume(*callee, callee->callers[caller], ending);
  }
  return true;
}

std::vector<Path> StatePropagation::latestPaths() const {
  constexpr size_t Samples = 6;
  constexpr size_t Spacing = 97;
  std::vector<Path> paths;
  for (size_t back = 1; back < std::min(trail.visits.size(), Samples * Spacing);
       back += Spacing)
    if (const Move &move = trail.visits[trail.visits.size() - back].arrival;
        move.from)
      if (std::optional<Path> path = trail.pathTo(move, analysis))
        paths.push_back(std::move(*path));
  return paths;
}

void StatePropagation::begin() {
  if (analysis.guide)
    analysis.guide->begins();
  rootContext.function = run.root.function;
  const Tuple empty{.seesInitialValues = run.root.kind == Root::Main};
  State state(run, rootContext, Body::entry(), empty, {});
  addStaticObjects(state);
  for (const auto [index, cell] :
       llvm::enumerate(analysis.program.body(run.root.function).parameters))
    state.store({state.addressOf(cell),
                 analysis.terms.leaf(Term::Input, static_cast<int64_t>(index),
                                     analysis.program[cell].type),
                 cell});
  flow(std::move(state), Body::entry());
}

void StatePropagation::flow(State &&state, NodeId via) {
  RefinedCfg &graph = analysis.graph.graphOf(state.context->function);
  const NodeId next = graph.advance(via);
  if (analysis.guide && !analysis.guide->leads(state, via, next))
    return;
  unsigned &crowd = crowds[{state.context->function, next}];
  if (crowd > SmallCrowd)
    state.forgetBystanders();
  if (crowd > LargeCrowd && run.strategy.kind != Strategy::Testing)
    state.forgetConstraints();
  const bool isLoopHead = graph.isLoopHead(next);
  if (isLoopHead)
    cutChains(state);
  if (state.tuple.memory.all().size() + state.tuple.facts.all().size() >
      MaxTupleSize) {
    state.reportLimit("there are too many values to track");
    return;
  }
  const bool isWidened = isLoopHead && turns.widen(state, graph, next);
  forgetDeadVariables(state, graph, next);
  // Most nodes change nothing, and the tuple has been tidied before.
  const Tuple *tuple = state.move.from ? trail[state.move.from].tuple : nullptr;
  if (isLoopHead || !tuple || state.tuple != *tuple) {
    if (!forgetUnreachable(state) ||
        (isLoopHead && !turns.mayArrive(state, graph, next))) {
      run.hasCompletePath = true;
      return;
    }
    if (run.strategy.kind != Strategy::Summaries &&
        (isLoopHead || state.madeLeaf()))
      renumber(analysis.terms, state.tuple, state.context->pinned);
    tuple = tuples.intern(std::move(state.tuple));
  }
  if (!seen.insert({state.context, next, tuple}).second) {
    run.hasCompletePath |= isLoopHead;
    return;
  }
  ++crowd;
  state.move.via = via;
  state.move.graph = &graph;
  trail.visits.push_back(
      {state.context, next, tuple, std::move(state.move), isWidened});
}

void StatePropagation::flowOn(State &&state) {
  const auto &successors =
      analysis.program.body(state.context->function)[state.node].successors;
  if (successors.empty()) {
    ++run.completePaths;
    run.hasCompletePath = true;
    return;
  }
  for (const NodeId next : llvm::drop_end(successors))
    flow(State(state), next);
  flow(std::move(state), successors.back());
}

void StatePropagation::visit(VisitId id) {
  const Visit &visit = trail[id];
  const FunctionId function = visit.context->function;
  const Node &node = analysis.program.body(function)[visit.node];
  State state(run, *visit.context, visit.node, *visit.tuple, id);
  const auto *called = node.as<Call>();
  if (!analysis.graph.graphOf(function).isInAlphabet(visit.node)) {
    state.move.choices.callee = called ? called->callee : FunctionId();
    flowOn(std::move(state));
  } else if (called) {
    call(std::move(state), *called);
  } else if (const auto *exit = node.as<Exit>()) {
    leave(std::move(state), exit->byException);
  } else if (execute(state, node)) {
    flowOn(std::move(state));
  }
}

static bool raise(State &state, const Throw &thrown) {
  Exception &current = state.tuple.exception;
  if (thrown.type)
    current = {thrown.type, thrown.byLibrary};
  current.isJump = false;
  return !current.isUnseen || thrown.hasHandler || state.context->hasHandler;
}

static bool handle(State &state, const Catch &handler) {
  Exception &current = state.tuple.exception;
  const auto catches = [&](TypeId type) {
    return state.analysis().program.source().catches(type, current.type);
  };
  if (current.type && (llvm::any_of(handler.earlier, catches) ||
                       (handler.type && !catches(handler.type))))
    return false;
  if (handler.passesOn)
    return !current.isUnseen || handler.hasHandler || state.context->hasHandler;
  current.isUnseen = false;
  return true;
}

static void endScope(State &state, CellId variable) {
  const TermId address = state.addressOf(variable);
  endStorage(state, [&](TermId base) { return base == address; });
}

bool StatePropagation::execute(State &state, const Node &node) {
  if (const auto *test = node.as<Assume>())
    return state.pass(*test);
  if (const auto *thrown = node.as<Throw>())
    return raise(state, *thrown);
  if (const auto *handler = node.as<Catch>())
    return handle(state, *handler);
  if (const auto *assign = node.as<Assign>()) {
    state.assign(*assign);
  } else if (const auto *overwrite = node.as<Overwrite>()) {
    state.overwrite(*overwrite);
  } else if (const auto *end = node.as<EndScope>()) {
    endScope(state, end->variable);
  } else if (const auto *unmodelled = node.as<Unmodelled>()) {
    state.reportLimit(unmodelled->what + " is not modelled");
    state.tuple.doubt = Doubt::Unmodelled;
  }
  return true;
}

std::set<Configuration> StatePropagation::statesAfter(NodeId node) const {
  const auto startsThere = [&](const Move &move) {
    return move.from && trail[move.from].context == &rootContext &&
           trail[move.from].node == node;
  };
  std::set<Configuration> states;
  for (const Visit &visit : trail.visits)
    if (startsThere(visit.arrival))
      for (const Object &object : visit.tuple->objects)
        if (object.protocol == analysis.propertyId)
          states.insert(object.current);
  for (const Finding &finding : run.findings)
    if (finding.sink && startsThere(finding.move))
      states.insert(finding.sink);
  return states;
}

} // namespace pathverify
