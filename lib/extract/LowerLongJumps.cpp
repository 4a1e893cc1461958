#include "extract/Lowering.h"

using namespace clang;

namespace pathverify {

/// A function that a rule says jumps need not be given a buffer.
static bool jumpsToBuffer(Unit &unit, FunctionId function) {
  const FunctionDecl *decl = unit.functions.originOf(function).decl;
  return unit.program[function].role == Role::Jumps && decl &&
         decl->getNumParams() == 2 &&
         decl->getParamDecl(0)->getOriginalType()->isArrayType();
}

/// A made-up global: the buffer of the jump that is under way.
Place Lowering::jumpTarget() {
  return variablePlace(unit.globals.shared("jump buffer", context.VoidPtrTy),
                       context.VoidPtrTy);
}

void Lowering::aimLongJump(const Call &call) {
  store(jumpTarget(),
        jumpsToBuffer(unit, call.callee) ? call.arguments.front().value
                                         : exprs.unknown(ScalarType::pointer()),
        {});
}

ExprId Lowering::setJump(PendingCall pending) {
  JumpPoint point{.armed = graph.temporary(ScalarType::boolean()),
                  .result = graph.temporary(ScalarType::integer()),
                  .buffer = graph.temporary(ScalarType::pointer()),
                  .span = pending.span};
  const ExprId buffer = pending.operands.empty()
                            ? exprs.unknown(ScalarType::pointer())
                            : pending.operands.front().held.value;
  if (program[buffer].op == Op::VariableAddress)
    point.variable = buffer;
  graph.assign(point.buffer, buffer);
  finishCall(std::move(pending), false);
  graph.insertAfter(Body::entry(),
                    graph.assignment(point.armed, exprs.offset(0)));
  graph.assign(point.armed, exprs.offset(1));
  graph.assign(point.result, exprs.offset(0));
  point.continuation = graph.add(Skip{});
  jumpPoints.push_back(point);
  return exprs.read(point.result);
}

/// The jump point just set is where the thread goes on if it ends in this
/// scope.
void Lowering::pushThreadCleanup() {
  const JumpPoint point = jumpPoints.back();
  jumpPoints.pop_back();
  const NodeId resume = graph.cursor();
  graph.stop();
  const NodeId landing = graph.add(Skip{});
  graph.assign(point.result, exprs.offset(1), point.span);
  graph.jump(point.continuation);
  graph.moveTo(resume);
  pendingCleanup = landing;
}

/// The C library's threads end as an exception would leave them.
bool Lowering::mayUnwindThread(const Call &call) {
  const Function *callee = call.callee ? &program[call.callee] : nullptr;
  if (callee && callee->inSystemHeader)
    return callee->role == Role::EndsThread &&
           (scopes[scope.index].hasThreadCleanup ||
            context.getLangOpts().CXXExceptions);
  return scopes[scope.index].hasThreadCleanup;
}

bool Lowering::reachesLongJump(const Call &call) {
  llvm::SetVector<FunctionId> reached(call.candidates.begin(),
                                      call.candidates.end());
  if (call.callee)
    reached.insert(call.callee);
  for (size_t next = 0; next < reached.size(); ++next) {
    const FunctionId callee = reached[next];
    // Linking may give it a body that does.
    const bool mayJump = unit.holders && !program[callee].hasBody &&
                         !program[callee].inSystemHeader;
    if (mayJump || jumpsToBuffer(unit, callee))
      return true;
    if (program[callee].hasBody)
      for (const FunctionId further : program.outline(callee).callees)
        reached.insert(further);
  }
  return false;
}

void Lowering::landAt(const JumpPoint &point) {
  graph.require(exprs.read(point.armed));
  store(jumpTarget(), exprs.unknown(ScalarType::pointer()), {});
  graph.assign(point.result, exprs.unknown(ScalarType::integer()), point.span);
  graph.require(exprs.read(point.result));
  graph.jump(point.continuation);
}

/// A jump to an unknown buffer goes to any armed point of this function. One
/// to a visible buffer leaves the function, unless the buffer is armed here.
void Lowering::completeLongJumps() {
  if (jumpPoints.empty())
    return;
  const NodeId blind = graph.label();
  const NodeId aimed = graph.label();
  for (Node &node : graph.all())
    if (auto *call = std::get_if<Call>(&node.action);
        call && !call->isMacro &&
        !(call->callee && program[call->callee].role == Role::SetsJump))
      call->onJump = reachesLongJump(*call) ? aimed : blind;
  const ExprId target = load(jumpTarget());
  for (const JumpPoint &point : jumpPoints) {
    graph.moveTo(blind);
    landAt(point);
    graph.moveTo(aimed);
    if (point.variable && !copied.contains(point.variable))
      graph.require(exprs.binary(Op::Equal, target, point.variable));
    landAt(point);
  }

  graph.moveTo(blind);
  for (const JumpPoint &point : jumpPoints)
    graph.require(exprs.isFalse(exprs.read(point.armed)));
  graph.add(Exit{.byException = true}, closingBrace);

  graph.moveTo(aimed);
  for (const JumpPoint &point : jumpPoints) {
    const NodeId armed = graph.label();
    const NodeId missed = graph.label();
    graph.branch(exprs.read(point.armed), {armed}, {missed});
    graph.enter(armed);
    graph.require(exprs.isFalse(
        exprs.binary(Op::Equal, target, exprs.read(point.buffer))));
    graph.enter(missed);
  }
  graph.add(Exit{.byException = true}, closingBrace);
}

} // namespace pathverify
