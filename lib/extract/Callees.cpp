#include "extract/Callees.h"
#include "bind/ImpliedEvents.h"
#include "bind/Names.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace pathverify {

static void addOverriders(Unit &unit, const CXXMethodDecl &method,
                          Callee &callee) {
  callee.isVirtual = true;
  for (const CXXMethodDecl *overrider : unit.hierarchy.overriders(method))
    callee.candidates.push_back(unit.functions.idOf(*overrider));
  callee.candidatesComplete =
      !method.getParent()->isExternallyVisible() && !callee.candidates.empty();
}

Callee overridersOf(Unit &unit, const CXXMethodDecl &method) {
  Callee callee{.function = unit.functions.idOf(method),
                .type = method.getType()};
  addOverriders(unit, method, callee);
  return callee;
}

static void resolveVirtual(Unit &unit, const CXXMethodDecl &method,
                           Callee &callee) {
  if (const CXXMethodDecl *known =
          method.getDevirtualizedMethod(callee.receiver, false)) {
    if (const auto offset = unit.hierarchy.baseOffset(*known->getParent(),
                                                      *method.getParent())) {
      callee.function = unit.functions.idOf(*known);
      callee.receiverOffset = -*offset;
      return;
    }
  }
  addOverriders(unit, method, callee);
}

/// In a model for linking, also what stands for the contents of each holder.
static std::vector<FunctionId> functionsAmong(Unit &unit,
                                              const Targets &targets) {
  std::vector<FunctionId> functions;
  for (const FunctionDecl *target : targets.functions)
    functions.push_back(unit.functions.pointerTo(*target));
  if (unit.holders)
    for (const ValueDecl *holder : targets.shared)
      functions.push_back(unit.holders->standInFor(*holder));
  return functions;
}

static void resolvePointer(Unit &unit, const CallExpr &call, Callee &callee) {
  callee.pointer = call.getCallee();
  if (const auto *access =
          dyn_cast<BinaryOperator>(callee.pointer->IgnoreParens());
      access && access->isPtrMemOp()) {
    callee.receiver = access->getLHS();
    callee.pointer = access->getRHS();
  }
  callee.type = callee.pointer->getType()->getPointeeType();
  Targets targets = unit.survey.pointers().of(*callee.pointer);
  // A table of functions of many types is cast back to that of the one called.
  const auto hasOtherType = [&](const FunctionDecl *target) {
    return !unit.context.typesAreCompatible(target->getType(), callee.type);
  };
  if (isa<ExplicitCastExpr>(callee.pointer->IgnoreParenImpCasts()) &&
      !llvm::all_of(targets.functions, hasOtherType))
    targets.functions.remove_if(hasOtherType);
  callee.candidates = functionsAmong(unit, targets);
  callee.candidatesComplete =
      unit.holders ? !targets.hasUnknownSource : targets.isComplete();
  const Origins origins = unit.survey.pointers().originsOf(*callee.pointer);
  const bool makesObject = call.isPRValue() && isAggregate(call.getType());
  for (const VarDecl *variable : origins.globals)
    if (const FunctionId named =
            unit.binder.namedPointer(*variable, makesObject);
        variable == call.getCalleeDecl())
      callee.namedAs = named;
    else if (named)
      callee.candidates.push_back(named);
  if (callee.namedAs)
    return;
  for (const FieldDecl *field : origins.fields) {
    const FunctionId named = unit.binder.namedPointer(*field, makesObject);
    if (origins.isComplete && origins.fields.size() == 1)
      callee.namedAs = named;
    else if (named)
      callee.candidates.push_back(named);
  }
}

Callee calleeOf(Unit &unit, const CallExpr &call) {
  Callee callee;
  callee.arguments = {call.getArgs(), call.getNumArgs()};
  const FunctionDecl *decl = call.getDirectCallee();
  const auto *member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
  if (!decl ||
      (hasReceiver(*decl) && !member && !isa<CXXOperatorCallExpr>(call))) {
    resolvePointer(unit, call, callee);
    return callee;
  }
  callee.function = unit.functions.idOf(*decl);
  callee.type = decl->getType();
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  if (!method || method->isExplicitObjectMemberFunction())
    return callee;
  if (isa<CXXOperatorCallExpr>(call)) {
    callee.receiver = callee.arguments.front();
    callee.arguments = callee.arguments.drop_front();
  } else if (const auto *access = dyn_cast<MemberExpr>(
                 call.getCallee()->IgnoreParenImpCasts())) {
    callee.receiver = access->getBase();
  }
  if (method->isVirtual() && !(member && member->hasQualifier()))
    resolveVirtual(unit, *method, callee);
  return callee;
}

Callee destructorOf(Unit &unit, const CXXDeleteExpr &deletion) {
  Callee callee;
  const QualType type = deletion.getDestroyedType();
  callee.function = unit.functions.destructorOf(type);
  callee.receiver = deletion.getArgument();
  if (!callee.function || deletion.isArrayForm())
    return callee;
  const CXXDestructorDecl &destructor =
      *type->getAsCXXRecordDecl()->getDestructor();
  if (destructor.isVirtual())
    resolveVirtual(unit, destructor, callee);
  return callee;
}

std::vector<FunctionId> releasersOf(Unit &unit, const CXXDeleteExpr &deletion) {
  const FunctionDecl *release = deletion.getOperatorDelete();
  if (!release)
    return {};
  llvm::SetVector<FunctionId, std::vector<FunctionId>> all;
  all.insert(unit.functions.idOf(*release));
  const Callee destructor = deletion.isGlobalDelete() || deletion.isArrayForm()
                                ? Callee()
                                : destructorOf(unit, deletion);
  const DeclarationName name =
      unit.context.DeclarationNames.getCXXOperatorName(OO_Delete);
  const auto addOwn = [&](const CXXRecordDecl *record) {
    for (const NamedDecl *found : record->lookup(name))
      if (const auto *own = dyn_cast<CXXMethodDecl>(found))
        all.insert(unit.functions.idOf(*own));
    return true;
  };
  for (const FunctionId overrider : destructor.candidates) {
    const CXXRecordDecl *record =
        cast<CXXMethodDecl>(unit.functions.originOf(overrider).decl)
            ->getParent();
    if (record->getCanonicalDecl() !=
        deletion.getDestroyedType()->getAsCXXRecordDecl()->getCanonicalDecl()) {
      addOwn(record);
      record->forallBases(addOwn);
    }
  }
  return all.takeVector();
}

FunctionId throwerIn(Unit &unit, const clang::Expr &expr) {
  const auto *allocation = dyn_cast<CXXNewExpr>(&expr);
  const auto *query = dyn_cast<CXXTypeidExpr>(&expr);
  if (!unit.context.getLangOpts().CXXExceptions ||
      !(allocation ? allocation->isArray()
                   : query && query->isPotentiallyEvaluated()))
    return {};
  const char *name = query ? "std::bad_typeid" : "std::bad_array_new_length";
  const auto *record =
      dyn_cast_or_null<TypeDecl>(binding::lookUp(name, unit.context));
  if (!record)
    return {};
  return unit.functions.marker({.name = name,
                                .inSystemHeader = true,
                                .isPure = true,
                                .mayThrow = true,
                                .thrown = {unit.hierarchy.exceptionType(
                                    unit.context.getTypeDeclType(record))}});
}

FunctionId destructorOfParameter(Unit &unit, FunctionId function,
                                 const ParmVarDecl &parameter) {
  return unit.program[function].inSystemHeader ||
                 unit.functions.originOf(function).extent > Extent::BasePart
             ? FunctionId()
             : unit.functions.destructorOf(parameter.getType());
}

FunctionId undoerOf(Unit &unit, const CXXNewExpr &allocation) {
  const FunctionDecl *release = allocation.getOperatorDelete();
  return release && allocation.hasInitializer() && !isSystemOrBuiltIn(*release)
             ? unit.functions.idOf(*release)
             : FunctionId();
}

FunctionId boundaryOf(Unit &unit, const FunctionDecl &root,
                      CallPattern::Form end) {
  binding::ImpliedEvents &implied = unit.binder.implied();
  if (!implied.hasBoundaries() || isSystemOrBuiltIn(root))
    return {};
  if (!unit.fieldsOfFunctions) {
    unit.fieldsOfFunctions.emplace();
    const PointerTargets &pointers = unit.survey.pointers();
    for (const ValueDecl *holder : pointers.changedHolders())
      if (const auto *field = dyn_cast<FieldDecl>(holder))
        for (const FunctionDecl *stored : pointers.storedIn(*field).functions)
          (*unit.fieldsOfFunctions)[stored->getCanonicalDecl()].push_back(
              field);
  }
  return implied.ofBoundary(
      root, unit.fieldsOfFunctions->lookup(root.getCanonicalDecl()),
      unit.survey.pointers().isAddressTaken(root), end);
}

Extent extentOf(const CXXConstructExpr &construction) {
  const CXXConstructionKind kind = construction.getConstructionKind();
  return kind == CXXConstructionKind::NonVirtualBase ||
                 kind == CXXConstructionKind::VirtualBase
             ? Extent::BasePart
             : Extent::WholeObject;
}

/// The fields of `type`, and of the structures in it, that hold functions.
static void
addFunctionFields(QualType type,
                  llvm::SmallVectorImpl<const FieldDecl *> &fields) {
  const RecordDecl *record =
      type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!record || !record->getDefinition())
    return;
  for (const FieldDecl *field : record->getDefinition()->fields())
    if (holdsFunctions(field->getType()))
      fields.push_back(field);
    else
      addFunctionFields(field->getType(), fields);
}

/// The type of `argument`, or of what it points to, if that is a table that is
/// there to be handed over: one that is named, or one of a library's type.
static QualType tableIn(const clang::Expr &argument) {
  const clang::Expr *table = argument.IgnoreParenCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(table);
      unary && unary->getOpcode() == UO_AddrOf)
    table = unary->getSubExpr()->IgnoreParens();
  const bool isPointer = table->getType()->isPointerType();
  const QualType type =
      isPointer ? table->getType()->getPointeeType() : table->getType();
  const RecordDecl *record =
      type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  const auto *cxx = dyn_cast_or_null<CXXRecordDecl>(record);
  return record && (!cxx || (cxx->hasDefinition() && cxx->isCLike())) &&
                 (isSystemOrBuiltIn(*record) ||
                  (!isPointer && isa<DeclRefExpr, CompoundLiteralExpr>(table)))
             ? type
             : QualType();
}

/// Those of an object that is passed as one of its bases.
static llvm::SmallVector<const FunctionDecl *>
overridersIn(const clang::Expr &argument) {
  llvm::SmallVector<const FunctionDecl *> methods;
  const auto *upcast = dyn_cast<CastExpr>(argument.IgnoreParens());
  while (upcast && upcast->getCastKind() == CK_NoOp)
    upcast = dyn_cast<CastExpr>(upcast->getSubExpr()->IgnoreParens());
  if (!upcast || upcast->getCastKind() != CK_DerivedToBase)
    return methods;
  const CXXRecordDecl *record = upcast->getSubExpr()->getBestDynamicClassType();
  if (record && !isSystemOrBuiltIn(*record))
    llvm::copy_if(record->methods(), std::back_inserter(methods),
                  [](const CXXMethodDecl *method) {
                    return method->size_overridden_methods() != 0 &&
                           !isa<CXXDestructorDecl>(method);
                  });
  return methods;
}

static bool overridesLibrary(const CXXMethodDecl *method) {
  return llvm::any_of(
      method->overridden_methods(), [](const CXXMethodDecl *base) {
        return isSystemOrBuiltIn(*base) || overridesLibrary(base);
      });
}

std::vector<FunctionId> overridersForLibrary(Unit &unit,
                                             const CXXRecordDecl &record) {
  std::vector<FunctionId> methods;
  if (record.isPolymorphic() && !isSystemOrBuiltIn(record))
    for (const CXXMethodDecl *method : record.methods())
      if (!isa<CXXDestructorDecl>(method) && overridesLibrary(method) &&
          method->hasBody())
        methods.push_back(unit.functions.idOf(*method));
  return methods;
}

/// What a library's wrapper, such as `std::function`, is made from.
static llvm::SmallVector<const clang::Expr *, 1>
wrappedBy(const clang::Expr &argument) {
  const clang::Expr *made = argument.IgnoreUnlessSpelledInSource();
  if (const auto *name = dyn_cast<DeclRefExpr>(made))
    if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
        variable && variable->getInit())
      made = variable->getInit()->IgnoreUnlessSpelledInSource();
  if (const auto *construction = dyn_cast<CXXConstructExpr>(made))
    return {construction->arg_begin(), construction->arg_end()};
  if (const auto *call = dyn_cast<CallExpr>(made))
    return {call->arg_begin(), call->arg_end()};
  return {made};
}

static void addOnce(FunctionId function, std::vector<FunctionId> &callbacks) {
  if (!llvm::is_contained(callbacks, function))
    callbacks.push_back(function);
}

static void addOwnCallbacks(Unit &unit, const clang::Expr &argument,
                            std::vector<FunctionId> &callbacks) {
  const auto add = [&](FunctionId id) { addOnce(id, callbacks); };
  const QualType type = argument.IgnoreParenCasts()->getType();
  for (const FunctionDecl *method : overridersIn(argument))
    add(unit.functions.idOf(*method));
  llvm::SmallVector<const FieldDecl *> fields;
  if (const QualType table = tableIn(argument); !table.isNull())
    addFunctionFields(table, fields);
  for (const FieldDecl *field : fields) {
    const Targets stored = unit.survey.pointers().storedIn(*field);
    for (const FunctionDecl *function : stored.functions)
      add(unit.functions.pointerTo(*function));
  }
  if (holdsFunctions(type))
    llvm::for_each(functionsAmong(unit, unit.survey.pointers().of(argument)),
                   add);
  else if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
           record && (record->isLambda() || !isSystemOrBuiltIn(*record)))
    for (const FunctionDecl *function : callOperators(*record))
      add(unit.functions.pointerTo(*function));
}

/// Null unless it is one.
static const CXXRecordDecl *wrapperOf(const clang::Expr &argument) {
  const CXXRecordDecl *record = argument.getType()->getAsCXXRecordDecl();
  return record && isSystemOrBuiltIn(*record) && !callOperators(*record).empty()
             ? record
             : nullptr;
}

void addCallbacks(Unit &unit, const clang::Expr &argument,
                  std::vector<FunctionId> &callbacks) {
  addOwnCallbacks(unit, argument, callbacks);
  if (wrapperOf(argument))
    for (const clang::Expr *inner : wrappedBy(argument))
      addOwnCallbacks(unit, *inner, callbacks);
}

/// What can be called on the elements of a library's container, by their types.
static void addElementCallbacks(Unit &unit, QualType container,
                                std::vector<FunctionId> &callbacks) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      container->getPointeeOrArrayElementType()->getAsCXXRecordDecl());
  if (!record || !isSystemOrBuiltIn(*record))
    return;
  const auto add = [&](const FunctionDecl *function) {
    addOnce(unit.functions.pointerTo(*function), callbacks);
  };
  for (const TemplateArgument &each : record->getTemplateArgs().asArray()) {
    if (each.getKind() != TemplateArgument::Type)
      continue;
    const QualType type = each.getAsType();
    const CXXRecordDecl *element =
        type->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
    if (type->isFunctionPointerType())
      llvm::for_each(unit.survey.pointers().ofType(type).functions, add);
    if (!element || !element->hasDefinition())
      continue;
    for (const clang::Expr *wrapped : unit.survey.callablesIn(*element))
      addOwnCallbacks(unit, *wrapped, callbacks);
    addElementCallbacks(unit, type, callbacks);
    for (const CXXMethodDecl *method : element->getDefinition()->methods())
      if (method->isVirtual() && !isa<CXXDestructorDecl>(method) &&
          !isSystemOrBuiltIn(*element))
        llvm::for_each(unit.hierarchy.overriders(*method), add);
  }
}

void addWrappedCallbacks(Unit &unit, FunctionId callee,
                         const clang::Expr &argument,
                         std::vector<FunctionId> &callbacks) {
  if (callee &&
      (unit.program[callee].hasBody || unit.program[callee].inSystemHeader))
    return;
  const CXXRecordDecl *wrapper = wrapperOf(argument);
  if (!wrapper)
    return addElementCallbacks(unit, argument.getType(), callbacks);
  std::vector<FunctionId> shown;
  addCallbacks(unit, argument, shown);
  if (shown.empty())
    for (const clang::Expr *inner : unit.survey.callablesIn(*wrapper))
      addOwnCallbacks(unit, *inner, callbacks);
}

std::vector<Subobject>
subobjectsToDestroy(Unit &unit, const CXXRecordDecl &record, Extent extent) {
  std::vector<Subobject> parts;
  const auto addBase = [&](const CXXBaseSpecifier &base) {
    if (const FunctionId destructor =
            unit.functions.destructorOf(base.getType(), Extent::BasePart))
      parts.push_back({destructor, &base, nullptr});
  };
  if (record.isUnion())
    return parts;
  if (extent == Extent::WholeObject)
    llvm::for_each(record.vbases(), addBase);
  for (const CXXBaseSpecifier &base : record.bases())
    if (!base.isVirtual())
      addBase(base);
  for (const FieldDecl *field : record.fields())
    if (const FunctionId destructor =
            unit.functions.destructorOf(field->getType()))
      parts.push_back({destructor, nullptr, field});
  return parts;
}

} // namespace pathverify
