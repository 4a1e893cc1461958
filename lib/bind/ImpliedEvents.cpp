#include "bind/ImpliedEvents.h"

#include "bind/AddressReader.h"
#include "bind/Capabilities.h"
#include "bind/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify::binding {

using namespace clang;

static std::vector<FunctionId>
functionsOf(llvm::ArrayRef<FunctionId> singles,
            llvm::ArrayRef<const LockChecks *> lists) {
  std::vector<FunctionId> all = singles;
  for (const LockChecks *checks : lists)
    for (const LockCheck &check : *checks)
      all.push_back(check.function);
  llvm::erase(all, FunctionId());
  return all;
}

std::vector<FunctionId> AccessEvents::all() const {
  std::vector<FunctionId> singles = ofTargets;
  singles.insert(singles.end(),
                 {reads, writes, escapes, escapesGuard, escapesCall});
  return functionsOf(singles, {&guardedReads, &guardedWrites, &pointeeReads,
                               &pointeeWrites, &guardedLoans, &pointeeLoans});
}

std::vector<FunctionId> CallEvents::all() const {
  return functionsOf(unsure, {&before, &after, &onEntry});
}

ImpliedEvents::ImpliedEvents(const ASTContext &context,
                             const Patterns &patterns, PatternBinder &binder,
                             Program &program, Storage &storage)
    : context(context), patterns(patterns), binder(binder), program(program),
      storage(storage),
      mayHaveGuards(llvm::any_of(
          std::array{"guarded_by", "__guarded_by__", "pt_guarded_by",
                     "__pt_guarded_by__"},
          [&](const char *name) { return mayBeSpelled(name, context); })) {}

FunctionId ImpliedEvents::add(Function function) {
  binder.normalise(function);
  return function.bindings.empty() && function.operations.empty()
             ? FunctionId()
             : program.add(std::move(function));
}

FunctionId ImpliedEvents::hiding(std::string why,
                                 llvm::ArrayRef<Clause> clauses) {
  Function function{.name = std::move(why)};
  for (const Clause &clause : clauses)
    function.bindings.push_back(
        {.protocol = clause.protocol,
         .effect = Binding::Hides,
         .event = clause.protocol ? EventId()
                                  : EventId(static_cast<size_t>(Sync::None))});
  return add(std::move(function));
}

/// With no `lock`, it is the receiver.
void ImpliedEvents::addChecks(LockChecks &checks, StringRef attribute,
                              const NamedDecl &about, const clang::Expr *lock,
                              const Signature &signature) {
  Function function{.name = about.getNameAsString()};
  const ExprId passed =
      BindingExprs(program).argument(0, ScalarType::pointer());
  for (const Clause &clause : patterns.attributes.find(attribute))
    binder.bindAttribute(clause, {}, passed, {}, function.bindings);
  AddressReader addresses(context, signature, program, storage);
  const ExprId address = lock ? addresses.read(*lock) : addresses.receiver();
  if (const FunctionId id = address ? add(std::move(function)) : FunctionId())
    checks.push_back({id, address, lock});
}

void ImpliedEvents::addRuleEvents(const ValueDecl &decl, AccessEvents &events) {
  const auto *field = dyn_cast<FieldDecl>(&decl);
  llvm::SmallVector<Clause> clauses, calls;
  for (const std::string &name :
       field ? patterns.fieldNames.of(*field)
             : llvm::SmallVector<std::string, 2>{qualifiedNameOf(decl)}) {
    llvm::append_range(clauses, patterns.accesses.find(name));
    if (decl.getType()->isFunctionPointerType())
      llvm::copy_if(patterns.calls.find(name), std::back_inserter(calls),
                    [](const Clause &each) {
                      return each.protocol && each.effect == Binding::Emits &&
                             !isFromPack(each.pattern->name.position);
                    });
  }
  Signature reading;
  if (field)
    reading.parameters.push_back({.type = ScalarType::pointer()});
  Signature writing = reading;
  const ScalarType type =
      scalarTypeOf(context.getBaseElementType(decl.getType()), context);
  writing.parameters.push_back(
      {field ? 1U : 0U, type.bits == 0 ? ScalarType::offset() : type});
  Function reads{.name = decl.getNameAsString()};
  Function writes = reads;
  for (const Clause &clause : clauses)
    if (clause.pattern->form == CallPattern::Form::Reads)
      binder.bind(clause, reading, true, reads.bindings);
    else
      binder.bind(clause, writing, true, writes.bindings);
  events.reads = add(std::move(reads));
  events.writes = add(std::move(writes));
  events.escapes =
      hiding("'" + decl.getNameAsString() +
                 "' is reached by its address or as part of a whole",
             clauses);
  events.escapesCall = hiding("'" + decl.getNameAsString() +
                                  "' may be called by way of its address",
                              calls);
}

template <class Attribute>
static llvm::SmallVector<const clang::Expr *, 1> locksOf(const Decl &decl) {
  llvm::SmallVector<const clang::Expr *, 1> locks;
  for (const Attribute *attribute :
       decl.getMostRecentDecl()->specific_attrs<Attribute>())
    locks.push_back(attribute->getArg());
  return locks;
}

void ImpliedEvents::addGuards(const ValueDecl &decl, AccessEvents &events) {
  const Signature ofField{.receiver = isa<FieldDecl>(decl) ? std::optional(0U)
                                                           : std::nullopt};
  for (const clang::Expr *lock : locksOf<GuardedByAttr>(decl)) {
    addChecks(events.guardedReads, "guarded_read", decl, lock, ofField);
    addChecks(events.guardedWrites, "guarded_write", decl, lock, ofField);
    addChecks(events.guardedLoans, "guarded_loan", decl, lock, ofField);
  }
  for (const clang::Expr *lock : locksOf<PtGuardedByAttr>(decl)) {
    addChecks(events.pointeeReads, "guarded_read", decl, lock, ofField);
    addChecks(events.pointeeWrites, "guarded_write", decl, lock, ofField);
    addChecks(events.pointeeLoans, "guarded_loan", decl, lock, ofField);
  }
  if (!events.guardedReads.empty() || !events.pointeeReads.empty())
    events.escapesGuard =
        hiding("what guards '" + decl.getNameAsString() +
                   "' is not followed through a pointer to it",
               patterns.attributes.find("guarded_read"));
}

/// No statement takes these addresses, so each use of the variable stands for
/// that.
void ImpliedEvents::addTargets(const VarDecl &variable, AccessEvents &events) {
  llvm::SmallSetVector<const Stmt *, 16> parts;
  parts.insert(variable.getAnyInitializer());
  for (size_t next = 0; next < parts.size(); ++next) {
    const Stmt *part = parts[next];
    const auto *load = dyn_cast_or_null<ImplicitCastExpr>(part);
    if (!part || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(part) ||
        (load && load->getCastKind() == CK_LValueToRValue &&
         load->getType()->isArithmeticType()))
      continue;
    parts.insert(part->child_begin(), part->child_end());
    const auto *name = dyn_cast<DeclRefExpr>(part);
    const auto *member = dyn_cast<MemberExpr>(part);
    const ValueDecl *target = name     ? name->getDecl()
                              : member ? member->getMemberDecl()
                                       : nullptr;
    if (const auto *other = dyn_cast_or_null<VarDecl>(target))
      parts.insert(other->getAnyInitializer());
    if (const AccessEvents *theirs = target ? ofAccessTo(*target) : nullptr)
      for (const FunctionId escape : {theirs->escapes, theirs->escapesGuard})
        if (escape && !llvm::is_contained(events.ofTargets, escape))
          events.ofTargets.push_back(escape);
  }
}

const AccessEvents *ImpliedEvents::ofAccessTo(const ValueDecl &decl) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  const bool mayBeCalled = decl.getType()->isFunctionPointerType();
  if (patterns.accesses.empty() && !decl.hasAttrs() && !mayBeCalled &&
      !(variable && mayHaveGuards))
    return nullptr;
  if (variable ? !variable->hasGlobalStorage() : !isa<FieldDecl>(decl))
    return nullptr;
  const auto [entry, isNew] = accesses.try_emplace(decl.getCanonicalDecl());
  if (isNew) {
    AccessEvents events;
    if (!patterns.accesses.empty() || mayBeCalled)
      addRuleEvents(decl, events);
    addGuards(decl, events);
    if (variable)
      addTargets(*variable, events);
    if (!events.all().empty())
      entry->second = std::move(events);
  }
  return entry->second ? &*entry->second : nullptr;
}

static bool asksForLocks(const Decl &decl) {
  return decl.hasAttrs() &&
         llvm::any_of(decl.attrs(), [](const Attr *attribute) {
           return isa<GuardedByAttr, PtGuardedByAttr, RequiresCapabilityAttr,
                      LocksExcludedAttr>(attribute);
         });
}

bool ImpliedEvents::mayBeEvent(const Decl &decl) const {
  // A field is also reached as part of its structure.
  return asksForLocks(decl) && (decl.isReferenced() || isa<FieldDecl>(decl)) &&
         !patterns.attributes.find("guarded_read").empty();
}

/// The lock in `!lock`; null for any other expression.
static const clang::Expr *negatedIn(const clang::Expr &written) {
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&written))
    return call->getOperator() == OO_Exclaim ? call->getArg(0) : nullptr;
  const auto *unary = dyn_cast<UnaryOperator>(&written);
  return unary && unary->getOpcode() == UO_LNot ? unary->getSubExpr() : nullptr;
}

const CallEvents *ImpliedEvents::ofCallTo(const FunctionDecl &decl) {
  const FunctionDecl &latest = *decl.getMostRecentDecl();
  if (!latest.hasAttrs() ||
      llvm::none_of(latest.attrs(), [](const Attr *attribute) {
        return isa<RequiresCapabilityAttr, LocksExcludedAttr,
                   AssertCapabilityAttr, AcquireCapabilityAttr,
                   ReleaseCapabilityAttr>(attribute);
      }))
    return nullptr;
  const auto [entry, isNew] = calls.try_emplace(&latest);
  if (!isNew)
    return entry->second ? &*entry->second : nullptr;
  const QualType result = decl.getReturnType();
  const Signature signature = signatureOf(decl, result->isRecordType());
  CallEvents events;
  const auto check = [&](LockChecks &checks, StringRef name,
                         const auto &attribute) {
    if (attribute.args_size() == 0)
      addChecks(checks, name, decl, nullptr, signature);
    for (const clang::Expr *lock : attribute.args()) {
      const clang::Expr *negated = negatedIn(*lock->IgnoreParenImpCasts());
      if (!negated)
        addChecks(checks, name, decl, lock, signature);
      else if (&checks == &events.before)
        addChecks(checks, "locks_excluded", decl, negated, signature);
    }
  };
  const auto holding = [](const auto &attribute) {
    return attribute.isShared() ? "asserted_shared" : "asserted";
  };
  const auto *owner = dyn_cast<CXXRecordDecl>(decl.getDeclContext());
  // A guard's own attributes say what its constructor adopts or defers.
  const bool isOfGuard = owner && owner->hasAttr<ScopedLockableAttr>();
  // A body may lock in a way that no rule knows.
  const bool isTrusted = attributesOf(decl, patterns) == Attributes::Promise;
  for (const Attr *attribute : latest.attrs()) {
    if (const auto *needs = dyn_cast<RequiresCapabilityAttr>(attribute)) {
      check(events.before,
            needs->isShared() ? "requires_shared_capability"
                              : "requires_capability",
            *needs);
      check(events.onEntry, holding(*needs), *needs);
    } else if (const auto *excludes = dyn_cast<LocksExcludedAttr>(attribute)) {
      check(events.before, "locks_excluded", *excludes);
    } else if (const auto *asserts = dyn_cast<AssertCapabilityAttr>(attribute);
               asserts && !isOfGuard) {
      check(events.after, holding(*asserts), *asserts);
    } else if (const auto *takes = dyn_cast<AcquireCapabilityAttr>(attribute);
               takes && isTrusted) {
      check(events.after, holding(*takes), *takes);
    } else if (const auto *gives = dyn_cast<ReleaseCapabilityAttr>(attribute);
               gives && isTrusted) {
      check(events.onEntry, holding(*gives), *gives);
      check(events.after, "released", *gives);
    }
  }
  if (!events.before.empty())
    events.unsure =
        hiding("an indirect call or unseen code may run '" +
                   decl.getNameAsString() + "', which demands a lock",
               patterns.attributes.find("requires_capability"));
  if (!events.all().empty())
    entry->second = std::move(events);
  return entry->second ? &*entry->second : nullptr;
}

FunctionId ImpliedEvents::escapeOf(const FieldDecl &field) {
  const AccessEvents *events = ofAccessTo(field);
  if (events && (events->escapes || events->escapesGuard))
    return events->escapes ? events->escapes : events->escapesGuard;
  return escapeOfPart(field.getType());
}

FunctionId ImpliedEvents::escapeOfPart(QualType type) {
  const RecordDecl *record =
      context.getBaseElementType(type)->getAsRecordDecl();
  if (!record || !record->getDefinition())
    return {};
  for (const FieldDecl *field : record->getDefinition()->fields())
    if (const FunctionId found = escapeOf(*field))
      return found;
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record->getDefinition()))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (const FunctionId found = escapeOfPart(base.getType()))
        return found;
  return {};
}

FunctionId ImpliedEvents::escapeOfPointee(const clang::Expr &pointer) {
  const QualType type = pointer.IgnoreParenCasts()->getType();
  return type->isPointerType() || type->isArrayType()
             ? escapeOfPart(QualType(type->getPointeeOrArrayElementType(), 0))
             : FunctionId();
}

/// The other members of a union share their bytes with `member`.
FunctionId ImpliedEvents::escapeOfAlternatives(const ValueDecl &member) {
  const auto *field = dyn_cast<FieldDecl>(&member);
  if (field && field->getParent()->isUnion())
    for (const FieldDecl *other : field->getParent()->fields())
      if (const FunctionId found =
              other == field ? FunctionId() : escapeOf(*other))
        return found;
  return {};
}

/// Whether it works on so many bytes of any type, as `memset` and `read` do.
static bool takesBytes(const FunctionDecl &function) {
  const ASTContext &context = function.getASTContext();
  const auto takes = [&](auto suits) {
    return llvm::any_of(function.parameters(), [&](const ParmVarDecl *each) {
      return suits(each->getType());
    });
  };
  return takes([](QualType type) { return type->isVoidPointerType(); }) &&
         takes([&](QualType type) {
           return context.hasSameUnqualifiedType(type, context.getSizeType());
         });
}

const SourceEvent *ImpliedEvents::ofWholeAccess(const Stmt &statement) {
  const auto *binary = dyn_cast<BinaryOperator>(&statement);
  const bool isByMember =
      binary && binary->isPtrMemOp() &&
      binary->getRHS()->getType()->isMemberDataPointerType();
  if (patterns.accesses.empty() && !mayHaveGuards)
    return nullptr;
  FunctionId found;
  const auto *conversion = dyn_cast<ImplicitCastExpr>(&statement);
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&statement);
  const auto *made = dyn_cast<CXXConstructExpr>(&statement);
  const auto *call = dyn_cast<CallExpr>(&statement);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (isByMember) {
    const QualType owner = binary->getLHS()->getType();
    found =
        escapeOfPart(owner->isPointerType() ? owner->getPointeeType() : owner);
  } else if ((binary && binary->isAssignmentOp()) ||
             (conversion && conversion->getCastKind() == CK_LValueToRValue) ||
             (overloaded && callee && callee->isTrivial()) ||
             (made && made->getNumArgs() == 1 &&
              made->getConstructor()->isTrivial()))
    found = escapeOfPart(cast<clang::Expr>(statement).getType());
  else if (const auto *view = dyn_cast<ExplicitCastExpr>(&statement);
           view && view->getCastKind() == CK_BitCast &&
           !view->getType()->isVoidPointerType())
    found = escapeOfPointee(*view);
  else if (const auto *member = dyn_cast<MemberExpr>(&statement))
    found = escapeOfAlternatives(*member->getMemberDecl());
  else if (callee && takesBytes(*callee))
    for (const clang::Expr *argument : call->arguments())
      found = found ? found : escapeOfPointee(*argument);
  return found ? &wholeAccesses.try_emplace(found, SourceEvent{found})
                      .first->second
               : nullptr;
}

FunctionId ImpliedEvents::ofBoundary(const FunctionDecl &root,
                                     llvm::ArrayRef<const FieldDecl *> holders,
                                     bool isPointedTo, CallPattern::Form end) {
  const auto [entry, isNew] =
      boundaries.try_emplace({root.getCanonicalDecl(), end});
  if (!isNew)
    return entry->second;
  llvm::SmallVector<std::string> names;
  for (const FunctionName &name : namesOf(root))
    names.push_back(name.text);
  for (const FieldDecl *holder : holders)
    llvm::append_range(names, patterns.fieldNames.of(*holder));
  for (const StringRef name : patterns.boundaries.exactNames())
    if (const auto *type = dyn_cast_or_null<TypedefNameDecl>(
            isPointedTo ? lookUp(name, context) : nullptr);
        type && type->getUnderlyingType()->isFunctionPointerType() &&
        context.hasSameFunctionTypeIgnoringExceptionSpec(
            type->getUnderlyingType()->getPointeeType(), root.getType()))
      names.push_back(name.str());
  const Signature signature =
      signatureOf(root, root.getReturnType()->isRecordType());
  Function function{.name = root.getNameAsString(),
                    .resultType = signature.result};
  for (const std::string &name : names)
    for (const Clause &clause : patterns.boundaries.find(name))
      if (clause.pattern->form == end)
        binder.bind(clause, signature, true, function.bindings);
  for (Binding &binding : function.bindings) {
    binding.isForRoots = true;
    // The result is there already.
    if (binding.place != Binding::Returned)
      continue;
    binding.place = Binding::Passed;
    binding.object = BindingExprs(program).result(signature.result);
  }
  return entry->second = add(std::move(function));
}

} // namespace pathverify::binding
