#include "graph/Liveness.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

llvm::SmallVector<ExprId, 4> operandsOf(const Node &node) {
  if (const auto *assign = node.as<Assign>())
    return {assign->address, assign->value, assign->replaces, assign->order};
  if (const auto *assume = node.as<Assume>())
    return {assume->condition};
  if (const auto *overwrite = node.as<Overwrite>())
    return {overwrite->address, overwrite->source, overwrite->length};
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

Liveness::Liveness(Program &program, const Body &body, const LoopNest &loops) {
  // The lists first hold the places of the readers.
  for (const NodeId id : loops.order()) {
    const Node &node = body[id];
    const auto reads = [&](CellId cell) {
      if (cell && !program[cell].inMemory)
        bounds[cell].push_back(loops.placeOf(id));
    };
    for (const ExprId operand : operandsOf(node))
      program.walk(operand, [&](const Expr &expr) {
        if (expr.op == Op::Load)
          reads(expr.cell());
      });
    if (const auto *exit = node.as<Exit>(); exit && !exit->byException)
      reads(body.result);
    if (const auto *call = node.as<Call>(); call && call->isMacro)
      reads(call->result);
  }

  llvm::BitVector live(loops.order().size() + 1);
  for (auto &[variable, places] : bounds) {
    unsigned first = places.front();
    unsigned last = first;
    while (!places.empty()) {
      const unsigned place = places.pop_back_val();
      if (live.test(place))
        continue;
      live.set(place);
      first = std::min(first, place);
      last = std::max(last, place);
      for (const NodeId earlier : loops.predecessors(loops.order()[place])) {
        // A call that ends abruptly writes no result.
        const Node &node = body[earlier];
        if (cellWrittenBy(node) != variable ||
            !llvm::is_contained(node.successors, loops.order()[place]))
          places.push_back(loops.placeOf(earlier));
      }
    }
    for (int begin = first; begin >= 0;
         begin = live.find_first_in(places.back(), last + 1)) {
      places.push_back(begin);
      places.push_back(live.find_first_unset_in(begin, last + 2));
      live.reset(begin, places.back());
    }
  }
}

bool Liveness::isLive(CellId variable, unsigned place) const {
  const auto found = bounds.find(variable);
  return found != bounds.end() &&
         (llvm::upper_bound(found->second, place) - found->second.begin()) %
                 2 ==
             1;
}

} // namespace pathverify
