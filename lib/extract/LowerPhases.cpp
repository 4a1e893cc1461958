// What runs before and after `main`.
#include "extract/Lowering.h"

#include "extract/Startup.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace pathverify {

/// The functions that have the attribute, those of the least priority first.
template <class Attribute>
static std::vector<const FunctionDecl *> byPriority(Unit &unit) {
  std::multimap<int64_t, const FunctionDecl *> sorted;
  for (const FunctionDecl *function : unit.survey.definitions())
    if (const auto *attribute = function->getAttr<Attribute>()) {
      int64_t priority = Attribute::DefaultPriority;
      // Clang keeps a number, or since version 22 an expression.
      if constexpr (std::is_integral_v<decltype(attribute->getPriority())>)
        priority = attribute->getPriority();
      else if (const auto *given = attribute->getPriority())
        priority = given->EvaluateKnownConstInt(unit.context).getExtValue();
      sorted.emplace(priority, function);
    }
  const auto functions = llvm::make_second_range(sorted);
  return {functions.begin(), functions.end()};
}

/// Says whether a global that several files define exists; none for any other.
static CellId existenceOf(Unit &unit, const VarDecl &variable) {
  if (variable.isStaticLocal() || isMadeAtFirstUse(variable))
    return unit.globals.guardOf(variable);
  return unit.holders && isInitialisedAtRunTime(variable) &&
                 unit.context.GetGVALinkageForVariable(&variable) ==
                     GVA_DiscardableODR
             ? unit.globals.flag(&variable,
                                 "made " + variable.getQualifiedNameAsString())
             : CellId();
}

void Lowering::runPhase(Extent phase, Span span) {
  if (const FunctionId whole = wholePhase(unit, phase))
    graph.add(Call{.callee = whole}, span);
}

/// Forks off a path on which the process exits. No warning rests on that.
void Lowering::mayExit(Span span) {
  if (!wholePhase(unit, Extent::Shutdown))
    return;
  const NodeId goesOn = graph.label();
  const NodeId exits = graph.label();
  const Place unset = temporaryObject(context.IntTy, "status");
  graph.branch(load(unset), {exits}, {goesOn});
  graph.enter(exits);
  runPhase(Extent::Shutdown, span);
  graph.add(Skip{}, span);
  graph.moveTo(goesOn);
}

void Lowering::when(ExprId condition, Action action) {
  const NodeId runs = graph.label();
  const NodeId end = graph.label();
  graph.branch(condition, {runs}, {end});
  graph.enter(runs);
  action();
  graph.enter(end);
}

/// Turns the flag round, and runs `action`. With no flag it always does that.
void Lowering::whenFlagIs(CellId flag, bool value, Action action) {
  if (!flag)
    return action();
  when(value ? exprs.read(flag) : exprs.isFalse(exprs.read(flag)), [&] {
    graph.assign(flag, exprs.offset(value ? 0 : 1));
    action();
  });
}

/// A rank that nothing has, since the order has been broken.
constexpr int64_t OutOfOrder = 1 << 30;

/// What is enlisted last runs first at exit. The shut-down code has one order,
/// and a run that enlists in another is not modelled.
void Lowering::noteExitRank(size_t rank) {
  if (!exitOrderOf(unit).mayBeBroken)
    return;
  const CellId last = unit.globals.exitRank();
  const ExprId own =
      exprs.constant(static_cast<int64_t>(rank) + 1, ScalarType::integer());
  const ExprId isLate = exprs.convert(
      exprs.binary(Op::Less, own, exprs.read(last)), ScalarType::integer());
  graph.assign(last,
               exprs.binary(Op::Add, own,
                            exprs.binary(Op::Multiply, isLate, OutOfOrder)));
}

void Lowering::enlistForExit(const VarDecl &variable) {
  const ExitOrder &order = exitOrderOf(unit);
  if (const auto found = order.ranks.find(&variable);
      found != order.ranks.end())
    noteExitRank(found->second);
}

void Lowering::initialiseGlobal(const VarDecl &variable) {
  if (!variable.getInit() || variable.getInit()->isValueDependent() ||
      variable.isTemplated() || !isInitialisedAtRunTime(variable))
    return;
  unit.binder.enter(variable);
  whenFlagIs(existenceOf(unit, variable), false, [&] {
    scoped([&] { initialise(storageOf(variable), *variable.getInit()); });
  });
  enlistForExit(variable);
}

void Lowering::lowerStartup() {
  for (const FunctionDecl *each : llvm::concat<const FunctionDecl *const>(
           byPriority<ConstructorAttr>(unit), listedFor(unit, Extent::Startup)))
    finishCall(
        beginCall(unit.functions.idOf(*each), spanOf(each->getLocation())),
        false);
  for (const VarDecl *variable : unit.survey.globals())
    // A use in another file does not show that it has an initialiser.
    if (!isMadeAtFirstUse(*variable) ||
        (unit.holders && variable->isExternallyVisible() &&
         variable->getPreviousDecl()))
      initialiseGlobal(*variable);
}

void Lowering::lowerThreadStart() {
  const CellId started = unit.globals.flag(&decl);
  program[started].isThreadLocal = true;
  whenFlagIs(started, false, [&] {
    for (const VarDecl *variable : unit.survey.globals())
      if (isMadeAtFirstUse(*variable))
        initialiseGlobal(*variable);
  });
}

void Lowering::lowerShutdown() {
  const auto run = [&](const FunctionDecl &handler, Span span) {
    finishCall(beginCall(unit.functions.idOf(handler), span), false);
  };
  const auto requireOrder = [&](ExprId holds) {
    when(exprs.isFalse(holds), [&] {
      graph.add(Unmodelled{"this order of exit handlers and static objects"});
      // No warning may rest on the wrong order, so the path ends.
      graph.add(Skip{});
      graph.stop();
    });
  };
  const auto finish = [&](ExitOrder::Entry entry) {
    if (const auto *call = dyn_cast<const CallExpr *>(entry))
      return whenFlagIs(unit.globals.flag(call), true, [&] {
        run(*exitHandlerOf(unit, *call), spanOf(*call));
      });
    const VarDecl &variable = *cast<const VarDecl *>(entry);
    const CellId exists = existenceOf(unit, variable);
    const auto end = [&] {
      destroy(storageOf(variable),
              unit.functions.destructorOf(variable.getType()),
              spanOf(variable.getLocation()));
    };
    if (!exists || !program[exists].isGuard)
      return whenFlagIs(exists, true, end);
    // A guard stays set, so that a later use finds what has been destroyed.
    when(exprs.read(exists), end);
  };
  const ExitOrder &order = exitOrderOf(unit);
  // A handler may have a path that exits, which does not begin this again.
  whenFlagIs(unit.globals.flag(&decl), false, [&] {
    if (order.mayBeBroken)
      requireOrder(exprs.binary(Op::Less, exprs.read(unit.globals.exitRank()),
                                OutOfOrder));
    std::vector<ExprId> guardsKept;
    for (const ExitOrder::Entry entry : order.entries)
      if (const auto *variable = dyn_cast<const VarDecl *>(entry);
          variable && variable->isStaticLocal()) {
        const ExprId guard = exprs.read(unit.globals.guardOf(*variable));
        guardsKept.push_back(exprs.binary(Op::Equal, graph.save(guard), guard));
      }
    llvm::for_each(llvm::reverse(order.entries), finish);
    // What is made during the shut-down ends out of turn.
    llvm::for_each(guardsKept, requireOrder);
    for (const FunctionDecl *each : listedFor(unit, Extent::Shutdown))
      run(*each, spanOf(each->getLocation()));
    const std::vector<const FunctionDecl *> last =
        byPriority<DestructorAttr>(unit);
    for (const FunctionDecl *each : llvm::reverse(last))
      run(*each, spanOf(each->getLocation()));
  });
}

/// The handlers run in the reverse of their calls' order in the source. One
/// that comes out of turn is left to the library, like any other callback.
ExprId Lowering::deferToExit(const CallExpr &expr, PendingCall pending,
                             bool isUsed) {
  const llvm::ArrayRef<const CallExpr *> calls =
      unit.survey.handOvers().drop_until(
          [&](const CallExpr *call) { return call == &expr; });
  if (calls.empty() || !exitHandlerOf(unit, expr))
    return finishCall(std::move(pending), isUsed);
  const NodeId late = graph.label();
  const NodeId end = graph.label();
  for (const CallExpr *call : calls)
    if (exitHandlerOf(unit, *call)) {
      const NodeId next = graph.label();
      graph.branch(exprs.read(unit.globals.flag(call)), {late}, {next});
      graph.enter(next);
    }
  graph.assign(unit.globals.flag(&expr), exprs.offset(1));
  noteExitRank(exitOrderOf(unit).ranks.lookup(&expr));
  graph.jump(end);
  graph.enter(late);
  finishCall(std::move(pending), false);
  graph.enter(end);
  return exprs.constant(0, ScalarType::integer());
}

} // namespace pathverify
