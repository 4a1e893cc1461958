#include "engine/Turns.h"

namespace pathverify {

/// An automaton that is not finite, and comes round in more configurations than
/// this, is taken to have no end of them.
constexpr size_t MaxConfigurations = 12;

const LoopShape &Turns::shapeOf(const State &state, RefinedCfg &graph,
                                NodeId head) {
  const FunctionId function = state.context->function;
  const auto [found, isNew] = shapes.try_emplace({function, head});
  if (isNew)
    found->second =
        shapeOfLoop(run.analysis, run.analysis.program.body(function),
                    graph.loopMembers(head));
  return found->second;
}

bool Turns::widen(State &state, RefinedCfg &graph, NodeId head) {
  const Strategy::Kind kind = run.strategy.kind;
  const LoopShape *loop =
      kind == Strategy::Fixpoint ? nullptr : &shapeOf(state, graph, head);
  const bool hasEvents = loop && loop->hasEvents;
  if (hasEvents && kind == Strategy::Testing)
    return false;
  return state.widen([&](CellId cell) {
    // Invariants take care of these.
    const bool isCounted = hasEvents && kind == Strategy::Summaries &&
                           (loop->counters.contains(cell) ||
                            (run.analysis.program[cell].inMemory &&
                             !run.analysis.program[cell].type.isPointer));
    return !isCounted && graph.loopWrites(head, cell);
  });
}

bool Turns::staysBounded(State &state, const Place &place) {
  for (const Object &object : state.tuple.objects) {
    if (!state.follows(object) ||
        object.acceptor->power() == Acceptor::Power::Finite)
      continue;
    auto &configurations = met[{place, object.entry}];
    if (configurations.size() < MaxConfigurations)
      configurations.insert(object.current);
    if (!configurations.contains(object.current)) {
      state.giveUp(
          "each turn of a loop or a recursion leaves {} in a new state",
          object);
      return false;
    }
  }
  return true;
}

bool Turns::mayGoRound(State &state, const Place &place) {
  run.wentRound = true;
  switch (run.strategy.kind) {
  case Strategy::FinitePaths:
    state.giveUp("finite-path verification needs code whose events are in no "
                 "loop or recursion");
    return false;
  case Strategy::Testing:
    run.gaveUpPath |= state.tuple.insertions == run.strategy.insertions;
    return state.tuple.insertions++ < run.strategy.insertions;
  case Strategy::Summaries:
    return true;
  case Strategy::Fixpoint:
    break;
  }
  return staysBounded(state, place);
}

bool Turns::mayArrive(State &state, RefinedCfg &graph, NodeId head) {
  if (run.strategy.kind == Strategy::Fixpoint &&
      run.power == Acceptor::Power::Finite)
    return true;
  const LoopShape &loop = shapeOf(state, graph, head);
  if (!loop.hasEvents)
    return true;
  const bool comesRound =
      state.move.from && graph.loopMembers(head).test(state.node.index);
  if (comesRound && !mayGoRound(state, {state.context, {}, head}))
    return false;
  return run.strategy.kind != Strategy::Summaries ||
         invariants.join(state, head, loop);
}

bool Turns::mayRecurse(State &state, FunctionId callee) {
  if (!run.analysis.calls.reach(callee).hasEvents())
    return true;
  recursive.insert(callee);
  return mayGoRound(state, {nullptr, callee, Body::entry()});
}

bool Turns::mayReturn(State &state) {
  return run.strategy.kind == Strategy::Testing ||
         !recursive.contains(state.context->function) ||
         staysBounded(state, {state.context, {}, {}});
}

bool Turns::isUnrolled(FunctionId callee) const {
  return run.strategy.kind == Strategy::Testing && recursive.contains(callee);
}

} // namespace pathverify
