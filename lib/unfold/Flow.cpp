#include "unfold/Flow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify::threads {

void forEachOperand(const Node &node, llvm::function_ref<void(ExprId)> visit) {
  llvm::SmallVector<ExprId, 6> operands;
  if (const auto *assign = node.as<Assign>()) {
    operands = {assign->address, assign->value, assign->replaces,
                assign->order};
  } else if (const auto *assume = node.as<Assume>()) {
    operands = {assume->condition};
  } else if (const auto *overwrite = node.as<Overwrite>()) {
    operands = {overwrite->address, overwrite->source};
  } else if (const auto *call = node.as<Call>()) {
    operands = {call->pointer, call->dynamicType};
    for (const Argument &argument : call->arguments)
      operands.push_back(argument.value);
  }
  for (const ExprId operand : operands)
    if (operand)
      visit(operand);
}

Flow::Flow(Program &program, const Body &body)
    : ranks(body.nodes.size()), loops(body.nodes.size()) {
  walk(body);
  findLoops(body);
  findLiveness(program, body);
}

void Flow::walk(const Body &body) {
  llvm::BitVector isSeen(body.nodes.size()), isOpen(body.nodes.size());
  std::vector<std::pair<NodeId, llvm::SmallVector<NodeId, 4>>> path;
  const auto arrive = [&](NodeId node) {
    if (isSeen.test(node.index))
      return;
    isSeen.set(node.index);
    isOpen.set(node.index);
    path.emplace_back(node, body[node].allSuccessors());
  };
  for (arrive(Body::entry()); !path.empty();) {
    auto &[node, successors] = path.back();
    if (successors.empty()) {
      isOpen.reset(node.index);
      ranks[node.index] = order.size();
      order.push_back(node);
      path.pop_back();
      continue;
    }
    const NodeId next = successors.pop_back_val();
    if (isOpen.test(next.index))
      backEdges.insert({node, next});
    arrive(next);
  }
}

void Flow::findLoops(const Body &body) {
  if (backEdges.empty())
    return;
  std::vector<llvm::SmallVector<NodeId, 2>> before(body.nodes.size());
  for (const NodeId node : order)
    for (const NodeId next : body[node].allSuccessors())
      before[next.index].push_back(node);
  // Inner heads come first.
  for (const NodeId head : order) {
    llvm::SetVector<NodeId> members;
    for (const NodeId last : before[head.index])
      if (goesBack(last, head))
        members.insert(last);
    for (size_t next = 0; next < members.size(); ++next) {
      const NodeId member = members[next];
      if (!loops[member.index])
        loops[member.index] = head;
      if (member != head && rankOf(member) < rankOf(head))
        members.insert(before[member.index].begin(),
                       before[member.index].end());
    }
  }
}

void Flow::findLiveness(Program &program, const Body &body) {
  std::vector<llvm::SmallVector<unsigned, 2>> reads(body.nodes.size());
  for (const auto [node, read] : llvm::zip(body.nodes, reads)) {
    const auto note = [&, &read = read](CellId cell) {
      if (cell && !program[cell].inMemory)
        read.push_back(numbers.try_emplace(cell, numbers.size()).first->second);
    };
    forEachOperand(node, [&](ExprId operand) {
      program.walk(operand, [&](const Expr &part) {
        note(part.op == Op::Load ? part.cell() : CellId());
      });
    });
    if (const auto *call = node.as<Call>(); call && call->isMacro)
      note(call->result);
    if (node.as<Exit>())
      note(body.result);
  }

  live.assign(body.nodes.size(), llvm::BitVector(numbers.size()));
  for (bool isSettled = false; !std::exchange(isSettled, true);)
    for (const NodeId id : order) {
      const Node &node = body[id];
      llvm::BitVector needed(numbers.size());
      for (const NodeId next : node.allSuccessors())
        needed |= live[next.index];
      if (const auto *assign = node.as<Assign>())
        if (const auto written = numbers.find(assign->cell);
            written != numbers.end())
          needed.reset(written->second);
      if (const auto *call = node.as<Call>();
          call && numbers.contains(call->result))
        needed.reset(numbers.lookup(call->result));
      for (const unsigned read : reads[id.index])
        needed.set(read);
      isSettled &= needed == live[id.index] || backEdges.empty();
      live[id.index] = std::move(needed);
    }
}

bool Flow::isLive(CellId variable, NodeId node) const {
  const auto found = numbers.find(variable);
  return found != numbers.end() && live[node.index].test(found->second);
}

} // namespace pathverify::threads
