#include "extract/Outline.h"

#include "bind/ImpliedEvents.h"
#include "extract/Callees.h"
#include "extract/Intrinsics.h"
#include "extract/Startup.h"
#include "extract/StatementWalk.h"
#include "store/BodyOutline.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace pathverify {
namespace {

class Outliner {
public:
  Outliner(Unit &unit, FunctionId function)
      : unit(unit), function(function),
        origin(unit.functions.originOf(function)) {}

  Outline run() {
    if (origin.extent == Extent::Overrider) {
      calls(overridersOf(unit, cast<CXXMethodDecl>(*origin.decl)));
      return std::move(outline);
    }
    if (origin.extent >= Extent::Startup)
      return outlineOf(unit.program, unit.program.body(function));
    if (origin.extent == Extent::Invocation) {
      for (const Node &node : unit.program.body(function).nodes)
        if (const auto *call = node.as<Call>())
          calls(call->callee);
      return std::move(outline);
    }
    unit.binder.enter(*origin.decl);
    walkStatements(*origin.decl, [&](const Stmt &part) { visit(part); });
    calls(invokedOperator(*origin.decl));
    for (const ParmVarDecl *parameter : origin.decl->parameters())
      calls(destructorOfParameter(unit, function, *parameter));
    implies(unit.binder.implied().ofCallTo(*origin.decl));
    for (const auto end :
         {CallPattern::Form::Enters, CallPattern::Form::Leaves})
      calls(boundaryOf(unit, *origin.decl, end));
    if (isMain(*origin.decl)) {
      calls(wholePhase(unit, Extent::Startup));
      calls(wholePhase(unit, Extent::Shutdown));
    }
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(origin.decl))
      for (const Subobject &part : subobjectsToDestroy(
               unit, *cast<CXXMethodDecl>(origin.decl)->getParent(),
               origin.extent))
        calls(part.destructor);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(origin.decl))
      llvm::append_range(outline.mentions,
                         overridersForLibrary(unit, *constructor->getParent()));
    sortAndDeduplicate(outline.callees);
    sortAndDeduplicate(outline.mentions);
    return std::move(outline);
  }

private:
  bool isNamed(FunctionId callee) const {
    return !unit.program[callee].bindings.empty();
  }
  template <class Events> void implies(const Events *events) {
    if (events)
      llvm::append_range(outline.callees, events->all());
  }

  void calls(FunctionId callee) {
    if (!callee)
      return;
    const FunctionDecl *decl = unit.functions.originOf(callee).decl;
    if (!decl || !isPlainMember(*decl) || isNamed(callee))
      outline.callees.push_back(callee);
    if (decl)
      implies(unit.binder.implied().ofCallTo(*decl));
    if (llvm::is_contained({Role::Exits, Role::MayExit},
                           unit.program[callee].loweredAs))
      calls(wholePhase(unit, Extent::Shutdown));
    if (const FunctionId invocation = unit.program[callee].invocation)
      (unit.program[callee].runsTaskOnce() ? outline.callees : outline.mentions)
          .push_back(invocation);
  }
  void calls(const FunctionDecl *callee, Extent extent = Extent::WholeObject) {
    if (callee)
      calls(unit.functions.idOf(*callee, extent));
  }
  void calls(const Callee &callee) {
    calls(callee.function);
    calls(callee.namedAs);
    for (const FunctionId candidate : callee.candidates) {
      outline.callees.push_back(candidate);
      if (const FunctionDecl *decl = unit.functions.originOf(candidate).decl)
        implies(unit.binder.implied().ofCallTo(*decl));
      if (unit.program[candidate].loweredAs == Role::Exits)
        calls(candidate);
    }
    handsOver(callee.function, callee.arguments);
    if (callee.function && unit.program[callee.function].runsTaskOnce())
      for (const clang::Expr *argument : callee.arguments)
        addCallbacks(unit, *argument, outline.callees);
  }
  void handsOver(FunctionId callee,
                 llvm::ArrayRef<const clang::Expr *> arguments) {
    const size_t known = outline.mentions.size();
    for (const clang::Expr *argument : arguments) {
      addCallbacks(unit, *argument, outline.mentions);
      addWrappedCallbacks(unit, callee, *argument, outline.mentions);
    }
    if (callee && runsUnchecked(unit.program[callee]))
      for (const FunctionId task : llvm::drop_begin(outline.mentions, known))
        if (const FunctionDecl *decl =
                task ? unit.functions.originOf(task).decl : nullptr)
          implies(unit.binder.implied().ofCallTo(*decl));
  }
  /// The runtime keeps the destructor, to run it when the thread ends.
  void usesStatic(const VarDecl &variable) {
    if (variable.getTLSKind() != VarDecl::TLS_None)
      if (const FunctionId destructor =
              unit.functions.destructorOf(variable.getType()))
        outline.mentions.push_back(destructor);
  }
  /// Building a part of the object under construction; see `Extent`.
  void constructs(const CXXConstructorDecl *constructor, Extent extent,
                  QualType type) {
    calls(constructor, extent);
    calls(unit.functions.destructorOf(type, extent));
  }

  void visit(const Stmt &statement) {
    if (const SourceEvent *event = unit.binder.eventAt(statement))
      calls(event->function);
    if (const auto *expr = dyn_cast<clang::Expr>(&statement))
      visitExpr(*expr);
    else if (const auto *handler = dyn_cast<CXXCatchStmt>(&statement);
             handler && handler->getExceptionDecl())
      visitVariable(*handler->getExceptionDecl());
    else if (const auto *declarations = dyn_cast<DeclStmt>(&statement))
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          visitVariable(*variable);
  }

  void visitVariable(const VarDecl &variable) {
    if (!variable.hasLocalStorage())
      return usesStatic(variable);
    calls(unit.functions.destructorOf(variable.getType()));
    if (const auto *cleanup = variable.getAttr<CleanupAttr>())
      calls(cleanup->getFunctionDecl());
  }

  void visitName(const clang::Expr &name, const ValueDecl &decl) {
    implies(unit.binder.implied().ofAccessTo(decl));
    const auto *named = dyn_cast<FunctionDecl>(&decl);
    if (named && &name != calleeName)
      outline.mentions.push_back(unit.functions.pointerTo(*named));
    else if (const auto *variable = dyn_cast<VarDecl>(&decl);
             variable && holdsFunctions(variable->getType()) &&
             variable->getType().isConstQualified())
      addCallbacks(unit, name, outline.mentions);
    if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
      if (isMadeAtFirstUse(*variable))
        calls(ownPhase(unit, Extent::ThreadStart));
      usesStatic(*variable);
    }
  }

  void visitCall(const CallExpr &call) {
    calleeName = call.getCallee()->IgnoreParenImpCasts();
    if (isa<CXXPseudoDestructorExpr>(calleeName))
      return;
    const Callee callee = calleeOf(unit, call);
    if (!callee.function || isNamed(callee.function) ||
        intrinsicOf(call, unit.program[callee.function]) == Intrinsic::None)
      calls(callee);
  }

  void visitExpr(const clang::Expr &expr) {
    if (expr.isPRValue() && !expr.getType().isNull())
      calls(unit.functions.destructorOf(expr.getType()));
    if (const auto *name = dyn_cast<DeclRefExpr>(&expr)) {
      visitName(expr, *name->getDecl());
    } else if (const auto *member = dyn_cast<MemberExpr>(&expr)) {
      visitName(expr, *member->getMemberDecl());
    } else if (const auto *call = dyn_cast<CallExpr>(&expr)) {
      visitCall(*call);
    } else if (const auto *made = dyn_cast<CXXConstructExpr>(&expr)) {
      const bool delegates =
          made->getConstructionKind() == CXXConstructionKind::Delegating;
      constructs(made->getConstructor(),
                 delegates ? origin.extent : extentOf(*made), made->getType());
      handsOver(unit.functions.idOf(*made->getConstructor()),
                {made->getArgs(), made->getNumArgs()});
    } else if (const auto *base = dyn_cast<CXXInheritedCtorInitExpr>(&expr)) {
      constructs(base->getConstructor(), Extent::BasePart, base->getType());
    } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&expr)) {
      if (!allocation->getOperatorNew()->isReservedGlobalPlacementOperator())
        calls(allocation->getOperatorNew());
      calls(undoerOf(unit, *allocation));
      calls(throwerIn(unit, expr));
    } else if (isa<CXXTypeidExpr>(expr)) {
      calls(throwerIn(unit, expr));
    } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&expr)) {
      calls(destructorOf(unit, *deletion));
      for (const FunctionId release : releasersOf(unit, *deletion))
        calls(release);
    } else if (isa<CXXThrowExpr>(expr)) {
      outline.throws = true;
    }
  }

  Unit &unit;
  FunctionId function;
  Functions::Origin origin;
  Outline outline;
  /// The name in the latest call, which the walk comes to next.
  const clang::Expr *calleeName = nullptr;
};

} // namespace

Outline outlineOf(Unit &unit, FunctionId function) {
  return Outliner(unit, function).run();
}

} // namespace pathverify
