#include "transfer/ResultWalk.h"

#include "graph/Liveness.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify {

bool ResultState::isHeldBy(const Program &program, ExprId expr) const {
  const Expr &inner = program[program.unwrapped(expr)];
  return inner.op == Op::Load && llvm::is_contained(holders, inner.cell());
}

bool ResultState::isReadBy(const Program &program, ExprId expr) const {
  bool reads = false;
  program.walk(expr, [&](const Expr &part) {
    reads |= part.op == Op::Load && (llvm::is_contained(holders, part.cell()) ||
                                     llvm::is_contained(flags, part.cell()));
  });
  return reads;
}

namespace {

/// Reads a condition that compares the result with constants.
struct TestReader {
  /// The results for which `condition` equals `holds`.
  std::optional<ValueSet> passing(ExprId condition, bool holds) const {
    const Expr &test = program[program.unwrapped(condition)];
    if (isResult(condition))
      return holds ? all.without(0) : all & ValueSet::only(0);
    if (test.op == Op::Constant)
      return (test.value != 0) == holds ? all : ValueSet();
    if (test.op == Op::Equal || test.op == Op::Less)
      return comparing(test, holds);
    if ((test.op != Op::And && test.op != Op::Or) ||
        test.type != ScalarType::boolean())
      return std::nullopt;
    const auto left = passing(test.left, holds);
    const auto right = passing(test.right, holds);
    if (!left || !right)
      return std::nullopt;
    return (test.op == Op::And) == holds ? *left & *right : *left | *right;
  }

  std::optional<ValueSet> comparing(const Expr &test, bool holds) const {
    const bool isReversed = program[test.left].op == Op::Constant;
    const Expr &bound = program[isReversed ? test.left : test.right];
    const ExprId tested = isReversed ? test.right : test.left;
    if (bound.op != Op::Constant)
      return std::nullopt;
    const Wide number = numberOf(bound.value, bound.type);
    if (!isResult(tested))
      return test.op == Op::Equal && number == 0 ? passing(tested, !holds)
                                                 : std::nullopt;
    if (test.op == Op::Equal)
      return holds ? all & ValueSet::only(number) : all.without(number);
    const Wide firstAbove = isReversed ? number + 1 : number;
    return all & (holds == isReversed ? ValueSet(firstAbove, all.max())
                                      : ValueSet(all.min(), firstAbove - 1));
  }

  const Program &program;
  const ValueSet &all;
  llvm::function_ref<bool(ExprId)> isResult;
};

/// False if no result gets past the node.
bool advance(Program &program, const Node &node, ResultState &state) {
  if (const auto *test = node.as<Assume>();
      test && state.isReadBy(program, test->condition)) {
    const auto isResult = [&](ExprId expr) {
      return state.isHeldBy(program, expr);
    };
    const auto passing = TestReader{program, state.values, isResult}.passing(
        test->condition, test->holds);
    state.isExact &= passing.has_value();
    state.values = passing.value_or(state.values);
  }
  const auto *assign = node.as<Assign>();
  const bool copies = assign && state.isHeldBy(program, assign->value);
  const bool isFlag =
      assign && program[assign->cell].kind == Cell::Local &&
      (state.isReadBy(program, assign->value) ||
       program[program.unwrapped(assign->value)].op == Op::Constant);
  if (const CellId written = cellWrittenBy(node)) {
    llvm::erase(state.holders, written);
    llvm::erase(state.flags, written);
    if (copies || isFlag)
      (copies ? state.holders : state.flags).push_back(written);
  }
  return !state.values.empty();
}

bool isUnderstood(Program &program, const Node &node, ResultState state) {
  state.isExact = true;
  advance(program, node, state);
  return state.isExact;
}

} // namespace

ValueSet allResults(Program &program, const Call &call) {
  return call.result ? ValueSet::allOf(program[call.result].type)
                     : ValueSet::only(0);
}

void followResult(Program &program, const Body &body, NodeId call,
                  ValueSet values,
                  llvm::function_ref<bool(NodeId, const ResultState &)> visit) {
  std::vector<std::pair<NodeId, ResultState>> pending;
  llvm::DenseSet<std::pair<NodeId, llvm::hash_code>> seen;
  const auto goOn = [&](NodeId from, const ResultState &state) {
    const llvm::hash_code key = llvm::hash_combine(
        state.values.hash(), state.holders.size(), state.isExact);
    for (const NodeId next : body[from].successors)
      if (seen.insert({next, key}).second)
        pending.emplace_back(next, state);
  };
  ResultState first{std::move(values)};
  if (const CellId result = body[call].as<Call>()->result)
    first.holders.push_back(result);
  if (!first.values.empty())
    goOn(call, first);
  while (!pending.empty()) {
    auto [node, state] = std::move(pending.back());
    pending.pop_back();
    if (visit(node, state) && advance(program, body[node], state))
      goOn(node, state);
  }
}

bool overlooksPositive(Program &program, const Body &body, NodeId call) {
  const ValueSet alike(0, allResults(program, *body[call].as<Call>()).max());
  bool tells = false;
  followResult(
      program, body, call, alike, [&](NodeId id, const ResultState &state) {
        const auto *assign = body[id].as<Assign>();
        const bool staysInside = body[id].as<Assume>() ||
                                 (assign && assign->cell != body.result &&
                                  program[assign->cell].kind == Cell::Local &&
                                  !program[assign->cell].inMemory &&
                                  state.isHeldBy(program, assign->value));
        const auto isResult = [&](ExprId operand) {
          return ResultState{.holders = state.holders}.isReadBy(program,
                                                                operand);
        };
        tells |= state.values != alike ||
                 (llvm::any_of(operandsOf(body[id]), isResult) &&
                  !(staysInside && isUnderstood(program, body[id], state)));
        return !tells && !state.holders.empty();
      });
  return !tells;
}

std::optional<ValueSet> resultsWithEvent(const Program &program,
                                         const Binding &binding,
                                         ScalarType type) {
  const auto isResult = [&](ExprId expr) {
    return program[program.unwrapped(expr)].op == Op::Result;
  };
  std::optional<ValueSet> results =
      type.bits == 0 ? ValueSet::only(0) : ValueSet::allOf(type);
  for (const ExprId condition : {binding.condition, binding.assumed})
    if (condition && results && !results->empty())
      results =
          TestReader{program, *results, isResult}.passing(condition, true);
  return results;
}

} // namespace pathverify
