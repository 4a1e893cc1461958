#include "graph/ResultUse.h"

#include "graph/Liveness.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify {

static bool reads(const Program &program, ExprId root, CellId cell) {
  bool found = false;
  program.walk(root, [&](const Expr &expr) {
    found |= expr.op == Op::Load && expr.cell() == cell;
  });
  return found;
}

ResultUse useOfResult(const Program &program, const Body &body, NodeId call) {
  // Each entry is a node after which the cell holds the result, or a part.
  std::vector<std::pair<NodeId, CellId>> pending;
  llvm::DenseSet<std::pair<NodeId, CellId>> seen;
  const auto follow = [&](NodeId from, CellId cell) {
    for (const NodeId next : body[from].successors)
      if (seen.insert({next, cell}).second)
        pending.emplace_back(next, cell);
  };
  if (const CellId result = body[call].as<Call>()->result)
    follow(call, result);

  ResultUse use = ResultUse::Untested;
  while (!pending.empty()) {
    const auto [id, cell] = pending.back();
    pending.pop_back();
    const Node &node = body[id];
    if (const auto *test = node.as<Assume>();
        test && reads(program, test->condition, cell))
      return ResultUse::Tested;
    if (const auto *assign = node.as<Assign>();
        assign && reads(program, assign->value, cell))
      follow(id, assign->cell);
    if (node.as<Exit>() && cell == body.result)
      use = ResultUse::Returned;
    if (cellWrittenBy(node) != cell)
      follow(id, cell);
  }
  return use;
}

} // namespace pathverify
