#include "extract/Lowering.h"

#include "clang/Basic/Builtins.h"

using namespace clang;

namespace pathverify {

static llvm::ArrayRef<const clang::Expr *> argumentsOf(const CallExpr &call) {
  return {call.getArgs(), call.getNumArgs()};
}

/// None of them changes once all are evaluated.
llvm::SmallVector<ExprId, 4>
Lowering::values(llvm::ArrayRef<const clang::Expr *> operands) {
  llvm::SmallVector<Held, 4> held;
  for (const clang::Expr *operand : operands)
    held.push_back(graph.hold(value(*operand)));
  llvm::SmallVector<ExprId, 4> all;
  for (const Held &one : held)
    all.push_back(graph.release(one));
  return all;
}

/// Keeps the cell of `x` in `&x`.
Place Lowering::pointedTo(const clang::Expr &pointer) {
  const auto *unary = dyn_cast<UnaryOperator>(&pointer);
  Place target =
      unary && unary->getOpcode() == UO_AddrOf && !isWatched(pointer)
          ? place(*unary->getSubExpr())
          : pointee(value(pointer), pointer.getType()->getPointeeType());
  target.address = graph.pin(target.address);
  return target;
}

ExprId Lowering::builtin(const CallExpr &call, Intrinsic kind) {
  switch (kind) {
  case Intrinsic::Identity:
    return values(argumentsOf(call)).front();
  case Intrinsic::Halts:
    graph.add(Skip{}, spanOf(call));
    graph.stop();
    return {};
  case Intrinsic::Unevaluated:
    restartArguments(call);
    // Code has to be right if the compiler finds nothing constant.
    if (call.getBuiltinCallee() == Builtin::BI__builtin_constant_p &&
        !folded(call))
      return exprs.constant(0, ScalarType::integer());
    return folded(call);
  case Intrinsic::Pure:
    return pureBuiltin(call);
  case Intrinsic::Memory: {
    const ExprId target = memoryBuiltin(call);
    return call.getType()->isPointerType() ? target : ExprId();
  }
  case Intrinsic::Sync:
    return syncBuiltin(call, call.getDirectCallee()->getName());
  case Intrinsic::AtomicFlag: {
    const auto operands = values(argumentsOf(call));
    return atomicFlag(operands[0], graph.pin(operands[1]),
                      !call.getType()->isVoidType(), spanOf(call));
  }
  case Intrinsic::Overflow:
    values(argumentsOf(call).drop_back());
    forget(pointedTo(*call.getArg(2)), spanOf(call));
    return {};
  default:
    unmodelled(call, "a built-in long jump");
    return {};
  }
}

/// Says that what lies at `address` may live on where it is not followed. Then
/// no warning rests on losing it, and no proof on its being another object.
void Lowering::loseContents(ExprId address, Span span) {
  const Place elsewhere = temporaryObject(context.VoidPtrTy, "elsewhere");
  graph.add(Overwrite{.address = elsewhere.address,
                      .source = address,
                      .isPartial = true},
            span);
}

/// A block that `realloc` moves is taken to stay where it is, with all that it
/// holds. No correct program can tell, since it may not use the old address.
ExprId Lowering::resize(PendingCall pending) {
  Operand &block = pending.operands.front();
  const ExprId old = graph.save(graph.release(block.held));
  block.held = {old};
  block.argument.writable = false;
  // To a rule that names the call, the new block is another object.
  const bool moves = !program[pending.call.callee].bindings.empty();
  if (moves)
    loseContents(old, {});
  const ExprId made = finishCall(std::move(pending), true);
  if (moves) {
    const NodeId copied = graph.label();
    const NodeId end = graph.label();
    graph.branch(made, {copied}, {end});
    graph.enter(copied);
    graph.add(Overwrite{.address = made, .isPartial = true});
    graph.enter(end);
    return made;
  }
  // `p = realloc(p, n)` loses the block only when memory has run out, and most
  // programs end there.
  const NodeId failed = graph.label();
  const NodeId end = graph.label();
  graph.branch(made, {end}, {failed});
  graph.enter(failed);
  loseContents(old, {});
  graph.enter(end);
  return select(exprs.isTrue(old), select(exprs.isTrue(made), old, made), made);
}

ExprId Lowering::pureBuiltin(const CallExpr &call) {
  const auto operands = values(argumentsOf(call));
  const ScalarType type = layout.scalar(call.getType());
  const auto isUntracked = [&](const clang::Expr *operand) {
    return layout.isUntracked(operand->getType());
  };
  if (type.bits == 0 || operands.empty() || operands.size() > 2 ||
      llvm::any_of(argumentsOf(call), isUntracked))
    return {};
  return exprs.opaque(call.getDirectCallee()->getNameAsString(), type,
                      operands[0],
                      operands.size() == 2 ? operands[1] : ExprId());
}

/// The most that a write through `pointer` can touch; 0 if that is not known.
static uint64_t roomAt(const Layout &layout, const clang::Expr &pointer) {
  const clang::Expr *written = pointer.IgnoreParenCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(written);
      unary && unary->getOpcode() == UO_AddrOf)
    written = unary->getSubExpr()->IgnoreParens();
  const QualType type = written->getType();
  // A last member with one element is the old way to write a flexible array.
  const auto *array =
      dyn_cast_or_null<ConstantArrayType>(type->getAsArrayTypeUnsafe());
  return array && array->getZExtSize() > 1 ? layout.bytes(type) : 0;
}

ExprId Lowering::memoryBuiltin(const CallExpr &call) {
  const Role role =
      program[unit.functions.idOf(*call.getDirectCallee())].loweredAs;
  const bool copies = role == Role::Copies;
  const unsigned sizeIndex = role == Role::Zeroes ? 1 : 2;
  const Span span = spanOf(call);
  const auto operands = values(argumentsOf(call));
  const ExprId target = graph.pin(operands[0]);
  if (copies)
    copied.insert(operands[1]);
  const auto size = exprs.constantValue(operands[sizeIndex]);
  const bool zeros = role == Role::Zeroes ||
                     (!copies && exprs.constantValue(operands[1]) == 0);
  if (!size) {
    graph.add(
        Overwrite{.address = target,
                  .bytes = roomAt(layout, *call.getArg(0)),
                  .source = copies ? operands[1] : ExprId(),
                  .zeros = zeros,
                  .isPartial = true,
                  .length = copies || zeros ? operands[sizeIndex] : ExprId()},
        span);
    return target;
  }
  const auto bytes = static_cast<uint64_t>(*size);
  const auto wholeObjectAt = [&](unsigned index) {
    const QualType type =
        call.getArg(index)->IgnoreParenCasts()->getType()->getPointeeType();
    return !type.isNull() && layout.bytes(type) == bytes &&
                   !type->isMemberPointerType()
               ? type.getCanonicalType().getUnqualifiedType()
               : QualType();
  };
  const QualType type = wholeObjectAt(0);
  if (bytes == 0)
    return target;
  if (!type.isNull() && zeros)
    zero(pointee(target, type), span);
  else if (!type.isNull() && copies && type == wholeObjectAt(1))
    copy(pointee(target, type), pointee(operands[1], type), span);
  else
    graph.add(Overwrite{target, bytes, copies ? operands[1] : ExprId(), zeros},
              span);
  return target;
}

} // namespace pathverify
