#include "extract/Lowering.h"

#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

void Lowering::statement(const Stmt *statement) {
  statement = enterLabels(statement);
  if (!statement)
    return;
  if (!isa<CompoundStmt>(statement))
    repeatAt(*statement);
  if (const auto *expr = dyn_cast<clang::Expr>(statement)) {
    scoped([&] { discard(*expr); });
    if (const NodeId landing = std::exchange(pendingCleanup, {}))
      push({.kind = Scope::ThreadCleanup,
            .hasThreadCleanup = true,
            .unwinding = landing});
    return;
  }
  guarded(*statement, [&] {
    plainStatement(*statement);
    return ExprId();
  });
}

void Lowering::repeatAt(const Stmt &place) {
  for (const Repetition &repetition : unit.repetitions) {
    if (repetition.place != &place)
      continue;
    for (const auto &[foreign, own] : repetition.namesakes)
      variables[foreign] = storageOf(*own);
    const NodeId end = graph.label();
    if (repetition.test) {
      const NodeId passes = graph.label();
      const NodeId fails = graph.label();
      condition(*repetition.test, passes, fails);
      graph.enter(fails);
      if (repetition.needsTestToPass)
        unmodelled(*repetition.test);
      graph.jump(end);
      graph.enter(passes);
    }
    statement(repetition.statement);
    graph.enter(end);
  }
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
  case Stmt::CoroutineBodyStmtClass:
    return coroutine(cast<CoroutineBodyStmt>(statement));
  case Stmt::CoreturnStmtClass:
    return coroutineReturn(cast<CoreturnStmt>(statement));
  default:
    if (const auto *region = dyn_cast<OMPExecutableDirective>(&statement)) {
      // What goes wrong in one thread is still a defect.
      unmodelled(statement, "an OpenMP region");
      return scopedStatement(region->hasAssociatedStmt() ? region->getRawStmt()
                                                         : nullptr);
    }
    return unmodelled(statement);
  }
}

void Lowering::block(const CompoundStmt &block) {
  const ScopeId outer = scope;
  for (const Stmt *part : block.body())
    statement(part);
  repeatAt(block);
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

/// More cases are halved by value, so that a path passes few tests.
constexpr size_t MaxCasesInRow = 32;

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
  if (otherwise.target == end && choice.isAllEnumCasesCovered())
    otherwise.wording = Assume::TakesNoEnumerator;
  std::ranges::reverse(options);
  if (options.size() > MaxCasesInRow)
    llvm::sort(options, [&](const CaseStmt *first, const CaseStmt *second) {
      return first->getLHS()->EvaluateKnownConstInt(context) <
             second->getLHS()->EvaluateKnownConstInt(context);
    });
  testCases(options, chosen, choice.getCond()->getType(), otherwise);
}

void Lowering::testCases(ArrayRef<const CaseStmt *> options, ExprId chosen,
                         QualType type, const Arm &otherwise) {
  const auto holds = [&](BinaryOperatorKind kind, const clang::Expr *bound) {
    const llvm::APSInt number = bound->EvaluateKnownConstInt(context);
    return compare(kind, chosen,
                   exprs.offset(number.extOrTrunc(64).getSExtValue()), type);
  };
  if (options.size() > MaxCasesInRow) {
    const size_t middle = options.size() / 2;
    const NodeId lower = graph.label();
    const NodeId upper = graph.label();
    graph.branch(holds(BO_LT, options[middle]->getLHS()), {lower}, {upper});
    graph.enter(lower);
    testCases(options.take_front(middle), chosen, type, otherwise);
    graph.enter(upper);
    return testCases(options.drop_front(middle), chosen, type, otherwise);
  }
  for (const CaseStmt *option : options) {
    const Arm next = option == options.back() ? otherwise : Arm{graph.label()};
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
    if (option != options.back())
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

} // namespace pathverify
