#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

/// Of statements and expressions together; it bounds the recursion.
constexpr unsigned MaxNesting = 800;

const clang::Expr *unwrapped(const clang::Expr &expr) {
  switch (expr.getStmtClass()) {
  case Stmt::ParenExprClass:
    return cast<ParenExpr>(expr).getSubExpr();
  case Stmt::ConstantExprClass:
    return cast<ConstantExpr>(expr).getSubExpr();
  case Stmt::GenericSelectionExprClass:
    return cast<GenericSelectionExpr>(expr).getResultExpr();
  case Stmt::ChooseExprClass:
    return cast<ChooseExpr>(expr).getChosenSubExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(expr).getReplacement();
  case Stmt::CXXDefaultArgExprClass:
    return cast<CXXDefaultArgExpr>(expr).getExpr();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(expr).getSemanticForm();
  case Stmt::PackIndexingExprClass:
    return cast<PackIndexingExpr>(expr).getSelectedExpr();
  // Whoever gives an object its storage also schedules its destructor.
  case Stmt::CXXBindTemporaryExprClass:
    return cast<CXXBindTemporaryExpr>(expr).getSubExpr();
  case Stmt::InitListExprClass: {
    const auto &list = cast<InitListExpr>(expr);
    const bool wraps = list.getNumInits() == 1 && list.isSemanticForm() &&
                       list.isTransparent();
    return wraps ? list.getInit(0) : nullptr;
  }
  case Stmt::UnaryOperatorClass: {
    const auto &unary = cast<UnaryOperator>(expr);
    return unary.getOpcode() == UO_Extension ? unary.getSubExpr() : nullptr;
  }
  default:
    return nullptr;
  }
}

Lowering::Lowering(Unit &unit, FunctionId function)
    : unit(unit), context(unit.context), program(unit.program),
      exprs(unit.exprs), layout(unit.layout), function(function),
      decl(*unit.functions.originOf(function).decl),
      extent(unit.functions.originOf(function).extent),
      graph(program, exprs, function),
      closingBrace(decl.getBody() ? spanOf(decl.getBody()->getEndLoc())
                                  : Span()) {}

Body Lowering::run() {
  if (closingBrace == Span())
    closingBrace = program[function].span;
  declareParameters();
  for (const ParmVarDecl *parameter : decl.parameters())
    evaluateBounds(parameter->getOriginalType());
  if (isMain(decl))
    runPhase(Extent::Startup, program[function].span);
  beginBody();
  lowerBody();
  if (decl.isMain() && body.result)
    graph.assign(body.result, exprs.offset(0), closingBrace);
  exitFunction(closingBrace);
  completeGotos();
  completeLongJumps();
  body.nodes = graph.finish(scalarLocals);
  if (const RecordDecl *record =
          program[function].inSystemHeader ? nullptr : endedRecord())
    addEndedFields(*record);
  return std::move(body);
}

void Lowering::addEndedFields(const RecordDecl &record) {
  for (const FieldDecl *field : record.fields())
    if (field->getType()->isPointerType())
      body.endedFields.push_back(layout.cell(*field));
    else if (const RecordDecl *part = field->getType()->getAsRecordDecl();
             part && field->getType().isTriviallyCopyableType(context))
      addEndedFields(*part);
}

const RecordDecl *Lowering::endedRecord() {
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&decl))
    return destructor->getParent();
  for (const Node &node : body.nodes) {
    const auto *call = node.as<Call>();
    if (!call || !call->callee || program[call->callee].role != Role::Frees ||
        call->arguments.empty())
      continue;
    const Expr &freed =
        program[program.unwrapped(call->arguments.front().value)];
    for (const auto [parameter, cell] :
         llvm::zip(decl.parameters(), llvm::ArrayRef(body.parameters)
                                          .drop_back(nextArguments.size())
                                          .take_back(decl.param_size())))
      if (const RecordDecl *record = parameter->getType()
                                         ->getPointeeOrArrayElementType()
                                         ->getAsRecordDecl();
          record && freed.op == Op::Load && freed.cell() == cell)
        return record->getDefinition();
  }
  return nullptr;
}

CellId Lowering::hiddenParameter(std::string name, QualType type) {
  Cell cell = layout.variable(Cell::Local, std::move(name),
                              type.isNull() ? context.VoidPtrTy : type);
  cell.owner = function;
  cell.inMemory = false;
  body.parameters.push_back(program.add(std::move(cell)));
  return body.parameters.back();
}

/// Whether `function` assigns to a part of `parameter`, or takes an address in
/// it.
static bool isAssigned(const ParmVarDecl &parameter,
                       const FunctionDecl &function) {
  bool found = false;
  walkStatements(function, [&](const Stmt &statement) {
    const auto *binary = dyn_cast<BinaryOperator>(&statement);
    const auto *unary = dyn_cast<UnaryOperator>(&statement);
    if (binary ? !binary->isAssignmentOp()
               : !unary || unary->getOpcode() != UO_AddrOf)
      return;
    const clang::Expr *whole = binary ? binary->getLHS() : unary->getSubExpr();
    for (whole = whole->IgnoreParens();
         isa<MemberExpr, ArraySubscriptExpr>(whole);)
      whole = cast<clang::Expr>(*whole->child_begin())->IgnoreParenImpCasts();
    const auto *name = dyn_cast<DeclRefExpr>(whole);
    found |= name && name->getDecl() == &parameter;
  });
  return found;
}

void Lowering::declareParameters() {
  if (isAggregate(decl.getReturnType())) {
    const CellId result = hiddenParameter("result");
    program[result].isTemporary = true;
    resultAddress = exprs.read(result);
  } else if (program[function].resultType.bits != 0)
    body.result = graph.temporary(program[function].resultType);
  if (hasReceiver(decl))
    thisValue = exprs.read(hiddenParameter("this"));
  for (const ParmVarDecl *parameter : decl.parameters()) {
    if (!isAggregate(parameter->getType())) {
      body.parameters.push_back(storageOf(*parameter).cell);
      continue;
    }
    const CellId address = hiddenParameter(parameter->getNameAsString());
    variables[parameter] = pointee(exprs.read(address), parameter->getType());
    if (const FunctionId destructor =
            destructorOfParameter(unit, function, *parameter))
      push({.kind = Scope::Destroys,
            .function = destructor,
            .object = variables[parameter],
            .span = closingBrace,
            .isForRoots = true});
    // What is stored in it goes out of reach with the call.
    if (!program[function].inSystemHeader && isAssigned(*parameter, decl) &&
        parameter->getType().isTriviallyCopyableType(context)) {
      const Place own =
          temporaryObject(parameter->getType(), program[address].name.c_str());
      copy(own, std::exchange(variables[parameter], own), {});
    }
  }
  declareVariadic();
  if (thisValue && decl.getOverloadedOperator() == OO_Call)
    if (const CXXRecordDecl &owner = *cast<CXXMethodDecl>(decl).getParent();
        owner.isLambda())
      bindCaptures(owner);
  objectUnderConstruction = thisValue;
}

void Lowering::bindCaptures(const CXXRecordDecl &closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> fields;
  FieldDecl *thisField = nullptr;
  closure.getCaptureFields(fields, thisField);
  const Place object = self();
  for (const LambdaCapture &capture : closure.captures())
    if (capture.capturesVariable())
      variables[capture.getCapturedVar()] =
          fieldPlace(object, *fields.lookup(capture.getCapturedVar()));
  if (!thisField)
    return;
  const Place outer = fieldPlace(object, *thisField);
  thisValue = isAggregate(outer.type) ? outer.address : graph.pin(load(outer));
}

void Lowering::forwardCall(PendingCall pending, ExprId receiver) {
  if (resultAddress)
    pending.operands.push_back({{resultAddress}, {.writable = true}});
  if (pending.isVirtual)
    pending.call.receiver = pending.operands.size();
  if (receiver)
    pending.operands.push_back({{receiver}, {.writable = pending.isVirtual}});
  forwardParameters(pending);
  if (const ExprId result = finishCall(std::move(pending), true))
    graph.assign(body.result, result);
}

void Lowering::lowerBody() {
  if (extent == Extent::Invocation)
    return lowerInvocation();
  if (extent == Extent::ThreadStart)
    return lowerThreadStart();
  if (extent == Extent::Startup || extent == Extent::Shutdown)
    return extent == Extent::Startup ? lowerStartup() : lowerShutdown();
  if (unit.survey.isForeign(decl))
    return unmodelled(*decl.getBody(), "an Objective-C method or a block");
  if (const FunctionDecl *target = invokedOperator(decl))
    return forwardCall(beginCall(unit.functions.idOf(*target), closingBrace),
                       hasReceiver(*target) ? exprs.null() : ExprId());
  if (extent == Extent::Overrider) {
    PendingCall pending =
        beginCall(overridersOf(unit, cast<CXXMethodDecl>(decl)), closingBrace);
    pending.isVirtual = true;
    return forwardCall(std::move(pending), thisValue);
  }
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(decl)) {
    statement(decl.getBody());
    return;
  }
  const auto *attempt = dyn_cast<CXXTryStmt>(decl.getBody());
  const auto withParts = [&] {
    const ScopeId outer = scope;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
      constructParts(*constructor);
    else
      scheduleParts(cast<CXXDestructorDecl>(decl));
    statement(attempt ? attempt->getTryBlock() : decl.getBody());
    leaveScopes(outer, closingBrace);
  };
  if (attempt)
    tryStatement(*attempt, withParts, true);
  else
    withParts();
}

void Lowering::exitFunction(Span span, const VarDecl *returned) {
  const llvm::SaveAndRestore keep(scope);
  while (scope.index != 0) {
    const Scope &inner = scopes[scope.index];
    if (inner.kind == Scope::Destroys && !inner.onlyOnThrow &&
        (!returned || inner.resultVariable != returned))
      leaveScopes(inner.parent, span);
    else
      scope = inner.parent;
  }
  if (isMain(decl))
    runPhase(Extent::Shutdown, span);
  endBody(span);
  graph.add(Exit{}, span);
  graph.stop();
}

void Lowering::unmodelled(const Stmt &statement, std::string what) {
  if (what.empty())
    what = isa<BlockExpr>(statement) ? "a block"
                                     : std::string("a construct of the kind ") +
                                           statement.getStmtClassName();
  graph.add(Unmodelled{std::move(what)}, spanOf(statement));
}

/// Such a statement must not be taken apart without going through `guarded`.
bool Lowering::isWatched(const Stmt &statement) {
  return watchedArguments.contains(&statement) ||
         mutedOutside.contains(&statement) || eventAt(statement);
}

/// Runs `lower`, which returns the value of `statement` if it has one.
ExprId Lowering::guarded(const Stmt &statement,
                         llvm::function_ref<ExprId()> lower) {
  if (nesting >= MaxNesting || graph.isFull()) {
    graph.add(Unmodelled{"code that is nested this deeply"},
              program[function].span);
    return {};
  }
  const llvm::SaveAndRestore deeper(nesting, nesting + 1);
  const CellId argument = watchedArguments.lookup(&statement);
  if (argument)
    watchedArguments.erase(&statement);
  std::optional<llvm::SaveAndRestore<std::vector<ProtocolId>>> unmuted;
  if (const auto outside = mutedOutside.find(&statement);
      outside != mutedOutside.end() && outside->second < muted.size())
    unmuted.emplace(muted,
                    llvm::ArrayRef(muted).take_front(outside->second).vec());
  const SourceEvent *event = eventAt(statement);
  const ExprId result = event ? lowerEvent(statement, *event, lower) : lower();
  if (!argument || !result)
    return result;
  graph.assign(argument, result);
  return exprs.read(argument);
}

} // namespace pathverify
