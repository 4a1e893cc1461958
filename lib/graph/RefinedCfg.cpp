#include "graph/RefinedCfg.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

llvm::SmallVector<ExprId, 4> operandsOf(const Node &node) {
  if (const auto *assign = node.as<Assign>())
    return {assign->address, assign->value};
  if (const auto *assume = node.as<Assume>())
    return {assume->condition};
  if (const auto *overwrite = node.as<Overwrite>())
    return {overwrite->address, overwrite->source};
  llvm::SmallVector<ExprId, 4> operands;
  if (const auto *call = node.as<Call>()) {
    operands = {call->pointer, call->dynamicType};
    for (const Argument &argument : call->arguments)
      operands.push_back(argument.value);
  }
  return operands;
}

CellId cellWrittenBy(const Node &node) {
  if (const auto *assign = node.as<Assign>())
    return assign->cell;
  const auto *call = node.as<Call>();
  return call && !call->isMacro ? call->result : CellId();
}

RefinedCfg::RefinedCfg(Program &program, const Body &body, Alphabet &alphabet)
    : program(program), body(body), shape(std::make_shared<Shape>(body)),
      named(namedBy(alphabet)) {
  collapseAll();
}

RefinedCfg::RefinedCfg(const RefinedCfg &older, llvm::BitVector named)
    : program(older.program), body(older.body), shape(older.shape),
      named(std::move(named)) {
  collapseAll();
}

std::unique_ptr<RefinedCfg> RefinedCfg::refinedAgain(Alphabet &alphabet) const {
  llvm::BitVector now = namedBy(alphabet);
  if (now == named)
    return nullptr;
  return std::make_unique<RefinedCfg>(RefinedCfg(*this, std::move(now)));
}

llvm::BitVector RefinedCfg::namedBy(Alphabet &alphabet) const {
  llvm::BitVector nodes(body.nodes.size());
  for (const NodeId id : shape->postOrder)
    if (alphabet.names(body[id]))
      nodes.set(id.index);
  return nodes;
}

void RefinedCfg::collapseAll() {
  representatives.resize(body.nodes.size());
  detours.resize(body.nodes.size());
  // Every cycle has a head, so with those settled, successors always come
  // first.
  for (const unsigned head : shape->heads.set_bits())
    representatives[head] = NodeId(head);
  for (const NodeId id : shape->postOrder)
    if (!isLoopHead(id))
      collapse(id);
}

RefinedCfg::Shape::Shape(const Body &body)
    : predecessors(body.nodes.size()), heads(body.nodes.size()) {
  for (const auto [index, node] : llvm::enumerate(body.nodes))
    for (const NodeId next : node.allSuccessors())
      predecessors[next.index].emplace_back(index);
  llvm::BitVector seen(body.nodes.size());
  llvm::BitVector open(body.nodes.size());
  std::vector<std::pair<NodeId, llvm::SmallVector<NodeId, 4>>> stack;
  const auto enter = [&](NodeId id) {
    seen.set(id.index);
    open.set(id.index);
    stack.emplace_back(id, body[id].allSuccessors());
  };
  for (enter(Body::entry()); !stack.empty();) {
    auto &[id, pending] = stack.back();
    if (pending.empty()) {
      open.reset(id.index);
      postOrder.push_back(id);
      stack.pop_back();
      continue;
    }
    const NodeId next = pending.pop_back_val();
    if (open.test(next.index))
      loops[next].latches.push_back(id);
    else if (!seen.test(next.index))
      enter(next);
  }
  for (const auto &[head, loop] : loops)
    heads.set(head.index);
}

void RefinedCfg::collapse(NodeId id) {
  const auto &successors = body[id].successors;
  const bool stays = isInAlphabet(id) || successors.empty() ||
                     llvm::any_of(successors, [&](NodeId next) {
                       return advance(next) != advance(successors.front());
                     });
  if (stays) {
    representatives[id.index] = id;
    return;
  }
  const NodeId nearest =
      *llvm::min_element(successors, [&](NodeId a, NodeId b) {
        return detours[a.index].second < detours[b.index].second;
      });
  representatives[id.index] = advance(nearest);
  detours[id.index] = {nearest, detours[nearest.index].second + 1};
}

std::vector<NodeId> RefinedCfg::detour(NodeId node) const {
  std::vector<NodeId> removed;
  for (; !contains(node); node = detours[node.index].first)
    removed.push_back(node);
  return removed;
}

void RefinedCfg::findReaders() {
  for (const unsigned index : named.set_bits()) {
    const NodeId id(index);
    const Node &node = body[id];
    for (const ExprId operand : operandsOf(node))
      program.walk(operand, [&](const Expr &expr) {
        if (expr.op == Op::Load)
          readers[expr.cell()].push_back(id);
      });
    if (const auto *exit = node.as<Exit>();
        exit && !exit->byException && body.result)
      readers[body.result].push_back(id);
    if (const auto *call = node.as<Call>();
        call && call->isMacro && call->result)
      readers[call->result].push_back(id);
  }
}

bool RefinedCfg::isLive(CellId cell, NodeId node) {
  if (!std::exchange(knowsReaders, true))
    findReaders();
  const auto [found, isNew] = liveness.try_emplace(cell, body.nodes.size());
  llvm::BitVector &live = found->second;
  if (!isNew)
    return live.test(node.index);
  const bool isOneScalar = !program[cell].inMemory;
  for (auto pending = readers.lookup(cell); !pending.empty();) {
    const NodeId id = pending.pop_back_val();
    if (live.test(id.index))
      continue;
    live.set(id.index);
    for (const NodeId earlier : shape->predecessors[id.index])
      if (!isOneScalar || cellWrittenBy(body[earlier]) != cell)
        pending.push_back(earlier);
  }
  return live.test(node.index);
}

const RefinedCfg::Loop &RefinedCfg::loopAt(NodeId head) {
  Loop &loop = shape->loops.find(head)->second;
  if (!loop.members.empty())
    return loop;
  loop.members.resize(body.nodes.size());
  llvm::SmallVector<NodeId> pending(loop.latches.begin(), loop.latches.end());
  for (pending.push_back(head); !pending.empty();) {
    const NodeId id = pending.pop_back_val();
    if (loop.members.test(id.index))
      continue;
    loop.members.set(id.index);
    if (const CellId written = cellWrittenBy(body[id]))
      loop.written.insert(written);
    loop.hasCalls |= body[id].as<Call>() != nullptr;
    if (id != head)
      llvm::append_range(pending, shape->predecessors[id.index]);
  }
  return loop;
}

bool RefinedCfg::loopWrites(NodeId head, CellId cell) {
  const Loop &loop = loopAt(head);
  return loop.written.contains(cell) ||
         (loop.hasCalls && program[cell].inMemory);
}

} // namespace pathverify
