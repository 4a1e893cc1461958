#include "extract/PointerTargets.h"

#include "extract/Functions.h"
#include "extract/StatementWalk.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace pathverify {

bool holdsFunctions(QualType type) {
  const Type *element = type.getNonReferenceType()->getBaseElementTypeUnsafe();
  return element->isFunctionPointerType() || element->isFunctionType() ||
         element->isMemberFunctionPointerType();
}

bool isShared(const ValueDecl &holder) {
  if (isa<FieldDecl>(holder))
    return true;
  if (isa<ParmVarDecl>(holder)) {
    const auto *function = dyn_cast<FunctionDecl>(holder.getDeclContext());
    return function && function->isExternallyVisible();
  }
  const auto *variable = dyn_cast<VarDecl>(&holder);
  return variable && variable->hasGlobalStorage() &&
         variable->isExternallyVisible() &&
         (variable->getASTContext().getLangOpts().CPlusPlus ||
          !variable->isStaticLocal());
}

llvm::SmallVector<const FunctionDecl *, 2>
callOperators(const CXXRecordDecl &record) {
  llvm::SmallVector<const FunctionDecl *, 2> operators;
  if (!record.hasDefinition())
    return operators;
  const DeclarationName name =
      record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  for (const NamedDecl *found : record.getDefinition()->lookup(name)) {
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(found))
      llvm::append_range(operators, generic->specializations());
    else if (const auto *function = dyn_cast<FunctionDecl>(found))
      operators.push_back(function);
  }
  return operators;
}

/// The array that `element` is an element of, or else `element` itself.
static const clang::Expr *wholeArray(const clang::Expr *element) {
  element = element->IgnoreParens();
  while (const auto *subscript = dyn_cast<ArraySubscriptExpr>(element)) {
    const clang::Expr *base = subscript->getBase()->IgnoreParenImpCasts();
    if (!base->getType()->isArrayType())
      break;
    element = base;
  }
  return element;
}

/// The function, variable or field that `use` names, or is an element of.
static const ValueDecl *holderOf(const clang::Expr &use) {
  const clang::Expr *whole = wholeArray(&use);
  if (const auto *name = dyn_cast<DeclRefExpr>(whole))
    return name->getDecl();
  const auto *member = dyn_cast<MemberExpr>(whole);
  return member ? member->getMemberDecl() : nullptr;
}

/// Calls `visit` for each field that `list` gives a value.
static void forEachField(
    const InitListExpr &list,
    llvm::function_ref<void(const FieldDecl &, const clang::Expr &)> visit) {
  const RecordDecl *record = list.getType()->getAsRecordDecl();
  if (!record || list.isTransparent())
    return;
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  unsigned next = derived ? derived->getNumBases() : 0;
  for (const FieldDecl *field : record->fields()) {
    if (field->isUnnamedBitField() ||
        (record->isUnion() && field != list.getInitializedFieldInUnion()))
      continue;
    if (next < list.getNumInits() && list.getInit(next))
      visit(*field, *list.getInit(next));
    ++next;
  }
}

void PointerTargets::noteStore(const ValueDecl &holder,
                               const clang::Expr &value) {
  if (holdsFunctions(holder.getType()))
    stores[holder.getCanonicalDecl()].push_back(&value);
}

void PointerTargets::noteInitialiser(const VarDecl &variable) {
  if (const clang::Expr *init = variable.getInit())
    noteStore(variable, *init);
}

void PointerTargets::noteArguments(
    const FunctionDecl &callee, llvm::ArrayRef<const clang::Expr *> arguments) {
  const FunctionDecl *definition = callee.getDefinition();
  if (!definition && isSystemOrBuiltIn(callee))
    return;
  for (const auto [parameter, argument] :
       llvm::zip((definition ? definition : &callee)->parameters(), arguments))
    noteStore(*parameter, *argument);
  // Without a prototype there is no telling which parameter gets what.
  if (!definition && !callee.hasPrototype() &&
      llvm::any_of(arguments, [](const clang::Expr *argument) {
        return holdsFunctions(argument->getType());
      }))
    ++escapes[callee.getCanonicalDecl()];
}

void PointerTargets::noteCall(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee)
    return;
  if (isa<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts()))
    --escapes[callee->getCanonicalDecl()];
  const bool passesReceiver =
      isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee);
  noteArguments(*callee, llvm::ArrayRef(call.getArgs(), call.getNumArgs())
                             .drop_front(passesReceiver ? 1 : 0));
}

void PointerTargets::notePlainUse(const clang::Expr &use) {
  if (!holdsFunctions(use.getType()))
    return;
  const auto *name = dyn_cast<DeclRefExpr>(wholeArray(&use));
  if (name && isa<VarDecl>(name->getDecl()))
    --escapes[name->getDecl()->getCanonicalDecl()];
}

void PointerTargets::note(const Stmt &statement) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    if (holdsFunctions(name->getDecl()->getType()))
      ++escapes[name->getDecl()->getCanonicalDecl()];
  } else if (const auto *cast = dyn_cast<ImplicitCastExpr>(&statement)) {
    if (cast->getCastKind() == CK_LValueToRValue)
      notePlainUse(*cast->getSubExpr());
  } else if (const auto *binary = dyn_cast<BinaryOperator>(&statement)) {
    const ValueDecl *holder = binary->getOpcode() == BO_Assign
                                  ? holderOf(*binary->getLHS())
                                  : nullptr;
    if (holder) {
      notePlainUse(*binary->getLHS());
      noteStore(*holder, *binary->getRHS());
    }
  } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
    noteCall(*call);
  } else if (const auto *made = dyn_cast<CXXConstructExpr>(&statement)) {
    noteArguments(*made->getConstructor(),
                  {made->getArgs(), made->getNumArgs()});
  } else if (const auto *list = dyn_cast<InitListExpr>(&statement)) {
    forEachField(*list, [&](const FieldDecl &field, const clang::Expr &value) {
      noteStore(field, value);
    });
  }
}

bool PointerTargets::isAddressTaken(const FunctionDecl &function) const {
  return escapes.lookup(function.getCanonicalDecl()) > 0;
}

bool PointerTargets::seesAllStores(const ValueDecl &holder) const {
  const auto *variable = dyn_cast<VarDecl>(&holder);
  if (!variable || variable->getType()->isReferenceType() ||
      variable->isExceptionVariable() || variable->isInitCapture() ||
      isSystemOrBuiltIn(*variable))
    return false;
  if (isa<ParmVarDecl>(variable)) {
    const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
    if (!function || isa<CXXMethodDecl>(function) ||
        function->isExternallyVisible() || isAddressTaken(*function))
      return false;
  } else if (variable->getType().isConstant(variable->getASTContext())) {
    return stores.contains(variable->getCanonicalDecl());
  }
  return (variable->hasLocalStorage() || !variable->isExternallyVisible()) &&
         escapes.lookup(variable->getCanonicalDecl()) <= 0;
}

/// If `use` is a field of a constant table, adds what the table's initialiser
/// gives that field.
static bool
addFromConstantTable(const clang::Expr &use,
                     llvm::SmallVectorImpl<const clang::Expr *> &to) {
  const auto *member = dyn_cast<MemberExpr>(wholeArray(&use));
  const auto *field =
      member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || member->isArrow() || field->isMutable() ||
      field->getParent()->isUnion())
    return false;
  const auto *table = dyn_cast_or_null<VarDecl>(holderOf(*member->getBase()));
  if (!table || isa<ParmVarDecl>(table) || !table->getAnyInitializer() ||
      !table->getType().isConstant(table->getASTContext()))
    return false;
  bool isSpelledOut = true;
  walkStatements(table->getAnyInitializer(), [&](const Stmt &part) {
    const auto *expr = dyn_cast<clang::Expr>(&part);
    if (const auto *list = dyn_cast<InitListExpr>(&part))
      forEachField(*list, [&](const FieldDecl &one, const clang::Expr &value) {
        if (&one == field)
          to.push_back(&value);
      });
    else if (expr && expr->getType()->isRecordType())
      isSpelledOut &= isa<ImplicitValueInitExpr>(expr);
  });
  return isSpelledOut;
}

/// If `value` only passes on or chooses among other values, adds those.
static bool addOperands(const clang::Expr &value,
                        llvm::SmallVectorImpl<const clang::Expr *> &to) {
  const auto *unary = dyn_cast<UnaryOperator>(&value);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&value)) {
    to.append({choice->getTrueExpr(), choice->getFalseExpr()});
  } else if (const auto *list = dyn_cast<InitListExpr>(&value)) {
    llvm::append_range(to, list->inits());
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&value)) {
    to.push_back(argument->getExpr());
  } else if (unary && (unary->getOpcode() == UO_Plus ||
                       unary->getType()->isFunctionType() ||
                       unary->getType()->isMemberFunctionPointerType() ||
                       unary->getSubExpr()->getType()->isFunctionType())) {
    to.push_back(unary->getSubExpr());
  } else {
    return isa<ImplicitValueInitExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
               IntegerLiteral>(value);
  }
  return true;
}

/// The function that `value` converts a lambda to, if it does.
static const FunctionDecl *convertedLambda(const clang::Expr &value) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(&value);
  const auto *conversion =
      call ? dyn_cast_or_null<CXXConversionDecl>(call->getMethodDecl())
           : nullptr;
  const CXXRecordDecl *closure = conversion ? conversion->getParent() : nullptr;
  return closure && closure->isLambda() && !closure->isGenericLambda()
             ? closure->getLambdaStaticInvoker()
             : nullptr;
}

/// The value of `decl`, if it is a `constexpr` variable.
static const APValue *constantValueOf(const ValueDecl *decl) {
  const auto *variable = dyn_cast_or_null<VarDecl>(decl);
  const VarDecl *defined = variable && variable->isConstexpr()
                               ? variable->getInitializingDeclaration()
                               : nullptr;
  return defined && defined->getInit() &&
                 !defined->getInit()->isValueDependent()
             ? defined->evaluateValue()
             : nullptr;
}

static void addInnerValues(const APValue &value,
                           llvm::SmallVectorImpl<const APValue *> &to) {
  if (value.isArray()) {
    for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
      to.push_back(&value.getArrayInitializedElt(i));
  } else if (value.isStruct()) {
    for (unsigned i = 0; i < value.getStructNumBases(); ++i)
      to.push_back(&value.getStructBase(i));
    for (unsigned i = 0; i < value.getStructNumFields(); ++i)
      to.push_back(&value.getStructField(i));
  }
}

/// Adds the functions in the `constexpr` tables that `source` names, however it
/// picks from them. A variant visits its alternatives this way.
static void addFromConstants(const clang::Expr &source, QualType pointerType,
                             Targets &targets) {
  llvm::SmallVector<const APValue *> pending;
  walkStatements(&source, [&](const Stmt &part) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&part))
      pending.push_back(constantValueOf(name->getDecl()));
  });
  llvm::SmallDenseSet<const APValue *> seen;
  while (!pending.empty()) {
    const APValue *value = pending.pop_back_val();
    if (!value || !seen.insert(value).second)
      continue;
    addInnerValues(*value, pending);
    const auto *target =
        value->isLValue() ? value->getLValueBase().dyn_cast<const ValueDecl *>()
                          : nullptr;
    const auto *function = dyn_cast_or_null<FunctionDecl>(target);
    if (!function)
      pending.push_back(constantValueOf(target));
    else if (pointerType->isFunctionPointerType() &&
             function->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(
                 function->getType(), pointerType->getPointeeType()))
      targets.functions.insert(function->getCanonicalDecl());
  }
}

Origins PointerTargets::originsOf(const clang::Expr &pointer) const {
  Origins origins;
  llvm::SmallDenseSet<const Decl *, 8> seen;
  for (Values pending{&pointer}; !pending.empty();) {
    const clang::Expr *next = pending.pop_back_val();
    if (!next || addOperands(*next->IgnoreParenCasts(), pending))
      continue;
    const ValueDecl *holder = holderOf(*next->IgnoreParenCasts());
    if (const auto *field = dyn_cast_or_null<FieldDecl>(holder)) {
      origins.fields.insert(field);
      continue;
    }
    origins.isComplete &= holder && seesAllStores(*holder);
    if (!holder || !seen.insert(holder->getCanonicalDecl()).second)
      continue;
    llvm::append_range(pending, stores.lookup(holder->getCanonicalDecl()));
    if (const auto *variable = dyn_cast<VarDecl>(holder);
        variable && variable->isFileVarDecl())
      origins.globals.push_back(variable);
  }
  return origins;
}

Targets PointerTargets::of(const clang::Expr &pointer) const {
  return follow({&pointer}, pointer.getType());
}

Targets PointerTargets::storedIn(const ValueDecl &holder) const {
  const Decl *canonical = holder.getCanonicalDecl();
  Targets targets =
      follow(Values(ArrayRef(stores.lookup(canonical))), holder.getType());
  const auto *variable = dyn_cast<VarDecl>(&holder);
  targets.hasUnknownSource |=
      !variable || variable->getType()->isReferenceType() ||
      isSystemOrBuiltIn(holder) ||
      (isa<ParmVarDecl>(holder) &&
       isa<CXXMethodDecl>(holder.getDeclContext())) ||
      (escapes.lookup(canonical) > 0 &&
       !holder.getType().isConstant(holder.getASTContext()));
  return targets;
}

std::vector<const ValueDecl *> PointerTargets::changedHolders() const {
  std::vector<const ValueDecl *> holders;
  const auto add = [&](const Decl *decl) {
    if (isShared(*cast<ValueDecl>(decl)))
      holders.push_back(cast<ValueDecl>(decl));
  };
  llvm::for_each(llvm::make_first_range(stores), add);
  for (const auto &[decl, count] : escapes)
    if (count > 0)
      add(decl);
  return holders;
}

/// A pointer that comes by a way that is not followed may be to any of these.
void PointerTargets::addAddressTaken(QualType pointerType,
                                     Targets &targets) const {
  const QualType pointer = pointerType.getNonReferenceType();
  const QualType type =
      pointer->isFunctionType() ? pointer : pointer->getPointeeType();
  if (type.isNull() || !type->isFunctionType())
    return;
  const auto *member = pointer->getAs<MemberPointerType>();
  const auto hasFittingReceiver = [&](const FunctionDecl &function) {
    if (!member || !hasReceiver(function))
      return !member && !hasReceiver(function);
    const CXXRecordDecl *wanted =
        member->getMostRecentCXXRecordDecl()->getDefinition();
    const CXXRecordDecl *own = cast<CXXMethodDecl>(function).getParent();
    return !wanted || wanted == own || wanted->isDerivedFrom(own) ||
           own->isDerivedFrom(wanted);
  };
  for (const auto &[decl, count] : escapes)
    if (const auto *function = dyn_cast<FunctionDecl>(decl);
        function && count > 0 && hasFittingReceiver(*function) &&
        function->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(
            function->getType(), type))
      targets.functions.insert(function);
}

Targets PointerTargets::follow(Values pending, QualType pointerType) const {
  Targets targets;
  llvm::SmallDenseSet<const ValueDecl *, 8> seen;
  bool mayBeAny = false;
  while (!pending.empty()) {
    const clang::Expr *next = pending.pop_back_val();
    if (!next)
      continue;
    const clang::Expr &value = *next->IgnoreParenCasts();
    if (addOperands(value, pending) || addFromConstantTable(value, pending))
      continue;
    const ValueDecl *holder = holderOf(value);
    if (!holder)
      holder = convertedLambda(value);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(holder)) {
      targets.functions.insert(function->getCanonicalDecl());
    } else if (!holder || !holdsFunctions(holder->getType())) {
      targets.hasUnknownSource = mayBeAny = true;
      addFromConstants(value, pointerType, targets);
    } else if (seen.insert(holder).second) {
      if (!seesAllStores(*holder) && isShared(*holder))
        targets.shared.insert(holder);
      else if (!seesAllStores(*holder)) {
        targets.hasUnknownSource = true;
        // A library's own variables get what `noteLibraryStores` has seen.
        mayBeAny |= !isSystemOrBuiltIn(*holder);
      }
      // That does not follow a method through the storage of a wrapper.
      mayBeAny |= isSystemOrBuiltIn(*holder) &&
                  pointerType.getNonReferenceType()->isMemberPointerType();
      if (const auto found = stores.find(holder->getCanonicalDecl());
          found != stores.end())
        llvm::append_range(pending, llvm::reverse(found->second));
      else if (const auto *local = dyn_cast<VarDecl>(holder);
               local && local->isLocalVarDecl())
        pending.push_back(local->getInit());
    }
  }
  if (mayBeAny)
    addAddressTaken(pointerType, targets);
  return targets;
}

} // namespace pathverify
