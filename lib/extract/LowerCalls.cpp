#include "extract/Lowering.h"
#include "extract/Overruns.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace pathverify {

Lowering::PendingCall Lowering::beginCall(FunctionId callee, Span span) {
  const Function &target = program[callee];
  return {.call = {.callee = callee},
          .resultType = target.resultType,
          .mayThrow = target.mayThrow,
          .neverReturns = target.role == Role::NoReturn ||
                          target.role == Role::Jumps ||
                          target.role == Role::EndsThread,
          .span = span};
}

Lowering::PendingCall Lowering::beginCall(const Callee &callee, Span span) {
  PendingCall pending{.span = span};
  if (callee.function) {
    pending = beginCall(callee.function, span);
    pending.neverReturns &= !callee.isVirtual;
  } else {
    const auto *type = callee.type->castAs<FunctionType>();
    pending.resultType = layout.scalar(type->getReturnType());
    pending.mayThrow = unit.functions.mayThrow(callee.type);
    pending.neverReturns = type->getNoReturnAttr();
  }
  pending.call.candidates = callee.candidates;
  pending.call.candidatesComplete = callee.candidatesComplete;
  pending.call.namedAs = callee.namedAs;
  return pending;
}

void Lowering::passAddress(PendingCall &pending, const Place &object,
                           Span span) {
  pending.operands.push_back({graph.hold(object.address),
                              {.pointeeBytes = layout.bytes(object.type),
                               .writable = true,
                               .span = span}});
}

void Lowering::passReceiver(PendingCall &pending, const Callee &callee,
                            ExprId address) {
  Argument receiver = describeArgument(*callee.receiver);
  declareOrder(*callee.receiver);
  if (const auto *prototype = callee.type.isNull()
                                  ? nullptr
                                  : callee.type->getAs<FunctionProtoType>())
    receiver.writable = !prototype->getMethodQuals().hasConst();
  if (callee.isVirtual) {
    receiver.pointeeBytes = 0;
    pending.isVirtual = true;
    pending.call.receiver = pending.operands.size();
  }
  pending.operands.push_back(
      {graph.hold(exprs.advance(address, callee.receiverOffset)), receiver});
}

/// Whether it points to a buffer, or is a structure that has, or has elements
/// with, a pointer to something that may be written.
static bool holdsPointers(QualType type) {
  if (!type.isNull() && type->isPointerType())
    return type->getPointeeType()->isCharType() &&
           !type->getPointeeType().isConstQualified();
  const RecordDecl *record =
      type.isNull() ? nullptr
                    : type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return record && record->getDefinition() &&
         llvm::any_of(
             record->getDefinition()->fields(), [](const FieldDecl *field) {
               const QualType target = field->getType()->getPointeeType();
               return !target.isNull() && !target.isConstQualified() &&
                      !target->isFunctionType();
             });
}

/// For the object that a pointer or a reference leads to.
static Declared declaredBy(Unit &unit, const clang::Expr &argument) {
  Declared found;
  // Past a pointer the object is no longer a part of what is named.
  const auto add = [&](const ValueDecl &decl, CellId cell) {
    if (!found.inner)
      found = {cell, cell};
    else if (isAggregate(decl.getType()))
      found.outer = cell;
  };
  for (const clang::Expr *part = &argument; part;) {
    const clang::Expr &written =
        *std::exchange(part, nullptr)->IgnoreParenCasts();
    if (const auto *unary = dyn_cast<UnaryOperator>(&written)) {
      if (unary->getOpcode() == UO_AddrOf || unary->getOpcode() == UO_Deref)
        part = unary->getSubExpr();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&written)) {
      part = element->getBase();
    } else if (const auto *member = dyn_cast<MemberExpr>(&written)) {
      const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
      if (field && !field->isAnonymousStructOrUnion())
        add(*field, unit.layout.declarationOf(*field));
      part = field && !member->isArrow() ? member->getBase() : nullptr;
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&written)) {
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
          variable && variable->hasGlobalStorage())
        add(*variable, unit.globals.cellOf(*variable));
    }
  }
  return found;
}

/// All but the value.
Argument Lowering::describeArgument(const clang::Expr &argument) {
  // A pointer may travel as a number, as the last argument of `ioctl` does.
  if (const auto *number = dyn_cast<CastExpr>(argument.IgnoreParenImpCasts());
      number && number->getCastKind() == CK_PointerToIntegral &&
      isa<UnaryOperator>(number->getSubExpr()->IgnoreParenImpCasts())) {
    Argument described = describeArgument(*number->getSubExpr());
    described.span = spanOf(argument);
    return described;
  }
  Argument described{.span = spanOf(argument)};
  if (argument.getBeginLoc().isMacroID())
    unit.argumentsInMacros.emplace(described.span, &argument);
  const QualType type = argument.getType();
  if (argument.isGLValue() ||
      (type->isPointerType() && !type->getPointeeType()->isCharType()))
    described.declared = declaredBy(unit, argument);
  if (argument.isGLValue() || isAggregate(type)) {
    described.pointeeBytes = layout.bytes(type);
    described.writable = argument.isGLValue() && !type.isConstant(context) &&
                         !type->isFunctionType();
    described.holdsPointers =
        !argument.isGLValue() && type.isPODType(context) && holdsPointers(type);
  } else if (type->isPointerType()) {
    const QualType target = type->getPointeeType();
    described.writable =
        !target.isConstant(context) && !target->isFunctionType();
    // A cast hides how much the callee is really given.
    const clang::Expr &written = *argument.IgnoreParenCasts();
    const QualType given = written.getType();
    const auto *unary = dyn_cast<UnaryOperator>(&written);
    const bool isOneObject =
        unary && unary->getOpcode() == UO_AddrOf &&
        !isa<ArraySubscriptExpr>(unary->getSubExpr()->IgnoreParens());
    described.holdsPointers =
        holdsPointers(given->isArrayType() ? given : given->getPointeeType());
    described.isRecord = (given->isPointerType() || given->isArrayType()) &&
                         given->getPointeeOrArrayElementType()->isRecordType();
    if (given->isArrayType())
      described.pointeeBytes = layout.bytes(given);
    else if (given->isPointerType() &&
             (isOneObject ||
              !(given->getPointeeType()->isCharType() || target->isVoidType() ||
                (unary && described.isRecord))))
      described.pointeeBytes = layout.bytes(given->getPointeeType());
  }
  return described;
}

void Lowering::pass(PendingCall &pending, const clang::Expr &argument,
                    bool isVariadic) {
  Argument described = describeArgument(argument);
  described.variadic = isVariadic;
  declareOrder(argument);
  const ExprId passed = value(argument);
  pending.operands.push_back(
      {graph.hold(passed ? passed : exprs.unknown(ScalarType::integer())),
       described});
  addCallbacks(unit, argument, pending.call.callbacks);
  addWrappedCallbacks(unit, pending.call.callee, argument,
                      pending.call.callbacks);
}

/// A parameter that is a transparent union takes any of its members as it is.
static const clang::Expr *withoutTransparentUnion(const clang::Expr *argument) {
  const auto *literal = dyn_cast<CompoundLiteralExpr>(argument);
  const auto *list = literal && literal->getLParenLoc().isInvalid()
                         ? dyn_cast<InitListExpr>(literal->getInitializer())
                         : nullptr;
  return list ? list->getInit(0) : argument;
}

void Lowering::passAll(PendingCall &pending, QualType functionType,
                       llvm::ArrayRef<const clang::Expr *> arguments) {
  const auto *prototype = functionType->getAs<FunctionProtoType>();
  const FunctionId callee = pending.call.callee;
  const bool isLibrary =
      callee && program[callee].inSystemHeader && !program[callee].hasBody;
  for (const auto [index, written] : llvm::enumerate(arguments)) {
    const clang::Expr &argument =
        *(isLibrary ? withoutTransparentUnion(written) : written);
    pass(pending, argument, prototype && index >= prototype->getNumParams());
    if (Argument &passed = pending.operands.back().argument;
        passed.writable &&
        mayRunPastMember(argument, arguments.drop_front(index + 1), context))
      passed.pointeeBytes = 0;
  }
}

void Lowering::forwardParameters(PendingCall &pending) {
  for (const CellId parameter :
       llvm::ArrayRef(body.parameters).take_back(decl.getNumParams()))
    pending.operands.push_back(
        {{exprs.read(parameter)},
         {.writable = program[parameter].type.isPointer}});
}

/// A library's wait leaves its lock as it was, and so does a guard that is
/// known by its attributes, but for the effects that are returned.
GuardEffects Lowering::describeKnownEffects(Call &call) {
  const auto *method = call.callee
                           ? dyn_cast_or_null<CXXMethodDecl>(
                                 unit.functions.originOf(call.callee).decl)
                           : nullptr;
  if (!method)
    return {};
  const Function &callee = program[call.callee];
  auto effects =
      unit.binder.guardEffects(*method, isAggregate(method->getReturnType()));
  if (!effects && (callee.role != Role::Waits || !callee.inSystemHeader))
    return {};
  for (Argument &argument : call.arguments) {
    argument.writable = false;
    argument.value = graph.pin(argument.value);
  }
  return effects.value_or(GuardEffects());
}

/// `pattern` comes from the binder, which limits its depth.
ExprId Lowering::withOperands(ExprId pattern, const Call &call) {
  if (!pattern)
    return {};
  Expr expr = program[pattern];
  if (expr.op == Op::Argument)
    return call.arguments[expr.value].value;
  if (expr.op == Op::Result)
    return exprs.read(call.result);
  expr.left = withOperands(expr.left, call);
  expr.right = withOperands(expr.right, call);
  return program.intern(expr);
}

ExprId Lowering::finishCall(PendingCall pending, bool isUsed) {
  Call &call = pending.call;
  for (Operand &operand : pending.operands) {
    operand.argument.value = graph.release(operand.held);
    call.arguments.push_back(operand.argument);
  }
  if (pending.isVirtual)
    call.dynamicType =
        exprs.load(call.arguments[call.receiver].value,
                   unit.hierarchy.markCell(), Hierarchy::MarkType);
  auto [condition, writes] = describeKnownEffects(call);
  const NodeId skipped = condition ? graph.label() : NodeId();
  if (condition) {
    const NodeId needed = graph.label();
    graph.branch(withOperands(condition, call), {needed}, {skipped});
    graph.enter(needed);
  }
  if ((isUsed || !writes.empty()) && pending.resultType.bits != 0)
    call.result = graph.temporary(pending.resultType);
  for (Assign &write : writes)
    write = {withOperands(write.address, call), withOperands(write.value, call),
             write.cell};
  if (call.callee && program[call.callee].role == Role::Jumps)
    aimLongJump(call);
  if (call.callee && program[call.callee].loweredAs == Role::Exits)
    runPhase(Extent::Shutdown, pending.span);
  if (llvm::any_of(call.candidates, [&](FunctionId candidate) {
        return program[candidate].loweredAs == Role::Exits;
      }))
    mayExit(pending.span);
  // What a callback throws passes through a library of C.
  if (pending.mayThrow || mayUnwindThread(call) ||
      (call.callee && !program[call.callee].hasBody &&
       !program[call.callee].isLeaf &&
       llvm::any_of(call.callbacks, [&](FunctionId callback) {
         return program[callback].mayThrow;
       })))
    call.onThrow = unwinding();
  call.hasHandler = scopes[scope.index].inUserTry;
  call.mutedFor = muted;
  std::vector<Call> later = checkCall(call, pending.span);
  const CellId result = call.result;
  graph.add(std::move(call), pending.span);
  for (const Assign &write : writes)
    graph.add(write);
  for (Call &event : later)
    graph.add(std::move(event), pending.span);
  if (pending.neverReturns)
    graph.stop();
  if (skipped)
    graph.enter(skipped);
  return result ? exprs.read(result) : ExprId();
}

/// The address assigned to, if the call is a special member that only copies
/// bytes or does nothing.
std::optional<ExprId> Lowering::trivialMember(const CallExpr &expr,
                                              const Callee &callee) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(expr.getDirectCallee());
  if (!method || !callee.receiver || !callee.function ||
      !program[callee.function].bindings.empty() || !isPlainMember(*method))
    return std::nullopt;
  if (callee.arguments.empty())
    return value(*callee.receiver);
  Place source = place(*callee.arguments.front());
  const Held held = graph.hold(source.address);
  Place target = callee.receiver->getType()->isPointerType()
                     ? pointedTo(*callee.receiver)
                     : place(*callee.receiver);
  source.address = graph.release(held);
  target.address = graph.pin(target.address);
  copy(target, source, spanOf(expr));
  return target.address;
}

/// A call of the global `operator new`, but not of its `nothrow` form.
static bool allocatesOrThrows(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && call.getType()->isPointerType() &&
         (callee->isReplaceableGlobalAllocationFunction() ||
          callee->getBuiltinID() == Builtin::BI__builtin_operator_new) &&
         llvm::none_of(call.arguments(), [](const clang::Expr *argument) {
           return argument->getType()->isRecordType();
         });
}

/// A result of class or structure type goes `into` that place.
ExprId Lowering::call(const CallExpr &expr, const Place *into, bool isUsed) {
  if (const auto *pseudo =
          dyn_cast<CXXPseudoDestructorExpr>(expr.getCallee()->IgnoreParens())) {
    discard(*pseudo->getBase());
    return {};
  }
  const Callee callee = calleeOf(unit, expr);
  const Span span = spanOf(expr);
  if (callee.type.isNull() || !callee.type->isFunctionType() ||
      (callee.pointer && callee.pointer->getType()->isBlockPointerType())) {
    unmodelled(expr, "a call of this kind");
    return {};
  }
  if (callee.function && program[callee.function].bindings.empty()) {
    if (expr.getBuiltinCallee() != 0 && expr.isPRValue() &&
        !expr.HasSideEffects(context))
      if (const ExprId known = folded(expr))
        return known;
    if (const Intrinsic kind = intrinsicOf(expr, program[callee.function]);
        kind != Intrinsic::None)
      return builtin(expr, kind);
  }
  if (const auto result = trivialMember(expr, callee))
    return *result;

  PendingCall pending = beginCall(callee, span);
  // A builtin's declared type may be a mere placeholder.
  if (expr.isPRValue())
    pending.resultType = layout.scalar(expr.getType());
  if (into)
    passAddress(pending, *into, span);
  const Held pointer = passOperands(pending, expr, callee);
  pending.call.pointer = graph.release(pointer);
  if (callee.function && program[callee.function].role == Role::SetsJump)
    return setJump(std::move(pending));
  if (const FunctionDecl *named = expr.getDirectCallee();
      named && named->hasAttr<ReturnsTwiceAttr>() && callee.function &&
      program[callee.function].role == Role::None)
    unmodelled(expr, "a function that returns twice");
  if (const FunctionDecl *named = expr.getDirectCallee();
      named && named->isMultiVersion() && !named->isTargetClonesMultiVersion())
    unmodelled(expr, "a function with several versions");
  const Role role =
      callee.function && !callee.arguments.empty() && !callee.receiver
          ? program[callee.function].loweredAs
          : Role::None;
  if (role == Role::Reallocates)
    return resize(std::move(pending));
  if (role == Role::RunsAtExit)
    return deferToExit(expr, std::move(pending), isUsed);
  if (role == Role::SetsCleanup && !jumpPoints.empty()) {
    pushThreadCleanup();
    return {};
  }
  const ExprId result = finishCall(std::move(pending), isUsed);
  if (result && allocatesOrThrows(expr))
    graph.require(result);
  return result;
}

/// Returns the pointer that is called, if any.
Held Lowering::passOperands(PendingCall &pending, const CallExpr &expr,
                            const Callee &callee) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&expr);
  const bool goesBackwards = operation && operation->isAssignmentOp();
  if (goesBackwards)
    pass(pending, *callee.arguments.back(), false);
  if (callee.receiver && callee.function &&
      !hasReceiver(*expr.getDirectCallee()))
    discard(*callee.receiver);
  else if (callee.receiver)
    passReceiver(pending, callee, value(*callee.receiver));
  const Held pointer =
      callee.pointer ? graph.hold(value(*callee.pointer)) : Held();
  passAll(pending, callee.type,
          callee.arguments.drop_back(goesBackwards ? 1 : 0));
  if (goesBackwards) {
    std::swap(pending.operands.back(), pending.operands.end()[-2]);
    pending.call.receiver = pending.operands.size() - 2;
  }
  return pointer;
}

} // namespace pathverify
