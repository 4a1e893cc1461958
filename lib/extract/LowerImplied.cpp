// The events of bind/ImpliedEvents.h, each in its place.

#include "extract/Lowering.h"

#include "clang/AST/Attr.h"

namespace pathverify {

using namespace clang;
using binding::LockCheck;
using binding::LockChecks;

void Lowering::imply(FunctionId event, std::vector<Argument> arguments,
                     Span span) {
  if (event)
    graph.add(Call{.callee = event,
                   .arguments = std::move(arguments),
                   .isMacro = true,
                   .mutedFor = muted},
              span);
}

Argument Lowering::lockOf(const LockCheck &check, const Call &call) {
  Argument lock = check.written ? describeArgument(*check.written) : Argument();
  bool fits = true;
  program.walk(check.lock, [&](const pathverify::Expr &part) {
    fits &= part.op != Op::Argument ||
            static_cast<size_t>(part.value) < call.arguments.size();
  });
  lock.value = fits ? withOperands(check.lock, call)
                    : exprs.unknown(ScalarType::pointer());
  lock.writable = false;
  return lock;
}

void Lowering::checkLocks(const LockChecks &checks, const Call &call,
                          Span span) {
  for (const LockCheck &check : checks)
    imply(check.function, {lockOf(check, call)}, span);
}

/// No other thread has an object that is being made or destroyed.
bool Lowering::isUnchecked() const {
  return isa<CXXConstructorDecl, CXXDestructorDecl>(decl) ||
         decl.getMostRecentDecl()->hasAttr<NoThreadSafetyAnalysisAttr>();
}

/// `base` and `record` are the structure that a field lies in.
void Lowering::noteAccess(const clang::Expr &name, const ValueDecl &named,
                          const clang::Expr *base, ExprId record) {
  const binding::AccessEvents *events = unit.binder.implied().ofAccessTo(named);
  if (!events)
    return;
  const NameUse use = (uses ? *uses : uses.emplace(decl)).of(name);
  const Span span = spanOf(name);
  for (const FunctionId escape : events->ofTargets)
    imply(escape, {}, span);
  Call access{.callee = events->writes, .isMacro = true, .mutedFor = muted};
  if (base) {
    access.arguments.push_back(describeArgument(*base));
    access.arguments.back().value = graph.pin(record);
    access.arguments.back().writable = false;
  }
  const auto check = [&](NameUse::Kind kind, const LockChecks &reads,
                         const LockChecks &writes) {
    if (kind == NameUse::None || reads.empty() || isUnchecked())
      return;
    if (kind == NameUse::Escape)
      imply(events->escapesGuard, {}, span);
    else
      checkLocks(kind == NameUse::Write || kind == NameUse::Update ? writes
                                                                   : reads,
                 access, span);
  };
  check(use.kind, events->guardedReads, events->guardedWrites);
  if (use.escapesAfter) {
    check(NameUse::Escape, events->guardedReads, {});
    imply(events->escapes, {}, span);
  }
  if (use.kind == NameUse::Lend && !use.isConstant)
    check(use.kind, events->guardedLoans, {});
  check(use.ofPointee, events->pointeeReads, events->pointeeWrites);
  if (use.ofPointee == NameUse::Lend)
    check(use.ofPointee, events->pointeeLoans, {});
  if (use.kind == NameUse::Read || (use.kind == NameUse::Update && use.writer))
    imply(events->reads, access.arguments, span);
  if (use.writer && events->writes)
    pendingWrites[use.writer].push_back(std::move(access));
  else if (!use.writer && use.kind > NameUse::Read)
    for (const FunctionId escape : {events->escapes, events->escapesCall})
      imply(escape, {}, span);
}

void Lowering::noteWrite(const clang::Expr &writer, const Place &target,
                         ExprId value) {
  const auto found = pendingWrites.find(&writer);
  if (found == pendingWrites.end())
    return;
  if (value && target.field && target.field->isBitField())
    value = extendBits(exprs.binary(Op::And, value,
                                    llvm::maskTrailingOnes<uint64_t>(
                                        layout.width(*target.field))),
                       target);
  for (Call &event : std::exchange(found->second, {})) {
    event.arguments.push_back(
        {value ? value : exprs.unknown(ScalarType::offset())});
    graph.add(std::move(event), spanOf(writer));
  }
}

std::vector<Call> Lowering::checkCall(const Call &call, Span span) {
  const auto eventsOf = [&](FunctionId callee) {
    const FunctionDecl *declared =
        callee ? unit.functions.originOf(callee).decl : nullptr;
    return declared ? unit.binder.implied().ofCallTo(*declared) : nullptr;
  };
  const bool hasOneTarget =
      call.pointer && call.candidatesComplete && call.candidates.size() == 1;
  const binding::CallEvents *events =
      eventsOf(hasOneTarget ? call.candidates.front() : call.callee);
  if (!events || events->before.empty())
    for (const FunctionId candidate : call.candidates)
      if (const binding::CallEvents *possible = eventsOf(candidate))
        imply(possible->unsure, {}, span);
  if (call.callee && runsUnchecked(program[call.callee]))
    for (const FunctionId task : call.callbacks)
      if (const binding::CallEvents *demands = eventsOf(task))
        imply(demands->unsure, {}, span);
  std::vector<Call> later;
  if (!events)
    return later;
  if (!isUnchecked())
    checkLocks(events->before, call, span);
  for (const LockCheck &check : events->after) {
    Argument lock = lockOf(check, call);
    lock.value = graph.pin(lock.value);
    later.push_back(
        {.callee = check.function, .arguments = {lock}, .isMacro = true});
  }
  return later;
}

void Lowering::declareOrder(const clang::Expr &lock,
                            llvm::ArrayRef<const Decl *> underWay) {
  const clang::Expr *bare = lock.IgnoreParenImpCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(bare))
    bare = address->getSubExpr()->IgnoreParenImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(bare);
  const auto *member = dyn_cast<MemberExpr>(bare);
  const Decl *named = name     ? name->getDecl()
                      : member ? member->getMemberDecl()
                               : nullptr;
  if (!named || !named->hasAttrs() || llvm::is_contained(underWay, named))
    return;
  // A lock that the file never takes may be a link in the chain.
  llvm::SmallVector<const Decl *> chain(underWay);
  chain.push_back(named);
  const auto declare = [&](const clang::Expr &first, const clang::Expr &second,
                           const Attr &attribute) {
    imply(
        unit.functions.marker({.name = DeclaresOrder.str(), .isPure = true}),
        {{.value = exprs.null(), .declared = describeArgument(first).declared},
         {.value = exprs.null(),
          .declared = describeArgument(second).declared}},
        spanOf(attribute.getRange()));
    declareOrder(&first == bare ? second : first, chain);
  };
  for (const auto *attribute : named->specific_attrs<AcquiredBeforeAttr>())
    for (const clang::Expr *later : attribute->args())
      declare(*bare, *later, *attribute);
  for (const auto *attribute : named->specific_attrs<AcquiredAfterAttr>())
    for (const clang::Expr *earlier : attribute->args())
      declare(*earlier, *bare, *attribute);
}

Call Lowering::callOfItself() {
  Call call;
  for (const CellId parameter : body.parameters)
    call.arguments.push_back({exprs.read(parameter)});
  return call;
}

void Lowering::beginBody() {
  if (extent > Extent::BasePart)
    return;
  if (const binding::CallEvents *events = unit.binder.implied().ofCallTo(decl))
    checkLocks(events->onEntry, callOfItself(), program[function].span);
  if (const FunctionId event =
          boundaryOf(unit, decl, CallPattern::Form::Enters))
    imply(event, callOfItself().arguments, program[function].span);
}

void Lowering::endBody(Span span) {
  const FunctionId event =
      extent > Extent::BasePart
          ? FunctionId()
          : boundaryOf(unit, decl, CallPattern::Form::Leaves);
  if (!event)
    return;
  Call call = callOfItself();
  call.callee = event;
  call.isMacro = true;
  call.result = body.result;
  graph.add(std::move(call), span);
}

} // namespace pathverify
