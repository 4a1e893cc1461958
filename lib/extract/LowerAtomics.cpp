// Atomic operations. Each read is unknown to an analysis of one thread, and
// says what it reads for the sake of one that follows them all.
#include "extract/Lowering.h"

using namespace clang;

namespace pathverify {

/// What `target` holds now, in a temporary.
ExprId Lowering::atomicLoad(const Place &target, ExprId order, Span span) {
  const ExprId value = unstableLoad(target);
  if (!value)
    return {};
  Assign read = graph.assignment(graph.temporary(exprs.typeOf(value)), value);
  read.order = order;
  graph.add(read, span);
  return exprs.read(read.cell);
}

void Lowering::atomicStore(const Place &target, ExprId value, ExprId replaces,
                           ExprId order, Span span) {
  store(target, value, span);
  if (const NodeId last = graph.cursor())
    if (auto *write = std::get_if<Assign>(&graph.all()[last.index].action)) {
      write->replaces = replaces;
      write->order = order;
    }
}

/// Returns whether it swapped.
ExprId Lowering::compareAndSwap(const AtomicAccess &access, ExprId old,
                                ExprId expected, ExprId desired, ExprId isWeak,
                                Action onFailure) {
  const CellId swapped = graph.temporary(ScalarType::boolean());
  const NodeId equal = graph.label();
  const NodeId fails = graph.label();
  const NodeId end = graph.label();
  graph.branch(old && expected
                   ? exprs.binary(Op::Equal, old,
                                  exprs.convert(expected, exprs.typeOf(old)))
                   : graph.save(exprs.unknown(ScalarType::boolean())),
               {equal}, {fails});
  graph.enter(equal);
  if (isWeak) {
    const NodeId mayFail = graph.label();
    const NodeId succeeds = graph.label();
    graph.branch(isWeak, {mayFail}, {succeeds});
    graph.enter(mayFail);
    graph.fork(fails);
    graph.enter(succeeds);
  }
  atomicStore(access.target, desired, old, access.order, access.span);
  graph.assign(swapped, exprs.offset(1));
  graph.jump(end);
  graph.enter(fails);
  onFailure();
  graph.assign(swapped, exprs.offset(0));
  graph.enter(end);
  return exprs.read(swapped);
}

/// The operation in a name such as `__atomic_fetch_add`.
static std::optional<Op> operationIn(llvm::StringRef name) {
  if (name.contains("_nand"))
    return std::nullopt;
  // "_and" is also the conjunction in `__sync_fetch_and_add`, so it comes last.
  for (const auto [word, op] :
       {std::pair("_add", Op::Add), std::pair("_sub", Op::Subtract),
        std::pair("_xor", Op::Xor), std::pair("_or", Op::Or),
        std::pair("_and", Op::And)})
    if (name.contains(word))
      return op;
  return std::nullopt;
}

/// Returns the old value or the new one, as `name` says.
ExprId Lowering::fetchAndModify(const AtomicAccess &access,
                                llvm::StringRef name, ExprId operand) {
  const ExprId old = atomicLoad(access.target, access.order, access.span);
  const std::optional<Op> op = operationIn(name);
  if (!old || !operand || !op ||
      !access.target.type.getAtomicUnqualifiedType()->isIntegerType()) {
    forget(access.target, access.span);
    return {};
  }
  // Unlike other signed arithmetic, this wraps.
  const ScalarType type = exprs.typeOf(old);
  const ScalarType bits{type.bits, false, false};
  const ExprId next = exprs.convert(
      exprs.binary(*op, exprs.convert(old, bits), exprs.convert(operand, bits)),
      type);
  atomicStore(access.target, next, old, access.order, access.span);
  return name.contains("fetch_") && !name.contains("and_fetch") ? old : next;
}

ExprId Lowering::syncBuiltin(const CallExpr &call, llvm::StringRef name) {
  if (call.getNumArgs() == 0)
    return {};
  const AtomicAccess access{pointedTo(*call.getArg(0)), {}, spanOf(call)};
  auto operands = values({call.getArgs() + 1, call.getNumArgs() - 1});
  for (ExprId &operand : operands)
    operand = graph.pin(operand);
  if (name.contains("lock_release")) {
    store(access.target, exprs.offset(0), access.span);
    return {};
  }
  if (!name.contains("swap") && !name.contains("test_and_set"))
    return fetchAndModify(access, name, operands[0]);
  const ExprId old = atomicLoad(access.target, {}, access.span);
  if (!name.contains("compare_and_swap")) {
    atomicStore(access.target, operands[0], old, {}, access.span);
    return old;
  }
  const ExprId swapped =
      compareAndSwap(access, old, operands[0], operands[1], {}, [] {});
  return name.contains("bool_") ? swapped : old;
}

/// `__atomic_test_and_set` and `__atomic_clear`, which work on one byte.
ExprId Lowering::atomicFlag(ExprId address, ExprId order, bool sets,
                            Span span) {
  const Place flag = pointee(graph.pin(address), context.BoolTy);
  const ExprId old = sets ? atomicLoad(flag, order, span) : ExprId();
  atomicStore(flag, exprs.offset(sets ? 1 : 0), old, order, span);
  return old;
}

ExprId Lowering::atomic(const AtomicExpr &expr) {
  const Span span = spanOf(expr);
  const llvm::StringRef name = expr.getOpAsString();
  const Place target = pointedTo(*expr.getPtr());
  llvm::SmallDenseMap<const Stmt *, ExprId, 8> operands;
  for (const Stmt *operand : llvm::drop_begin(expr.children()))
    operands[operand] = graph.pin(value(*cast<clang::Expr>(operand)));
  const AtomicAccess access{
      target,
      name.contains("init") ? ExprId() : operands.lookup(expr.getOrder()),
      span};
  if (name.contains("test_and_set") || name.contains("clear"))
    return atomicFlag(target.address, access.order, !name.contains("clear"),
                      span);
  // The generic forms pass their values, and get their results, by address.
  const bool isGeneric = name.contains("_atomic_") && !name.contains("c11") &&
                         (name.ends_with("_load") || name.ends_with("_store") ||
                          name.ends_with("_exchange"));
  const auto at = [&](const clang::Expr *pointer) {
    return pointee(operands.lookup(pointer),
                   pointer->getType()->getPointeeType());
  };
  const auto given = [&](const clang::Expr *operand, bool isByAddress) {
    if (isAggregate(target.type))
      return ExprId();
    return isByAddress ? graph.pin(load(at(operand)))
                       : operands.lookup(operand);
  };
  if (name.contains("store") || name.contains("init")) {
    atomicStore(target, given(expr.getVal1(), isGeneric), {}, access.order,
                span);
    return {};
  }
  if (!name.contains("load") && !name.contains("exchange"))
    return fetchAndModify(access, name, given(expr.getVal1(), false));

  const ExprId old = atomicLoad(target, access.order, span);
  if (name.contains("compare_exchange")) {
    const bool saysIfWeak = name.contains("weak") || name.contains("strong");
    const ExprId isWeak = saysIfWeak ? exprs.offset(name.contains("weak"))
                                     : operands.lookup(expr.getWeak());
    return compareAndSwap(access, old, given(expr.getVal1(), true),
                          given(expr.getVal2(), isGeneric), isWeak,
                          [&] { store(at(expr.getVal1()), old, span); });
  }
  if (name.contains("exchange"))
    atomicStore(target, given(expr.getVal1(), isGeneric), old, access.order,
                span);
  if (!isGeneric)
    return old;
  store(at(name.contains("load") ? expr.getVal1() : expr.getVal2()), old, span);
  return {};
}

} // namespace pathverify
