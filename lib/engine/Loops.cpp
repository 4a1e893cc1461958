#include "engine/Loops.h"

#include "constraints/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

static bool leadsToEvents(Analysis &analysis, const Call &call) {
  const auto hasEvents = [&](FunctionId function) {
    return function && analysis.calls.reach(function).hasEvents() &&
           !analysis.neutral.contains(function);
  };
  return hasEvents(call.callee) || hasEvents(call.namedAs) ||
         llvm::any_of(call.candidates, hasEvents);
}

static bool readsAny(const Program &program, ExprId root,
                     const llvm::DenseSet<CellId> &cells) {
  bool reads = false;
  program.walk(root, [&](const Expr &expr) {
    reads |= expr.op == Op::Load && cells.contains(expr.cell());
  });
  return reads;
}

/// True if that is news.
static bool noteCounter(Program &program, const Node &node, LoopShape &shape) {
  const CellId cell = cellWrittenBy(node);
  if (!cell || !isNumber(program[cell].type))
    return false;
  const auto *assign = node.as<Assign>();
  bool counts = !assign || readsAny(program, assign->value, shape.counters);
  if (assign)
    program.walk(assign->value, [&](const Expr &expr) {
      counts |= (expr.op == Op::Add || expr.op == Op::Subtract) &&
                isNumber(expr.type);
    });
  return counts && shape.counters.insert(cell).second;
}

LoopShape shapeOfLoop(Analysis &analysis, const Body &body,
                      const llvm::BitVector &members) {
  Program &program = analysis.program;
  LoopShape shape;
  for (bool grew = true; std::exchange(grew, false);)
    for (const unsigned index : members.set_bits())
      grew |= noteCounter(program, body.nodes[index], shape);
  for (const unsigned index : members.set_bits()) {
    const Node &node = body.nodes[index];
    if (const auto *call = node.as<Call>())
      shape.hasEvents |= leadsToEvents(analysis, *call);
    const auto *test = node.as<Assume>();
    if (!test || !readsAny(program, test->condition, shape.counters))
      continue;
    program.walk(test->condition, [&](const Expr &expr) {
      if (expr.op == Op::Load && isNumber(expr.type))
        shape.bounds.insert(expr.cell());
      else if (expr.op == Op::Constant && isNumber(expr.type) &&
               !llvm::is_contained(shape.constantBounds, expr.value))
        shape.constantBounds.push_back(expr.value);
    });
  }
  return shape;
}

} // namespace pathverify
