// Events that are no calls: the expansions of macros, and `PV_EMIT`.
#include "extract/Lowering.h"

#include "extract/StatementWalk.h"

using namespace clang;

namespace pathverify {

const SourceEvent *Lowering::eventAt(const Stmt &statement) {
  return llvm::is_contained(openEvents, &statement)
             ? nullptr
             : unit.binder.eventAt(statement);
}

/// Whether `expansion` applies `&` to the argument, which is not a handle.
static bool isUsedByAddress(const Stmt &expansion,
                            const clang::Expr &argument) {
  bool found = false;
  if (argument.isGLValue() && !argument.getType()->isPointerType())
    walkStatements(&expansion, [&](const Stmt &part) {
      const auto *unary = dyn_cast<UnaryOperator>(&part);
      found |= unary && unary->getOpcode() == UO_AddrOf &&
               unary->getSubExpr()->IgnoreParens() == argument.IgnoreParens();
    });
  return found;
}

/// An argument without effects is evaluated first, since the expansion may
/// skip it or change it. Any other is caught where the expansion evaluates it.
Argument Lowering::eventArgument(const Stmt &expansion,
                                 const clang::Expr *argument) {
  if (!argument || argument->getType()->isVoidType() ||
      argument->hasPlaceholderType())
    return {.value = exprs.unknown(ScalarType::pointer())};
  bool hasEffects = argument->HasSideEffects(context, false);
  walkStatements(argument, [&](const Stmt &part) {
    hasEffects |= isa<CallExpr, StmtExpr, CXXConstructExpr>(part) ||
                  eventAt(part) != nullptr;
  });
  Argument described = describeArgument(*argument);
  const bool isObject = isAggregate(argument->getType());
  if (hasEffects || (isObject && argument->isPRValue())) {
    const ScalarType type =
        isObject ? ScalarType::pointer() : layout.scalar(argument->getType());
    const CellId caught = graph.temporary(type);
    graph.assign(caught, exprs.unknown(type));
    watchedArguments[argument] = caught;
    described.value = exprs.read(caught);
  } else if (isObject || argument->isPRValue() ||
             argument->getType()->isFunctionType() ||
             isUsedByAddress(expansion, *argument)) {
    described.value = graph.pin(value(*argument));
  } else {
    described.value = graph.pin(read(*argument));
  }
  return described;
}

/// Whether the statement ends with a jump, or a call that does not return.
static bool neverCompletes(const Stmt &statement) {
  if (const auto *block = dyn_cast<CompoundStmt>(&statement))
    return !block->body_empty() && neverCompletes(*block->body_back());
  if (const auto *once = dyn_cast<DoStmt>(&statement))
    return neverCompletes(*once->getBody());
  if (const auto *choice = dyn_cast<IfStmt>(&statement))
    return choice->getElse() && neverCompletes(*choice->getThen()) &&
           neverCompletes(*choice->getElse());
  const auto *expr = dyn_cast<clang::Expr>(&statement);
  const Stmt *core =
      expr ? expr->IgnoreImplicit()->IgnoreParenCasts() : &statement;
  const auto *call = dyn_cast<CallExpr>(core);
  return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt, CXXThrowExpr>(
             core) ||
         (call && call->getDirectCallee() &&
          call->getDirectCallee()->isNoReturn());
}

ExprId Lowering::lowerEvent(const Stmt &expansion, const SourceEvent &event,
                            llvm::function_ref<ExprId()> lower) {
  if (event.isLost) {
    unmodelled(expansion, "the macro '" + program[event.function].name +
                              "' in a precompiled header");
    return {};
  }
  openEvents.push_back(&expansion);
  for (const Stmt *copy : event.argumentCopies)
    mutedOutside.try_emplace(copy, muted.size());
  Call call{.callee = event.function, .isMacro = true, .mutedFor = muted};
  for (const clang::Expr *argument : event.arguments)
    call.arguments.push_back(eventArgument(expansion, argument));
  const Function &macro = program[event.function];
  for (const Binding &binding :
       llvm::concat<const Binding>(macro.bindings, macro.operations))
    if (binding.effect != Binding::Borrows &&
        !llvm::is_contained(muted, binding.protocol) &&
        !llvm::is_contained(event.argumentCopies, &expansion))
      muted.push_back(binding.protocol);
  const bool comesFirst = macro.role == Role::None &&
                          macro.loweredAs == Role::None &&
                          neverCompletes(expansion);
  if (comesFirst)
    graph.add(call, spanOf(expansion));
  ExprId result = lower();
  muted = call.mutedFor;
  openEvents.pop_back();
  if (comesFirst)
    return result;
  if (result) {
    call.result = graph.temporary(exprs.typeOf(result));
    graph.assign(call.result, result);
    result = exprs.read(call.result);
  }
  if (program[event.function].loweredAs == Role::Exits)
    runPhase(Extent::Shutdown, spanOf(expansion));
  else if (program[event.function].loweredAs == Role::MayExit)
    mayExit(spanOf(expansion));
  graph.add(std::move(call), spanOf(expansion));
  if (program[event.function].role == Role::NoReturn)
    graph.stop();
  return result;
}

} // namespace pathverify
