#include "extract/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

void Lowering::push(Scope inner) {
  const Scope &outer = scopes[scope.index];
  inner.parent = scope;
  inner.depth = outer.depth + 1;
  inner.inTry = inner.kind == Scope::Try || outer.inTry;
  inner.inUserTry |= outer.inUserTry;
  inner.hasThreadCleanup |= outer.hasThreadCleanup;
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

void Lowering::pushElements(const Place &first, ExprId count) {
  if (const FunctionId destructor = unit.functions.destructorOf(first.type);
      destructor && exprs.constantValue(count) != 0)
    push({.kind = Scope::Destroys,
          .function = destructor,
          .object = first,
          .count = count,
          .span = closingBrace,
          .onlyOnThrow = true});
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
  const auto destroyOne = [&](const Place &object) {
    destroy(object, cleanup.function, span, cleanup.isForRoots);
  };
  if (cleanup.count)
    forEachElement(cleanup.object, cleanup.count, true, destroyOne);
  else
    destroyOne(cleanup.object);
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
  const Span span = spanOf(expr);
  if (isStatic) {
    leaveToLibrary(object, "exit", span);
    return object;
  }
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

} // namespace pathverify
