// Which branches matter, and the ways past all the others.
#include "unfold/Slice.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

llvm::ArrayRef<NodeId> Slice::successorsOf(const Node &node) {
  const auto *call = node.as<Call>();
  const auto *thrown = node.as<Throw>();
  if ((thrown && thrown->byLibrary) ||
      (call && call->callee && !call->dynamicType &&
       !calls.mayReturn(call->callee)))
    return {};
  return node.successors;
}

/// Whether the branch leaves a loop that does nothing but wait for it to.
bool Slice::isSpin(const FunctionGraph &graph, const Member &member,
                   NodeId branch) const {
  const Body &body = graph.body;
  const NodeId head = graph.loops.loopOf(branch);
  llvm::SetVector<NodeId> loop;
  const auto comesBack = [&](NodeId arm) {
    llvm::SetVector<NodeId> reached;
    reached.insert(arm);
    for (size_t next = 0; next < reached.size(); ++next)
      if (reached[next] != branch)
        for (const NodeId after : body[reached[next]].successors)
          if (member.parts[after.index] != Part::Matters &&
              graph.loops.contains(head, after))
            reached.insert(after);
    if (reached.contains(branch))
      loop.set_union(reached);
    return reached.contains(branch);
  };
  const auto &arms = body[branch].successors;
  const auto returning = static_cast<size_t>(llvm::count_if(arms, comesBack));
  if (returning == 0 || returning == arms.size())
    return false;
  const auto reads = [&](ExprId expr, CellId cell) {
    bool found = false;
    program.walk(expr, [&](const Expr &part) {
      found |= part.op == Op::Load && part.cell() == cell;
    });
    return found;
  };
  // A loop that steps through something ends by itself.
  const auto *test = body[arms.front()].as<Assume>();
  return test && llvm::none_of(loop, [&](NodeId node) {
           const auto *step = body[node].as<Assign>();
           return step && program[step->cell].kind == Cell::Local &&
                  reads(step->value, step->cell) &&
                  reads(test->condition, step->cell);
         });
}

void Slice::makeDecisive(const Body &body, Member &member, NodeId branch) {
  for (const NodeId arm : body[branch].successors)
    if (const auto *assume = body[arm].as<Assume>()) {
      member.decisive.set(arm.index);
      need(assume->condition, Need::Control);
    }
}

// A branch matters if its arms differ in the first node that does.
void Slice::findBranches(FunctionId function, Member &member) {
  const Body &body = program.body(function);
  // A library's function is to take one known path, or else be passed over.
  const bool isLibrary = program[function].inSystemHeader;
  const Part least = isLibrary ? Part::Spoils : Part::Matters;
  if (isLibrary && !member.isActive)
    return;
  const FunctionGraph &graph = analysis.graph.graphOf(function);
  const NodeId exit(body.nodes.size());
  std::vector<NodeId> first(body.nodes.size());
  const auto matters = [&](NodeId id) {
    member.parts[id.index] = Part::Matters;
    makeDecisive(body, member, id);
    set(member.isActive, true);
    set(member.matters, !isLibrary);
  };
  for (bool isSettled = false; !std::exchange(isSettled, true);)
    for (const NodeId id : llvm::reverse(graph.loops.order())) {
      const Node &node = body[id];
      NodeId next = node.as<Exit>() ? exit : NodeId();
      for (const NodeId after : successorsOf(node)) {
        if (next && first[after.index] && first[after.index] != next &&
            member.parts[id.index] != Part::Matters)
          matters(id);
        next = next ? next : first[after.index];
      }
      if (member.parts[id.index] >= least)
        next = id;
      isSettled &= std::exchange(first[id.index], next) == next;
    }

  for (const NodeId id : llvm::reverse(graph.loops.order())) {
    const auto &arms = body[id].successors;
    const auto *test = arms.size() > 1 ? body[arms[0]].as<Assume>() : nullptr;
    if (!test || member.decisive.test(arms[0].index))
      continue;
    if (member.parts[id.index] == Part::Matters ||
        (graph.loops.loopOf(id) && !isLibrary && isSpin(graph, member, id))) {
      matters(id);
      hasGrown = true;
      continue;
    }
    // What an assertion demands of tracked values holds after it.
    if (first[id.index] && tracksAll(test->condition) &&
        llvm::any_of(arms, [&](NodeId arm) { return !first[arm.index]; }))
      makeDecisive(body, member, id);
  }
}

bool Slice::isStop(FunctionId function, NodeId id) {
  const Member &member = members.find(function)->second;
  const Node &node = program.body(function)[id];
  if (const auto *scope = node.as<EndScope>())
    return program[scope->variable].inMemory &&
           !program[function].inSystemHeader;
  return node.as<Exit>() || node.as<Catch>() ||
         member.decisive.test(id.index) ||
         (member.parts[id.index] != Part::None && !node.as<Skip>() &&
          !node.as<Assume>());
}

llvm::ArrayRef<Way> Slice::waysOn(FunctionId function, NodeId after,
                                  NodeId landing, bool isUnderHandler) {
  Member &member = members.find(function)->second;
  const auto [entry, isNew] =
      member.ways.try_emplace({after, landing, isUnderHandler});
  if (!isNew)
    return entry->second;
  const Body &body = program.body(function);
  const LoopNest &loops = analysis.graph.graphOf(function).loops;
  std::vector<Way> reached;
  llvm::DenseSet<std::pair<NodeId, unsigned>> seen;
  const auto go = [&](Way way, NodeId to, bool isAbrupt) {
    if (way.node && to && loops.isHead(to) && loops.contains(to, way.node))
      way.head = to;
    way.node = to;
    way.isAbrupt |= isAbrupt;
    if (to && seen.insert({to, way.isAbrupt ? 1 : 0}).second)
      reached.push_back(way);
  };
  const auto goPast = [&](const Way &way, llvm::ArrayRef<NodeId> next) {
    for (const NodeId to : next)
      go(way, to, false);
    if (const auto *call = body[way.node].as<Call>())
      go(way, call->onJump, true);
  };
  if (!after)
    go({}, Body::entry(), false);
  else if (landing)
    go({after}, landing, false);
  else
    goPast({after}, body[after].successors);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Way way = reached[next];
    if (isStop(function, way.node)) {
      entry->second.push_back(way);
      continue;
    }
    goPast(way, successorsOf(body[way.node]));
    if (const auto *call = body[way.node].as<Call>();
        call && (call->hasHandler || isUnderHandler))
      go(way, call->onThrow, true);
  }
  return entry->second;
}

} // namespace pathverify::threads
