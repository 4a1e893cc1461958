#include "graph/LoopNest.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// A depth-first walk. Times count from 1.
struct LoopNest::Walk {
  std::vector<unsigned> entered, left;
  std::vector<NodeId> postOrder;

  bool isAbove(NodeId upper, NodeId lower) const {
    return entered[upper.index] <= entered[lower.index] &&
           left[lower.index] <= left[upper.index];
  }
};

LoopNest::LoopNest(const Body &body) : facts(body.nodes.size()) {
  Walk walk{std::vector<unsigned>(facts.size()),
            std::vector<unsigned>(facts.size())};
  unsigned time = 0;
  std::vector<std::pair<NodeId, llvm::SmallVector<NodeId, 4>>> stack;
  const auto enter = [&](NodeId id) {
    walk.entered[id.index] = ++time;
    stack.emplace_back(id, body[id].allSuccessors());
  };
  for (enter(Body::entry()); !stack.empty();) {
    auto &[id, pending] = stack.back();
    if (pending.empty()) {
      walk.left[id.index] = ++time;
      walk.postOrder.push_back(id);
      stack.pop_back();
      continue;
    }
    const NodeId next = pending.pop_back_val();
    facts[next.index].predecessors.push_back(id);
    if (walk.entered[next.index] == 0)
      enter(next);
  }
  findLoops(walk);
  arrange(walk);
}

// Inner loops come first, and from then on stand for all their nodes.
void LoopNest::findLoops(const Walk &walk) {
  for (const NodeId head : walk.postOrder) {
    llvm::SmallVector<NodeId> pending;
    for (const NodeId earlier : predecessors(head))
      if (walk.isAbove(head, earlier))
        pending.push_back(earlier);
    facts[head.index].end = pending.size();
    while (!pending.empty()) {
      NodeId member = pending.pop_back_val();
      while (facts[member.index].loop)
        member = facts[member.index].loop;
      if (member == head || !walk.isAbove(head, member))
        continue;
      facts[member.index].loop = head;
      llvm::append_range(pending, predecessors(member));
    }
  }
}

void LoopNest::arrange(const Walk &walk) {
  std::vector<NodeId> outermost;
  llvm::DenseMap<NodeId, std::vector<NodeId>> members;
  for (const NodeId id : walk.postOrder)
    (facts[id.index].loop ? members[facts[id.index].loop] : outermost)
        .push_back(id);
  std::vector<std::pair<NodeId, std::vector<NodeId>>> open;
  open.emplace_back(NodeId(), std::move(outermost));
  while (!open.empty()) {
    auto &[head, rest] = open.back();
    if (rest.empty()) {
      if (head) {
        facts[head.index].end = sequence.size();
        sequence.push_back(head);
      }
      open.pop_back();
      continue;
    }
    const NodeId id = rest.back();
    rest.pop_back();
    facts[id.index].place = sequence.size();
    sequence.push_back(id);
    if (isHead(id))
      open.emplace_back(id, std::move(members[id]));
  }
}

} // namespace pathverify
