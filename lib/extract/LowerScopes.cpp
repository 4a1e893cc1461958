#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

void Lowering::push(Scope inner) {
  const Scope &outer = scopes[scope.index];
  inner.parent = scope;
  inner.depth = outer.depth + 1;
  inner.inTry = inner.kind == Scope::Try || outer.inTry;
  inner.inUserTry |= outer.inUserTry;
  scope = ScopeId(scopes.size());
  scopes.push_back(inner);
}

void Lowering::pushDestructor(const Place &object, Span span,
                              bool onlyOnThrow) {
  if (const FunctionId destructor = unit.functions.destructorOf(object.type))
    push({.kind = Scope::Destroys,
          .function = destructor,
          .object = object,
          .span = span,
          .wasMade = onlyOnThrow ? CellId() : madeFlag(),
          .onlyOnThrow = onlyOnThrow});
}

/// Once an object is whole, its parts are no longer destroyed one by one.
void Lowering::dropPartialCleanups(ScopeId outer) {
  llvm::SmallVector<Scope, 2> kept;
  for (; scope != outer; scope = scopes[scope.index].parent)
    if (!scopes[scope.index].onlyOnThrow)
      kept.push_back(scopes[scope.index]);
  for (Scope &inner : llvm::reverse(kept)) {
    inner.unwinding = {};
    push(inner);
  }
}

/// `span` is where the scope is left; without it, the object's own is used.
void Lowering::runCleanup(ScopeId id, Span span) {
  const Scope cleanup = scopes[id.index];
  if (span == Span())
    span = cleanup.span;
  if (cleanup.kind == Scope::EndsVariable)
    graph.add(EndScope{cleanup.variable}, span);
  if (cleanup.kind != Scope::Destroys)
    return;
  const NodeId end = graph.label();
  if (cleanup.wasMade) {
    const NodeId made = graph.label();
    graph.branch(exprs.read(cleanup.wasMade), {made}, {end});
    graph.enter(made);
  }
  destroy(cleanup.object, cleanup.function, span);
  graph.enter(end);
}

void Lowering::leaveScopes(ScopeId outer, Span span) {
  while (scopes[scope.index].depth > scopes[outer.index].depth) {
    const ScopeId inner = std::exchange(scope, scopes[scope.index].parent);
    if (graph.cursor() && !graph.isFull() && !scopes[inner.index].onlyOnThrow)
      runCleanup(inner, span);
  }
}

void Lowering::jumpOut(const Target &target, Span span) {
  const llvm::SaveAndRestore keep(scope);
  leaveScopes(target.scope, span);
  graph.jump(target.node);
}

ScopeId Lowering::commonScope(ScopeId a, ScopeId b) const {
  while (a != b) {
    ScopeId &deeper = scopes[a.index].depth > scopes[b.index].depth ? a : b;
    deeper = scopes[deeper.index].parent;
  }
  return a;
}

void Lowering::scoped(Action action) {
  const ScopeId outer = scope;
  action();
  leaveScopes(outer);
}

ExprId Lowering::fullExpression(llvm::function_ref<ExprId()> lower) {
  const llvm::SaveAndRestore inner(full, {graph.add(Skip{})});
  const ScopeId outer = scope;
  const ExprId result = lower();
  const Held held =
      result && scope != outer ? graph.hold(result) : Held{result};
  leaveScopes(outer);
  return graph.release(held);
}

/// None if what was just made is made on every path of its full expression.
CellId Lowering::madeFlag() {
  if (full.openBranches == 0 || !full.start)
    return {};
  const CellId flag = graph.temporary(ScalarType::boolean());
  graph.insertAfter(full.start, graph.assignment(flag, exprs.offset(0)));
  graph.assign(flag, exprs.offset(1));
  return flag;
}

Place Lowering::temporaryObject(QualType type, const char *name) {
  Cell cell = layout.variable(Cell::Local, name, type);
  cell.owner = function;
  return variablePlace(program.add(std::move(cell)), type);
}

Place Lowering::materialise(const clang::Expr &expr) {
  const Place object = temporaryObject(expr.getType(), "temporary");
  const Span span = spanOf(expr);
  push({.variable = program[object.address].cell(), .span = span});
  initialise(object, expr);
  pushDestructor(object, span);
  return object;
}

Place Lowering::extendedTemporary(const MaterializeTemporaryExpr &expr) {
  const QualType type = expr.getSubExpr()->getType();
  const bool isStatic = expr.getStorageDuration() != SD_Automatic;
  const Place object =
      isStatic
          ? variablePlace(unit.globals.unnamed(&expr, "temporary", type), type)
          : temporaryObject(type, "temporary");
  initialise(object, *expr.getSubExpr());
  if (isStatic)
    return object;
  const Span span = spanOf(expr);
  extended.push_back(
      {.variable = program[object.address].cell(), .span = span});
  if (const FunctionId destructor = unit.functions.destructorOf(type)) {
    Scope cleanup{.kind = Scope::Destroys,
                  .function = destructor,
                  .object = object,
                  .span = span,
                  .wasMade = madeFlag()};
    extended.push_back(cleanup);
    cleanup.onlyOnThrow = true;
    push(cleanup);
  }
  return object;
}

/// Where an exception from the current scope goes; none if it ends the process.
NodeId Lowering::unwinding() {
  if (isUnwinding ||
      (!scopes[scope.index].inTry && !program[function].mayThrow))
    return {};
  if (const NodeId known = scopes[scope.index].unwinding)
    return known;
  const llvm::SaveAndRestore unwinds(isUnwinding, true);
  const NodeId resume = graph.cursor();
  graph.stop();
  ScopeId id = scope;
  for (; id && !scopes[id.index].unwinding; id = scopes[id.index].parent) {
    scopes[id.index].unwinding = graph.add(Skip{});
    if (scopes[id.index].inTry || scopes[id.index].kind == Scope::Destroys)
      runCleanup(id, {});
  }
  if (id)
    graph.jump(scopes[id.index].unwinding);
  else
    graph.add(Exit{.byException = true}, closingBrace);
  graph.moveTo(resume);
  return scopes[scope.index].unwinding;
}

void Lowering::raise(TypeId type, Span span) {
  graph.add(Throw{type, program[function].inSystemHeader,
                  scopes[scope.index].inUserTry},
            span);
  if (const NodeId next = unwinding())
    graph.jump(next);
  graph.stop();
}

void Lowering::throwExpression(const CXXThrowExpr &expr) {
  const clang::Expr *thrown = expr.getSubExpr();
  if (!thrown) {
    if (triedInHandler)
      unmodelled(expr, "a rethrow after another try block in the handler");
    raise({}, spanOf(expr));
    return;
  }
  const QualType type = thrown->getType();
  const Place exception =
      variablePlace(unit.globals.unnamed(&expr, "exception", type), type);
  initialise(exception, *thrown);
  // A handler gets unknown contents, which may be any of these.
  if (!program[function].inSystemHeader)
    loseContents(exception.address, spanOf(expr));
  raise(unit.hierarchy.exceptionType(type), spanOf(expr));
}

/// The contents of the exception are not followed, but a copy of it is made and
/// destroyed like any other object.
void Lowering::declareCaught(const VarDecl &caught) {
  const Place storage = storageOf(caught);
  const Span span = spanOf(caught.getLocation());
  forget(storage, span);
  if (caught.getType()->isReferenceType()) {
    graph.require(load(storage));
    return;
  }
  walkStatements(caught.getInit(), [&](const Stmt &part) {
    if (const auto *thrown = dyn_cast<OpaqueValueExpr>(&part);
        thrown && !thrown->getSourceExpr())
      sharedPlaces[thrown] = pointee(
          graph.save(exprs.unknown(ScalarType::pointer())), thrown->getType());
  });
  if (caught.getInit())
    scoped([&] { initialise(storage, *caught.getInit()); });
  pushDestructor(storage, span);
}

void Lowering::handler(const CXXCatchStmt &handler, bool rethrows) {
  triedInHandler = false;
  scoped([&] {
    if (const VarDecl *caught = handler.getExceptionDecl())
      declareCaught(*caught);
    statement(handler.getHandlerBlock());
  });
  if (rethrows)
    raise({}, spanOf(handler.getEndLoc()));
}

void Lowering::tryStatement(const CXXTryStmt &attempt, Action body,
                            bool rethrows) {
  const NodeId dispatch = graph.label();
  const NodeId end = graph.label();
  scoped([&] {
    push({.kind = Scope::Try,
          .inUserTry =
              !context.getSourceManager().isInSystemHeader(attempt.getTryLoc()),
          .unwinding = dispatch});
    body();
  });
  graph.jump(end);

  std::vector<TypeId> earlier;
  for (unsigned index = 0; index < attempt.getNumHandlers(); ++index) {
    const CXXCatchStmt &next = *attempt.getHandler(index);
    const TypeId type = next.getExceptionDecl()
                            ? unit.hierarchy.exceptionType(next.getCaughtType())
                            : TypeId();
    graph.moveTo(dispatch);
    graph.add(Catch{type, earlier}, spanOf(next.getCatchLoc()));
    handler(next, rethrows);
    graph.jump(end);
    earlier.push_back(type);
  }
  if (earlier.back()) {
    graph.moveTo(dispatch);
    graph.add(Catch{{}, earlier, true, scopes[scope.index].inUserTry},
              spanOf(attempt.getTryLoc()));
    if (const NodeId next = unwinding())
      graph.jump(next);
  }
  graph.moveTo(end);
  triedInHandler = true;
}

} // namespace pathverify
