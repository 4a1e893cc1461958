#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

void Lowering::statement(const Stmt *statement) {
  statement = enterLabels(statement);
  if (!statement)
    return;
  if (const auto *expr = dyn_cast<clang::Expr>(statement)) {
    scoped([&] { discard(*expr); });
    return;
  }
  guarded(*statement, [&] {
    plainStatement(*statement);
    return ExprId();
  });
}

/// Returns the statement that the labels are attached to.
const Stmt *Lowering::enterLabels(const Stmt *statement) {
  while (statement && !eventAt(*statement)) {
    if (const auto *label = dyn_cast<LabelStmt>(statement)) {
      labels[label->getDecl()] = {graph.add(Skip{}), scope};
      statement = label->getSubStmt();
    } else if (const auto *option = dyn_cast<SwitchCase>(statement)) {
      graph.enter(cases.lookup(option));
      statement = option->getSubStmt();
    } else {
      break;
    }
  }
  return statement;
}

void Lowering::plainStatement(const Stmt &statement) {
  switch (statement.getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::LabelStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return this->statement(&statement);
  case Stmt::CompoundStmtClass:
    return block(cast<CompoundStmt>(statement));
  case Stmt::AttributedStmtClass:
    return this->statement(cast<AttributedStmt>(statement).getSubStmt());
  case Stmt::DeclStmtClass:
    for (const Decl *declared : cast<DeclStmt>(statement).decls())
      declare(*declared);
    return;
  case Stmt::IfStmtClass:
    return ifStatement(cast<IfStmt>(statement));
  case Stmt::WhileStmtClass: {
    const auto &cycle = cast<WhileStmt>(statement);
    return loop(cycle, cycle.getConditionVariableDeclStmt(), cycle.getCond(),
                nullptr, nullptr, cycle.getBody());
  }
  case Stmt::ForStmtClass:
    return scoped([&] {
      const auto &cycle = cast<ForStmt>(statement);
      this->statement(cycle.getInit());
      loop(cycle, cycle.getConditionVariableDeclStmt(), cycle.getCond(),
           cycle.getInc(), nullptr, cycle.getBody());
    });
  case Stmt::CXXForRangeStmtClass:
    return scoped([&] {
      const auto &cycle = cast<CXXForRangeStmt>(statement);
      this->statement(cycle.getInit());
      this->statement(cycle.getRangeStmt());
      this->statement(cycle.getBeginStmt());
      this->statement(cycle.getEndStmt());
      loop(cycle, nullptr, cycle.getCond(), cycle.getInc(),
           cycle.getLoopVarStmt(), cycle.getBody());
    });
  case Stmt::DoStmtClass:
    return doLoop(cast<DoStmt>(statement));
  case Stmt::SwitchStmtClass:
    return switchStatement(cast<SwitchStmt>(statement));
  case Stmt::BreakStmtClass:
    return breakOut(statement, breakTarget);
  case Stmt::ContinueStmtClass:
    return breakOut(statement, continueTarget);
  case Stmt::ReturnStmtClass:
    return returnStatement(cast<ReturnStmt>(statement));
  case Stmt::GotoStmtClass:
    graph.add(Skip{}, spanOf(statement));
    return jumpTo(*cast<GotoStmt>(statement).getLabel());
  case Stmt::IndirectGotoStmtClass:
    return computedGoto(cast<IndirectGotoStmt>(statement));
  case Stmt::GCCAsmStmtClass:
    return assembly(cast<GCCAsmStmt>(statement));
  case Stmt::CXXTryStmtClass: {
    const auto &attempt = cast<CXXTryStmt>(statement);
    return tryStatement(
        attempt, [&] { this->statement(attempt.getTryBlock()); }, false);
  }
  default:
    return unmodelled(statement);
  }
}

void Lowering::block(const CompoundStmt &block) {
  const ScopeId outer = scope;
  for (const Stmt *part : block.body())
    statement(part);
  // The closing brace of the function is an exit, which ends the locals.
  if (&block != decl.getBody())
    leaveScopes(outer, spanOf(block.getRBracLoc()));
}

void Lowering::scopedStatement(const Stmt *statement) {
  scoped([&] { this->statement(statement); });
}

ExprId Lowering::statementExpression(const StmtExpr &expr, const Place *into) {
  llvm::ArrayRef<Stmt *> parts(expr.getSubStmt()->body_begin(),
                               expr.getSubStmt()->size());
  while (!parts.empty() && isa<NullStmt>(parts.back()))
    parts = parts.drop_back();
  if (parts.empty() || expr.getType()->isVoidType()) {
    statement(expr.getSubStmt());
    return {};
  }
  const ScopeId outer = scope;
  const ExprId result = guarded(*expr.getSubStmt(), [&] {
    for (const Stmt *part : parts.drop_back())
      statement(part);
    const auto *last = dyn_cast_or_null<clang::Expr>(enterLabels(parts.back()));
    if (!last)
      unmodelled(expr);
    else if (into)
      initialise(*into, *last);
    return last && !into ? graph.pin(value(*last)) : ExprId();
  });
  leaveScopes(outer, spanOf(expr.getRParenLoc()));
  return result;
}

void Lowering::ifStatement(const IfStmt &choice) {
  if (choice.isConsteval()) {
    scopedStatement(choice.isNegatedConsteval() ? choice.getThen()
                                                : choice.getElse());
    return;
  }
  const ScopeId outer = scope;
  statement(choice.getInit());
  statement(choice.getConditionVariableDeclStmt());
  if (const auto taken = choice.getNondiscardedCase(context)) {
    scopedStatement(*taken);
  } else {
    const NodeId ifTrue = graph.label();
    const NodeId ifFalse = graph.label();
    const NodeId end = graph.label();
    condition(*choice.getCond(), ifTrue, ifFalse);
    graph.enter(ifTrue);
    scopedStatement(choice.getThen());
    graph.jump(end);
    graph.enter(ifFalse);
    scopedStatement(choice.getElse());
    graph.enter(end);
  }
  if (scope != outer)
    leaveScopes(outer, spanOf(choice.getEndLoc()));
}

void Lowering::loop(const Stmt &whole, const DeclStmt *variable,
                    const clang::Expr *test, const clang::Expr *step,
                    const Stmt *element, const Stmt *body) {
  const Span last = spanOf(whole.getEndLoc());
  const Target head{graph.add(Skip{}, spanOf(whole.getBeginLoc())), scope};
  const Target end{graph.label(), scope};
  statement(variable);
  if (test) {
    const NodeId goesOn = graph.label();
    const NodeId ends = graph.label();
    condition(*test, goesOn, ends);
    graph.enter(ends);
    jumpOut(end, last);
    graph.enter(goesOn);
  }
  const Target next{graph.label(), scope};
  {
    const llvm::SaveAndRestore breaks(breakTarget, end);
    const llvm::SaveAndRestore continues(continueTarget, next);
    statement(element);
    statement(body);
    leaveScopes(next.scope, last);
  }
  graph.enter(next.node);
  statement(step);
  leaveScopes(head.scope, last);
  graph.jump(head.node);
  graph.enter(end.node);
}

void Lowering::doLoop(const DoStmt &loop) {
  const NodeId head = graph.add(Skip{}, spanOf(loop.getBeginLoc()));
  const Target next{graph.label(), scope};
  const Target end{graph.label(), scope};
  {
    const llvm::SaveAndRestore breaks(breakTarget, end);
    const llvm::SaveAndRestore continues(continueTarget, next);
    scopedStatement(loop.getBody());
  }
  graph.enter(next.node);
  condition(*loop.getCond(), head, end.node);
  graph.enter(end.node);
  leaveScopes(end.scope);
}

void Lowering::chooseCase(const SwitchStmt &choice, ExprId chosen, NodeId end) {
  llvm::SmallVector<const CaseStmt *> options;
  Arm otherwise{end, Assume::TakesDefault, spanOf(*choice.getCond())};
  for (const SwitchCase *option = choice.getSwitchCaseList(); option;
       option = option->getNextSwitchCase()) {
    cases[option] = graph.label();
    if (const auto *valued = dyn_cast<CaseStmt>(option))
      options.push_back(valued);
    else
      otherwise.target = cases[option];
  }
  const QualType type = choice.getCond()->getType();
  const auto holds = [&](BinaryOperatorKind kind, const clang::Expr *bound) {
    const llvm::APSInt number = bound->EvaluateKnownConstInt(context);
    return compare(kind, chosen,
                   exprs.offset(number.extOrTrunc(64).getSExtValue()), type);
  };
  for (const CaseStmt *option : llvm::reverse(options)) {
    const Arm next = option == options.front() ? otherwise : Arm{graph.label()};
    const clang::Expr *upper = option->getRHS();
    Arm taken{cases[option], Assume::TakesCase, spanOf(*option->getLHS())};
    if (upper) {
      const NodeId above = graph.label();
      graph.branch(holds(BO_GE, option->getLHS()), {above}, next);
      graph.enter(above);
      taken.span.end = spanOf(*upper).end;
    }
    graph.branch(upper ? holds(BO_LE, upper) : holds(BO_EQ, option->getLHS()),
                 taken, next);
    if (option != options.front())
      graph.enter(next.target);
  }
  graph.jump(otherwise.target);
}

void Lowering::switchStatement(const SwitchStmt &choice) {
  const ScopeId outer = scope;
  statement(choice.getInit());
  statement(choice.getConditionVariableDeclStmt());
  ExprId chosen = value(*choice.getCond());
  bool varies = false;
  program.walk(chosen,
               [&](const Expr &part) { varies |= part.op == Op::Unknown; });
  if (varies)
    chosen = graph.save(chosen);
  const Target end{graph.label(), scope};
  chooseCase(choice, chosen, end.node);
  {
    const llvm::SaveAndRestore breaks(breakTarget, end);
    scopedStatement(choice.getBody());
  }
  graph.enter(end.node);
  leaveScopes(outer, spanOf(choice.getEndLoc()));
}

void Lowering::breakOut(const Stmt &statement, const Target &target) {
  if (!target.node || statement.getBeginLoc() != statement.getEndLoc())
    unmodelled(statement, "a jump out of an outer loop");
  else
    jumpOut(target, spanOf(statement));
}

/// Copying any other is harmless, and keeps a local from outliving its scope.
static bool isBuiltInResult(const VarDecl &variable) {
  return variable.isNRVOVariable() &&
         !variable.getType().isTriviallyCopyableType(variable.getASTContext());
}

void Lowering::returnStatement(const ReturnStmt &exit) {
  const clang::Expr *result = exit.getRetValue();
  const VarDecl *returned = exit.getNRVOCandidate();
  const Span span = spanOf(exit);
  if (returned && !isBuiltInResult(*returned))
    returned = nullptr;
  const llvm::SaveAndRestore keep(scope);
  if (result && !returned) {
    if (resultAddress)
      initialise(pointee(resultAddress, decl.getReturnType()), *result);
    else if (!body.result)
      discard(*result);
    else if (const ExprId scalar = value(*result))
      graph.assign(body.result, scalar, span);
  }
  exitFunction(span, returned);
}

void Lowering::jumpTo(const LabelDecl &label) {
  gotos.push_back({{graph.cursor(), scope}, &label});
  graph.stop();
}

ExprId Lowering::labelAddress(const LabelDecl &label) {
  return exprs.addressOf(
      unit.globals.unnamed(&label, label.getNameAsString(), context.CharTy));
}

void Lowering::computedGoto(const IndirectGotoStmt &jump) {
  const ExprId target = graph.pin(value(*jump.getTarget()));
  llvm::SmallSetVector<const LabelDecl *, 8> taken;
  walkStatements(decl, [&](const Stmt &part) {
    if (const auto *address = dyn_cast<AddrLabelExpr>(&part))
      taken.insert(address->getLabel());
  });
  const NodeId split = graph.add(Skip{});
  for (const LabelDecl *label : taken) {
    graph.moveTo(split);
    graph.add(Assume{exprs.binary(Op::Equal, target, labelAddress(*label))},
              spanOf(jump));
    jumpTo(*label);
  }
  graph.stop();
}

void Lowering::completeGotos() {
  for (const auto &[from, label] : gotos) {
    graph.moveTo(from.node);
    scope = from.scope;
    const Target to = labels.lookup(label);
    const Span span = graph.all()[from.node.index].span;
    if (to.node)
      jumpOut({to.node, commonScope(from.scope, to.scope)}, span);
    else
      graph.add(Unmodelled{"a jump into code that is not modelled"}, span);
  }
}

void Lowering::assembly(const GCCAsmStmt &assembly) {
  const Span span = spanOf(assembly);
  bool writesMemory = false;
  for (unsigned index = 0; index < assembly.getNumClobbers(); ++index)
    writesMemory |= assembly.getClobber(index) == "memory";
  llvm::SmallVector<Place> written;
  for (const clang::Expr *output : assembly.outputs())
    written.push_back(place(*output->IgnoreParenNoopCasts(context)));
  for (const clang::Expr *input : assembly.inputs()) {
    if (writesMemory && input->isPRValue() && input->getType()->isPointerType())
      graph.add(Overwrite{value(*input)}, span);
    else
      discard(*input);
  }
  for (const Place &output : written)
    forget(output, span);
  for (const AddrLabelExpr *label : assembly.labels()) {
    const NodeId fallsThrough = graph.label();
    graph.fork(fallsThrough);
    jumpTo(*label->getLabel());
    graph.enter(fallsThrough);
  }
}

void Lowering::evaluateBounds(QualType type) {
  while (!type.isNull() && type->isVariablyModifiedType() &&
         !type->getAs<TypedefType>()) {
    const ArrayType *array = context.getAsArrayType(type);
    if (const auto *variable = dyn_cast_or_null<VariableArrayType>(array))
      statement(variable->getSizeExpr());
    type = array ? array->getElementType() : type->getPointeeType();
  }
}

void Lowering::declare(const Decl &decl) {
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&decl))
    evaluateBounds(alias->getUnderlyingType());
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable)
    return;
  if (variable->hasLocalStorage())
    declareLocal(*variable);
  else if (variable->isStaticLocal() && isInitialisedAtRunTime(*variable))
    declareStatic(*variable);
  if (const auto *whole = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : whole->bindings())
      if (binding->getBinding() && binding->getHoldingVar())
        declare(*binding->getHoldingVar());
}

void Lowering::declareLocal(const VarDecl &variable) {
  const Span span = spanOf(variable.getLocation());
  const bool isResult = resultAddress && isBuiltInResult(variable);
  evaluateBounds(variable.getType());
  if (isResult)
    variables[&variable] = pointee(resultAddress, variable.getType());
  const Place storage = storageOf(variable);
  if (!isResult) {
    const Expr &address = program[storage.address];
    push({.variable = (address.left ? program[address.left] : address).cell(),
          .span = span});
  }
  if (const clang::Expr *init = variable.getInit()) {
    const llvm::SaveAndRestore outer(extended, {});
    initialise(storage, *init);
    for (const Scope &temporary : extended)
      push(temporary);
  }
  if (const FunctionId destructor =
          unit.functions.destructorOf(variable.getType()))
    push({.kind = Scope::Destroys,
          .function = destructor,
          .object = storage,
          .span = span,
          .resultVariable = isResult ? &variable : nullptr});
  if (const auto *cleanup = variable.getAttr<CleanupAttr>())
    push({.kind = Scope::Destroys,
          .function = unit.functions.idOf(*cleanup->getFunctionDecl()),
          .object = storage,
          .span = span});
}

void Lowering::declareStatic(const VarDecl &variable) {
  const CellId guard = unit.globals.guardOf(variable);
  const NodeId first = graph.label();
  const NodeId end = graph.label();
  graph.branch(exprs.read(guard), {end}, {first});
  graph.enter(first);
  scoped([&] { initialise(storageOf(variable), *variable.getInit()); });
  graph.assign(guard, exprs.offset(1), spanOf(variable.getLocation()));
  graph.enter(end);
}

} // namespace pathverify
