// Throws, handlers, and the cleanups on the way from one to the other.
#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

/// Where an exception from the current scope goes; none if it ends the process.
NodeId Lowering::unwinding() {
  if (isUnwinding ||
      (!scopes[scope.index].inTry && !program[function].mayThrow &&
       (!scopes[scope.index].hasThreadCleanup ||
        context.getLangOpts().CPlusPlus)))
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

/// The runtime may throw that class here, as it does when memory runs out.
void Lowering::mayThrowIn(const clang::Expr &expr) {
  if (const FunctionId thrower = throwerIn(unit, expr))
    finishCall(beginCall(thrower, spanOf(expr)), false);
}

/// The runtime destroys the object, at a time that is not followed.
void Lowering::leaveToLibrary(const Place &object, std::string keeper,
                              Span span) {
  const FunctionId destructor = unit.functions.destructorOf(object.type);
  if (!destructor || program[destructor].inSystemHeader)
    return;
  PendingCall pending =
      beginCall(unit.functions.marker({.name = std::move(keeper),
                                       .inSystemHeader = true,
                                       .setsHandler = true}),
                span);
  passAddress(pending, object, {});
  pending.call.callbacks = {destructor};
  finishCall(std::move(pending), false);
}

static bool hasThrow(const Stmt *code,
                     llvm::function_ref<bool(const clang::Expr *)> suits) {
  bool found = false;
  walkStatements(code, [&](const Stmt &part) {
    if (const auto *raising = dyn_cast<CXXThrowExpr>(&part))
      found |= suits(raising->getSubExpr());
  });
  return found;
}

/// An exception that never leaves the function is a local variable of it.
void Lowering::prepareLandings(const CXXTryStmt &attempt) {
  for (unsigned index = 0; index < attempt.getNumHandlers(); ++index) {
    const CXXCatchStmt &next = *attempt.getHandler(index);
    if (!next.getExceptionDecl())
      continue;
    const QualType type =
        next.getCaughtType().getNonReferenceType().getUnqualifiedType();
    const auto isOwn = [&](const clang::Expr *thrown) {
      return thrown && context.hasSameUnqualifiedType(thrown->getType(), type);
    };
    if (!hasThrow(attempt.getTryBlock(), isOwn) || type.isDestructedType() ||
        hasThrow(next.getHandlerBlock(), std::logical_not()))
      continue;
    const Landing landing{temporaryObject(type, "exception"),
                          graph.temporary(ScalarType::pointer())};
    push({.variable = program[landing.object.address].cell(),
          .span = spanOf(next.getEndLoc())});
    graph.assign(landing.address, exprs.unknown(ScalarType::pointer()));
    landings[next.getExceptionDecl()] = landing;
  }
}

/// That of the handler which takes what is thrown here, if it has one.
const Lowering::Landing *Lowering::landingOf(TypeId thrown) {
  for (ScopeId id = scope; id; id = scopes[id.index].parent) {
    const CXXTryStmt *attempt = scopes[id.index].attempt;
    for (unsigned index = 0; attempt && index < attempt->getNumHandlers();
         ++index) {
      const VarDecl *caught = attempt->getHandler(index)->getExceptionDecl();
      if (!caught)
        return nullptr;
      const TypeId wanted = unit.hierarchy.exceptionType(caught->getType());
      if (!unit.hierarchy.catches(wanted, thrown))
        continue;
      const auto found = landings.find(caught);
      return wanted == thrown && found != landings.end() ? &found->second
                                                         : nullptr;
    }
  }
  return nullptr;
}

/// Whether to destroy one runs statements that the user has written.
static bool endsWithOwnCode(QualType type) {
  const CXXRecordDecl *record =
      type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor() ||
      isSystemOrBuiltIn(*record))
    return false;
  const CXXDestructorDecl *destructor = record->getDestructor();
  const Stmt *code = destructor ? destructor->getBody() : nullptr;
  return (code && !code->children().empty()) ||
         llvm::any_of(record->bases(),
                      [](const CXXBaseSpecifier &base) {
                        return endsWithOwnCode(base.getType());
                      }) ||
         llvm::any_of(record->fields(), [](const FieldDecl *field) {
           return endsWithOwnCode(field->getType());
         });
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
  const TypeId id = unit.hierarchy.exceptionType(type);
  if (const Landing *found = landingOf(id)) {
    const Landing landing = *found;
    initialise(landing.object, *thrown);
    graph.assign(landing.address, landing.object.address);
    return raise(id, spanOf(expr));
  }
  // Nobody finishes what is left in it, as they may what is in a global.
  const Place exception =
      program[function].inSystemHeader
          ? variablePlace(unit.globals.unnamed(&expr, "exception", type), type)
          : temporaryObject(type, "exception");
  initialise(exception, *thrown);
  // A handler gets unknown contents, which may be any of these.
  if (!program[function].inSystemHeader)
    loseContents(exception.address, spanOf(expr));
  // Nor is it followed when the exception is destroyed.
  leaveToLibrary(exception, "throw", spanOf(expr));
  if (endsWithOwnCode(type))
    unmodelled(expr, "the destructor of an exception");
  raise(id, spanOf(expr));
}

/// Only a landing shows the contents of the exception, but a copy of it is made
/// and destroyed like any other object.
void Lowering::declareCaught(const VarDecl &caught) {
  const Place storage = storageOf(caught);
  const Span span = spanOf(caught.getLocation());
  const CellId landed = landings.lookup(&caught).address;
  forget(storage, span);
  if (caught.getType()->isReferenceType()) {
    if (landed) {
      store(storage, exprs.read(landed), span);
      // A callee may throw it again, and so get to change it.
      store(variablePlace(
                unit.globals.unnamed(&caught, "exception", context.VoidPtrTy),
                context.VoidPtrTy),
            exprs.read(landed), span);
    }
    graph.require(load(storage));
    return;
  }
  walkStatements(caught.getInit(), [&](const Stmt &part) {
    if (const auto *thrown = dyn_cast<OpaqueValueExpr>(&part);
        thrown && !thrown->getSourceExpr())
      sharedPlaces[thrown] =
          pointee(landed ? exprs.read(landed)
                         : graph.save(exprs.unknown(ScalarType::pointer())),
                  thrown->getType());
  });
  if (caught.getInit())
    scoped([&] { initialise(storage, *caught.getInit()); });
  else if (landed)
    copy(storage, pointee(exprs.read(landed), storage.type), span);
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
  const bool isUsers =
      !context.getSourceManager().isInSystemHeader(attempt.getTryLoc());
  scoped([&] {
    if (isUsers && !rethrows)
      prepareLandings(attempt);
    const NodeId dispatch = graph.label();
    const NodeId end = graph.label();
    scoped([&] {
      push({.kind = Scope::Try,
            .attempt = &attempt,
            .inUserTry = isUsers,
            .unwinding = dispatch});
      body();
    });
    graph.jump(end);
    handlers(attempt, dispatch, end, rethrows);
  });
}

void Lowering::handlers(const CXXTryStmt &attempt, NodeId dispatch, NodeId end,
                        bool rethrows) {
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
