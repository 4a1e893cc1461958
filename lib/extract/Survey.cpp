#include "extract/Survey.h"

#include "extract/Functions.h"
#include "extract/StatementWalk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclObjC.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify {

void Survey::add(const Decl *decl) {
  if (decl && !decl->isInvalidDecl() && !isSystemOrBuiltIn(*decl) &&
      seen.try_emplace(decl, pending.size()).second)
    pending.push_back(decl);
}

static bool mayLieDormant(const FunctionDecl &function) {
  const ASTContext &context = function.getASTContext();
  return !context.getLangOpts().CPlusPlus && function.isInlineSpecified() &&
         function.getStorageClass() == SC_Static &&
         !function.hasAttr<UsedAttr>() &&
         !function.hasAttr<ConstructorAttr>() &&
         !function.hasAttr<DestructorAttr>() &&
         !function.hasAttr<OverloadableAttr>();
}

void Survey::wake(const IdentifierInfo *name) {
  if (named.insert(name).second)
    if (const FunctionDecl *function = dormant.lookup(name))
      woken.push_back(function);
}

void Survey::run(ASTContext &context, Binder &binder) {
  for (const Decl *decl : context.getTranslationUnitDecl()->decls())
    add(decl);
  // Visiting adds more.
  for (size_t next = 0; next < pending.size() || !woken.empty();)
    if (next < pending.size()) {
      const Decl *decl = pending[next++];
      if (const auto *function = dyn_cast<FunctionDecl>(decl);
          function && mayLieDormant(*function) && binder.isEntry(*function))
        wake(function->getIdentifier());
      visit(*decl);
    } else {
      const FunctionDecl *function = woken.back();
      woken.pop_back();
      noteBody(*function);
    }
  const SourceManager &sources = context.getSourceManager();
  const auto isBefore = [&](const Decl *a, const Decl *b) {
    const SourceLocation first = sources.getExpansionLoc(a->getLocation());
    const SourceLocation second = sources.getExpansionLoc(b->getLocation());
    return first == second ? seen.lookup(a) < seen.lookup(b)
                           : sources.isBeforeInTranslationUnit(first, second);
  };
  // Comparing is dear, and those of C are in order already.
  if (!llvm::is_sorted(functions, isBefore))
    llvm::sort(functions, isBefore);
}

template <class Template>
static void addInstances(const Decl &decl,
                         llvm::function_ref<void(const Decl *)> add) {
  if (const auto *pattern = dyn_cast<Template>(&decl))
    for (const auto *instance : pattern->specializations())
      for (const Decl *redeclaration : instance->redecls())
        add(redeclaration);
}

void Survey::visit(const Decl &decl) {
  const auto addOne = [&](const Decl *found) { add(found); };
  addInstances<FunctionTemplateDecl>(decl, addOne);
  addInstances<ClassTemplateDecl>(decl, addOne);
  addInstances<VarTemplateDecl>(decl, addOne);
  if (decl.isTemplated())
    return;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    visitFunction(*function);
  else if (const auto *variable = dyn_cast<VarDecl>(&decl))
    visitStatic(*variable);
  else if (const auto *friendship = dyn_cast<FriendDecl>(&decl))
    add(friendship->getFriendDecl());
  else if (const auto *method = dyn_cast<ObjCMethodDecl>(&decl))
    addForeign(decl, method->getSelector().getAsString());
  else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl,
               ObjCImplDecl>(decl))
    llvm::for_each(cast<DeclContext>(decl).decls(), addOne);
}

static void noteMemberInitialisers(const FunctionDecl &function,
                                   PointerTargets &targets) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      if (const FieldDecl *field = initialiser->getAnyMember())
        targets.noteStore(*field, *initialiser->getInit());
}

void Survey::visitFunction(const FunctionDecl &function) {
  if (const auto *alias = function.getAttr<AliasAttr>())
    wake(&function.getASTContext().Idents.get(alias->getAliasee()));
  if (!function.doesThisDeclarationHaveABody() || !function.getBody())
    return;
  functions.push_back(&function);
  if (mayLieDormant(function) && !named.contains(function.getIdentifier()))
    dormant[function.getIdentifier()] = &function;
  else
    noteBody(function);
}

void Survey::addForeign(const Decl &decl, StringRef name) {
  if (!decl.getBody())
    return;
  const FunctionDecl &function = makeUpFunction(
      decl.getASTContext(), name, decl.getLocation(), decl.getBody());
  foreign.insert(&function);
  handedOut.insert(&function);
  add(&function);
}

void Survey::noteBody(const FunctionDecl &function) {
  noteMemberInitialisers(function, targets);
  walkStatements(function, [&](const Stmt &statement) { note(statement); });
}

/// The functions that build and destroy a global have no other caller.
void Survey::visitStatic(const VarDecl &variable) {
  const auto handOut = [&](const FunctionDecl *function) {
    if (function)
      handedOut.insert(function->getCanonicalDecl());
  };
  if (const auto *record =
          variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      record && record->hasDefinition())
    handOut(record->getDestructor());
  if (variable.needsDestruction(variable.getASTContext()) ==
          QualType::DK_cxx_destructor &&
      variable.isThisDeclarationADefinition() && !variable.isTemplated())
    destroyed.push_back(&variable);
  if (const auto *alias = variable.getAttr<AliasAttr>())
    aliased.insert(alias->getAliasee());
  if (variable.isStaticLocal())
    return;
  variables.push_back(&variable);
  targets.noteInitialiser(variable);
  walkStatements(variable.getInit(), [&](const Stmt &statement) {
    note(statement);
    if (const auto *call = dyn_cast<CallExpr>(&statement))
      handOut(call->getDirectCallee());
    else if (const auto *made = dyn_cast<CXXConstructExpr>(&statement))
      handOut(made->getConstructor());
    else if (const auto *block = dyn_cast<BlockExpr>(&statement))
      addForeign(*block->getBlockDecl(), variable.getName());
  });
}

static bool passesCallable(const clang::Expr *argument) {
  const CXXRecordDecl *record = argument->getType()->getAsCXXRecordDecl();
  return record ? !callOperators(*record).empty()
                : holdsFunctions(argument->getType());
}

static bool hasFunctionField(const CXXRecordDecl *record) {
  return record && record->hasDefinition() &&
         llvm::any_of(record->getDefinition()->fields(),
                      [](const FieldDecl *field) {
                        return holdsFunctions(field->getType());
                      });
}

/// A library that is handed something to call may keep a function of its own
/// to call it with, as `std::function` does. A template may keep one that
/// knows its type, as `std::any` does.
static bool mayKeepFunction(const FunctionDecl *callee,
                            llvm::ArrayRef<const clang::Expr *> arguments) {
  if (!callee)
    return false;
  return llvm::any_of(arguments, passesCallable) ||
         (callee->isTemplateInstantiation() &&
          (hasFunctionField(dyn_cast<CXXRecordDecl>(callee->getParent())) ||
           hasFunctionField(callee->getReturnType()->getAsCXXRecordDecl()) ||
           llvm::any_of(arguments, [](const clang::Expr *argument) {
             return hasFunctionField(argument->getType()->getAsCXXRecordDecl());
           })));
}

void Survey::noteLibraryStores(const FunctionDecl &function) {
  for (llvm::SmallVector<const FunctionDecl *> work{&function};
       !work.empty();) {
    const FunctionDecl *next = work.pop_back_val();
    if (!next || !next->hasBody(next) || !isSystemOrBuiltIn(*next) ||
        !searchedInLibraries.insert(next).second)
      continue;
    noteMemberInitialisers(*next, targets);
    walkStatements(*next, [&](const Stmt &statement) {
      targets.note(statement);
      if (const auto *call = dyn_cast<CallExpr>(&statement);
          call && mayKeepFunction(call->getDirectCallee(),
                                  {call->getArgs(), call->getNumArgs()}))
        work.push_back(call->getDirectCallee());
      else if (const auto *made = dyn_cast<CXXConstructExpr>(&statement);
               made && mayKeepFunction(made->getConstructor(),
                                       {made->getArgs(), made->getNumArgs()}))
        work.push_back(made->getConstructor());
    });
  }
}

void Survey::noteCall(const FunctionDecl *callee,
                      llvm::ArrayRef<const clang::Expr *> arguments) {
  if (callee && callee->getOverloadedOperator() == OO_Call)
    calledOperators.insert(callee->getCanonicalDecl());
  if (callee && (callee->getBuiltinID() != 0 || callee->isDefaulted() ||
                 (callee->hasBody() && !isSystemOrBuiltIn(*callee))))
    return;
  if (mayKeepFunction(callee, arguments))
    noteLibraryStores(*callee);
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
      method && isSystemOrBuiltIn(*method) &&
      method->isFunctionTemplateSpecialization())
    for (const clang::Expr *argument : arguments)
      if (passesCallable(argument))
        wrapped[method->getParent()->getCanonicalDecl()].push_back(argument);
  for (const clang::Expr *argument : arguments)
    if (const CXXRecordDecl *record = argument->getType()->getAsCXXRecordDecl();
        record && !isSystemOrBuiltIn(*record))
      for (const FunctionDecl *function : callOperators(*record))
        handedOut.insert(function->getCanonicalDecl());
}

void Survey::noteUse(const Stmt &statement) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(&statement);
  const bool isRead = cast && cast->getCastKind() == CK_LValueToRValue;
  if (const auto *name = dyn_cast<DeclRefExpr>(
          isRead ? cast->getSubExpr()->IgnoreParens() : &statement))
    if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
        variable && variable->hasGlobalStorage())
      otherUses[variable->getCanonicalDecl()] += isRead ? -1 : 1;
}

bool Survey::isOnlyRead(const VarDecl &variable) const {
  const SourceManager &sources = variable.getASTContext().getSourceManager();
  const auto uses = otherUses.find(variable.getCanonicalDecl());
  // A header's may be written by bodies that were not parsed or not surveyed.
  return uses != otherUses.end() && uses->second == 0 &&
         variable.getStorageClass() == SC_Static &&
         !variable.isExternallyVisible() && !variable.hasAttrs() &&
         !aliased.contains(variable.getName()) &&
         (variable.getType()->isIntegralOrEnumerationType() ||
          (variable.getType()->isPointerType() &&
           variable.getAnyInitializer())) &&
         sources.isInMainFile(variable.getCanonicalDecl()->getLocation());
}

void Survey::note(const Stmt &statement) {
  targets.note(statement);
  noteUse(statement);
  if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    if (isa<FunctionDecl>(name->getDecl()))
      wake(name->getDecl()->getIdentifier());
  } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
    noteCall(call->getDirectCallee(), {call->getArgs(), call->getNumArgs()});
    if (call->getDirectCallee() && call->getNumArgs() != 0 &&
        isa<DeclRefExpr, UnaryOperator>(
            call->getArg(0)->IgnoreParenImpCasts()) &&
        call->getArg(0)->getType()->isFunctionPointerType() &&
        !call->getDirectCallee()->hasBody())
      handing.push_back(call);
  } else if (const auto *made = dyn_cast<CXXConstructExpr>(&statement)) {
    noteCall(made->getConstructor(), {made->getArgs(), made->getNumArgs()});
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
    for (const FunctionDecl *body : callOperators(*lambda->getLambdaClass()))
      add(body);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *decl : declarations->decls()) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (variable)
        targets.noteInitialiser(*variable);
      if (const auto *cleanup = decl->getAttr<CleanupAttr>())
        wake(cleanup->getFunctionDecl()->getIdentifier());
      if (isa<CXXRecordDecl>(decl) || (variable && variable->isStaticLocal()))
        add(decl);
    }
  }
}

static bool
overridesAny(const CXXMethodDecl &method,
             llvm::function_ref<bool(const CXXMethodDecl &)> isWanted) {
  llvm::SmallVector<const CXXMethodDecl *> pending(method.overridden_methods());
  while (!pending.empty()) {
    const CXXMethodDecl *overridden = pending.pop_back_val();
    if (isWanted(*overridden))
      return true;
    llvm::append_range(pending, overridden->overridden_methods());
  }
  return false;
}

/// Whether code that is not here may use the private members of `record`.
static bool hasUnseenInsiders(const CXXRecordDecl &record) {
  return record.hasFriends() ||
         llvm::any_of(record.decls(), [](const Decl *member) {
           if (const auto *nested = dyn_cast<CXXRecordDecl>(member))
             return !nested->isImplicit() && !nested->hasDefinition();
           const auto *method = dyn_cast<CXXMethodDecl>(member);
           return method && method->isUserProvided() && !method->isDefined() &&
                  !method->isPureVirtual() &&
                  !method->getInstantiatedFromMemberFunction();
         });
}

static bool isGenerated(const FunctionDecl &function) {
  return !function.isUserProvided() && function.isDefaulted();
}

bool Survey::isHandedOut(const FunctionDecl &function) const {
  const FunctionDecl *canonical = function.getCanonicalDecl();
  if (isGenerated(function))
    return false;
  if (targets.isAddressTaken(function) || handedOut.contains(canonical) ||
      function.hasAttr<ConstructorAttr>() ||
      function.hasAttr<DestructorAttr>() || function.hasAttr<UsedAttr>())
    return true;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method)
    return false;
  // A library's template, or a pointer that a lambda became, calls these.
  if (method->getOverloadedOperator() == OO_Call &&
      (method->getParent()->isLambda() || method->isUsed()) &&
      !calledOperators.contains(canonical))
    return true;
  return overridesAny(*method, isSystemOrBuiltIn);
}

bool Survey::unseenCodeMayCall(const FunctionDecl &function) const {
  if (isGenerated(function))
    return false;
  if (isHandedOut(function))
    return true;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method)
    return function.isExternallyVisible();
  const CXXRecordDecl &record = *method->getParent();
  if (overridesAny(*method, [](const CXXMethodDecl &overridden) {
        return overridden.isExternallyVisible();
      }))
    return true;
  if (method->isImplicit() || record.isLambda() || record.isLocalClass() ||
      !method->isExternallyVisible())
    return false;
  return method->getAccess() != AS_private || method->isVirtual() ||
         hasUnseenInsiders(record);
}

} // namespace pathverify
