#include "constraints/LoopJumps.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

static bool isSameNode(const Step &a, const Step &b) {
  return a.function == b.function && a.node == b.node && a.kind == b.kind;
}

static std::optional<size_t> previousVisit(const Path &path, size_t at) {
  for (size_t index = at; index-- > 0;)
    if (isSameNode(path[index], path[at]))
      return index;
  return std::nullopt;
}

/// Whether `id` computes with one of `cells`, other than to find an address.
static bool computesWith(const Program &program, ExprId id,
                         const llvm::DenseSet<CellId> &cells) {
  if (!id)
    return false;
  const Expr &expr = program[id];
  if (expr.op == Op::Load)
    return cells.contains(expr.cell());
  return computesWith(program, expr.left, cells) ||
         computesWith(program, expr.right, cells);
}

/// Whether tests that hold in two turns hold in all between them. An ordering
/// does. An equality does not, unless it is the one that ends the loop.
static bool holdsBetween(llvm::ArrayRef<Step> turn, llvm::ArrayRef<Step> after,
                         Program &program) {
  const auto nodeOf = [&](const Step &step) -> const Node & {
    return program.body(step.function)[step.node];
  };
  llvm::DenseSet<CellId> counters;
  for (const Step &step : turn)
    if (const auto *assign = nodeOf(step).as<Assign>()) {
      llvm::DenseSet<CellId> sources = counters;
      sources.insert(assign->cell);
      if (computesWith(program, assign->value, sources))
        counters.insert(assign->cell);
    }
  // In `sum += i` the step is no constant.
  for (const Step &step : turn)
    if (const auto *assign = nodeOf(step).as<Assign>()) {
      llvm::DenseSet<CellId> others = counters;
      others.erase(assign->cell);
      if (computesWith(program, assign->value, {assign->cell}) &&
          computesWith(program, assign->value, others))
        return false;
    }
  const auto *const parting =
      std::mismatch(after.begin(), after.end(), turn.begin(), turn.end(),
                    isSameNode)
          .first;
  const Assume *exit =
      parting == after.end() ? nullptr : nodeOf(*parting).as<Assume>();
  return llvm::all_of(turn, [&](const Step &step) {
    const auto *test = nodeOf(step).as<Assume>();
    return !test || program[test->condition].op == Op::Less ||
           (exit && exit->condition == test->condition) ||
           !computesWith(program, test->condition, counters);
  });
}

std::vector<LoopJump> findLoopJumps(const Path &path, Program &program) {
  std::vector<LoopJump> jumps;
  const llvm::ArrayRef<Step> steps(path);
  for (size_t end = 0; end < path.size(); ++end) {
    if (!path[end].choices.widens)
      continue;
    const auto last = previousVisit(path, end);
    const auto sampled = last ? previousVisit(path, *last) : std::nullopt;
    if (!last || !sampled)
      continue;
    const auto turn = steps.slice(*sampled, *last - *sampled);
    const auto again = steps.slice(*last, end - *last);
    if (path[*sampled].configuration == path[*last].configuration &&
        std::equal(turn.begin(), turn.end(), again.begin(), again.end(),
                   isSameNode) &&
        holdsBetween(turn, steps.drop_front(end), program))
      jumps.push_back({*sampled, *last});
  }
  return jumps;
}

} // namespace pathverify
