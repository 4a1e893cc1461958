#include "driver/FixSites.h"

#include "bind/Declarations.h"
#include "bind/Markers.h"
#include "extract/StatementWalk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace pathverify {

SourceLocation locationOf(const Position &position) {
  return SourceLocation::getFromRawEncoding(position.handle);
}

StringRef nameOfForgotten(const Violation &violation) {
  const StringRef words = violation.forgotten.object;
  return words.ends_with("'") ? words.split('\'').second.drop_back() : words;
}

std::vector<const FunctionDecl *> definitionsIn(const ASTContext &context) {
  std::vector<const FunctionDecl *> found;
  binding::walkDeclarations(context, [&](const Decl &decl) {
    if (binding::isInSystemHeader(decl))
      return binding::Walk::Skip;
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (const Stmt *body = function && function->doesThisDeclarationHaveABody()
                               ? function->getBody()
                               : nullptr;
        body && body->getBeginLoc().isFileID() && body->getEndLoc().isFileID())
      found.push_back(function);
    return binding::Walk::Enter;
  });
  return found;
}

const FunctionDecl *functionAt(const Position &position,
                               ArrayRef<const FunctionDecl *> definitions) {
  const SourceLocation place = locationOf(position);
  for (const FunctionDecl *function : llvm::reverse(definitions))
    if (const Stmt *body = function->getBody();
        body->getBeginLoc() <= place && place <= body->getEndLoc())
      // An edit there would change the other instances too.
      return function->isTemplated() || function->isTemplateInstantiation()
                 ? nullptr
                 : function;
  return nullptr;
}

bool anyPart(const Stmt *whole, llvm::function_ref<bool(const Stmt &)> test) {
  bool found = false;
  walkStatements(whole, [&](const Stmt &part) { found = found || test(part); });
  return found;
}

bool mayBeGuarded(const Stmt &part) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&part)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    return variable && !variable->getType().isConstQualified() &&
           (!variable->hasLocalStorage() ||
            variable->getType()->isReferenceType());
  }
  if (const auto *call = dyn_cast<CallExpr>(&part)) {
    const FunctionDecl *callee = call->getDirectCallee();
    return !callee || !(callee->isConstexpr() || callee->hasAttr<ConstAttr>());
  }
  if (const auto *member = dyn_cast<MemberExpr>(&part))
    return member->isArrow();
  if (const auto *unary = dyn_cast<UnaryOperator>(&part))
    return unary->getOpcode() == UO_Deref;
  return isa<ArraySubscriptExpr>(part);
}

bool hasGuardedPart(const Stmt &statement) {
  return anyPart(&statement, mayBeGuarded);
}

/// As in `fd = -1` and `in = out = NULL`, which read nothing that a release
/// could end.
static bool onlyOverwrites(const Stmt &statement) {
  const auto *assignment = dyn_cast<BinaryOperator>(&statement);
  if (!assignment || assignment->getOpcode() != BO_Assign)
    return false;
  const clang::Expr *value = assignment->getRHS()->IgnoreParenImpCasts();
  return onlyOverwrites(*value) || !hasGuardedPart(*value);
}

FixSites::FixSites(const FunctionDecl &function)
    : function(function), context(function.getASTContext()),
      sources(context.getSourceManager()), parents(function.getBody()) {}

const Stmt *FixSites::exitAt(const Position &position) const {
  const SourceLocation place = locationOf(position);
  const Stmt *found = nullptr;
  walkStatements(function.getBody(), [&](const Stmt &each) {
    if (isa<CompoundStmt>(each)
            ? each.getEndLoc() == place
            : isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(each) &&
                  each.getBeginLoc() == place && !hasGuardedPart(each))
      found = &each;
    if (const auto *block = dyn_cast<CompoundStmt>(&each))
      for (const Stmt *part : block->body())
        if (onlyOverwrites(*part) &&
            sources.getExpansionRange(part->getSourceRange())
                .getAsRange()
                .fullyContains(place))
          found = part;
  });
  return found;
}

const Stmt *FixSites::callAt(const Position &position) const {
  const SourceLocation place = locationOf(position);
  const Stmt *found = nullptr;
  walkStatements(function.getBody(), [&](const Stmt &each) {
    const SourceLocation begin = each.getBeginLoc();
    const auto *call = dyn_cast<CallExpr>(&each);
    const bool isMacro = begin.isMacroID() && each.getEndLoc().isMacroID() &&
                         sources.getExpansionLoc(begin) == place &&
                         sources.getExpansionLoc(each.getEndLoc()) == place;
    if (!found && (isMacro || (call && (sources.getFileLoc(begin) == place ||
                                        call->getExprLoc() == place))))
      found = &each;
  });
  bool jumps = false;
  walkStatements(found, [&](const Stmt &part) {
    jumps |= isa<LabelStmt, GotoStmt, ReturnStmt>(part);
  });
  return jumps || isa_and_nonnull<DeclStmt>(found) ? nullptr : found;
}

const NamedDecl *FixSites::variableAt(const Stmt &exit, StringRef name) const {
  const Stmt *inner = isa<CompoundStmt>(exit) ? nullptr : &exit;
  for (const Stmt *outer = inner ? parents.getParent(inner) : &exit; outer;
       inner = std::exchange(outer, parents.getParent(outer))) {
    const NamedDecl *found = nullptr;
    for (const Stmt *child : outer->children()) {
      if (child && child == inner)
        break;
      if (const auto *declarations = dyn_cast_or_null<DeclStmt>(child))
        for (const Decl *declared : declarations->decls())
          if (const auto *named = dyn_cast<NamedDecl>(declared);
              named && named->getIdentifier() && named->getName() == name)
            found = named;
    }
    if (found)
      return found;
  }
  for (const ParmVarDecl *parameter : function.parameters())
    if (parameter->getName() == name)
      return parameter;
  return nullptr;
}

static void forEachStore(
    const FunctionDecl &function,
    llvm::function_ref<void(const Decl *, const clang::Expr *)> visit) {
  walkStatements(function.getBody(), [&](const Stmt &part) {
    if (const auto *assignment = dyn_cast<BinaryOperator>(&part);
        assignment && assignment->getOpcode() == BO_Assign) {
      if (const Decl *target =
              assignment->getLHS()->getReferencedDeclOfCallee())
        visit(target, assignment->getRHS());
    } else if (const auto *declarations = dyn_cast<DeclStmt>(&part)) {
      for (const Decl *declared : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declared);
            variable && variable->getInit())
          visit(variable, variable->getInit());
    }
  });
}

static bool isCopy(const clang::Expr &whole) {
  const clang::Expr *value = whole.IgnoreParenCasts();
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(value))
    return isCopy(*choice->getTrueExpr()) || isCopy(*choice->getFalseExpr());
  if (const auto *assignment = dyn_cast<BinaryOperator>(value);
      assignment && assignment->getOpcode() == BO_Assign)
    return isCopy(*assignment->getRHS());
  return !isa<CallExpr>(value) && anyPart(value, [](const Stmt &part) {
    const auto *use = dyn_cast<DeclRefExpr>(&part);
    return use ? isa<VarDecl>(use->getDecl()) : isa<CXXThisExpr>(part);
  });
}

bool FixSites::mayBeBorrowed(const Stmt &exit, StringRef handle) const {
  const auto *variable = dyn_cast_or_null<VarDecl>(variableAt(exit, handle));
  if (!variable)
    return false;
  // A parameter that is never set is an array, which the function fills.
  bool isSet = false, isCopied = false;
  forEachStore(function, [&](const Decl *target, const clang::Expr *value) {
    isSet |= target == variable;
    isCopied |= target == variable && isCopy(*value);
  });
  return isCopied || (isSet && isa<ParmVarDecl>(variable));
}

bool FixSites::isLentPast(const Stmt &exit, StringRef handle) const {
  llvm::SmallPtrSet<const Decl *, 4> lent;
  const auto usesLent = [&](const Stmt &whole, SourceLocation from = {}) {
    return anyPart(&whole, [&](const Stmt &part) {
      const auto *use = dyn_cast<DeclRefExpr>(&part);
      return use && lent.contains(use->getDecl()) &&
             from <= sources.getExpansionLoc(use->getLocation());
    });
  };
  const auto noteStore = [&](const Decl *variable, const clang::Expr *value) {
    if (!value->getType()->isPointerType())
      return;
    if (const auto *call = dyn_cast<CallExpr>(value->IgnoreParenCasts());
        call ? call->getNumArgs() > 0 && textOf(*call->getArg(0)) == handle
             : usesLent(*value))
      lent.insert(variable);
  };
  forEachStore(function, noteStore);
  if (isa<ReturnStmt>(exit))
    return usesLent(exit);
  return usesLent(*function.getBody(), isa<CompoundStmt>(exit)
                                           ? exit.getEndLoc()
                                           : exit.getBeginLoc());
}

bool FixSites::isNeverTested(const clang::Expr &handle) const {
  const auto *variable =
      dyn_cast_or_null<VarDecl>(handle.getReferencedDeclOfCallee());
  const auto isCall = [](const clang::Expr *value) {
    return isa<CallExpr>(value->IgnoreParenCasts());
  };
  if (!variable || !variable->isLocalVarDecl() || variable->isStaticLocal() ||
      (variable->hasInit() && !isCall(variable->getInit())))
    return false;
  return !anyPart(function.getBody(), [&](const Stmt &part) {
    const auto *use = dyn_cast<DeclRefExpr>(&part);
    if (!use || use->getDecl() != variable)
      return false;
    const Stmt *user = parents.getParentIgnoreParenCasts(use);
    const auto *store = dyn_cast_or_null<BinaryOperator>(user);
    return store
               ? store->getOpcode() != BO_Assign || !isCall(store->getRHS()) ||
                     !isa<CompoundStmt>(parents.getParent(store))
               : !isa_and_nonnull<CallExpr>(user);
  });
}

StringRef FixSites::textOf(const Stmt &statement) const {
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(statement.getSourceRange()), sources,
      context.getLangOpts());
}

Insertion FixSites::insertion(SourceLocation place, std::string text) const {
  const auto [file, offset] = sources.getDecomposedLoc(place);
  return {binding::positionOf(place, sources), offset, std::move(text),
          llvm::xxh3_64bits(sources.getBufferData(file))};
}

std::vector<Insertion> FixSites::insertionsOf(const std::string &statement,
                                              const Stmt &exit) const {
  const auto *block = dyn_cast<CompoundStmt>(&exit);
  const SourceLocation place = block ? exit.getEndLoc() : exit.getBeginLoc();
  // After `#line`, a position does not say where the text is.
  if (place.isMacroID() ||
      sources.getPresumedLineNumber(place) !=
          sources.getSpellingLineNumber(place) ||
      sources.getPresumedLoc(place).getFilename() != sources.getFilename(place))
    return {};
  const Stmt *holder = parents.getParent(&exit);
  while (isa_and_nonnull<LabelStmt, SwitchCase>(holder))
    holder = parents.getParent(holder);
  if (!block && !isa<CompoundStmt>(holder)) {
    const SourceLocation end = Lexer::findLocationAfterToken(
        sources.getExpansionRange(exit.getEndLoc()).getEnd(), tok::semi,
        sources, context.getLangOpts(),
        /*SkipTrailingWhitespaceAndNewLine=*/false);
    if (end.isInvalid())
      return {};
    return {insertion(place, "{ " + statement + " "), insertion(end, " }")};
  }
  const auto [file, offset] = sources.getDecomposedLoc(place);
  const StringRef text = sources.getBufferData(file);
  const StringRef before = text.take_front(offset).rsplit('\n').second;
  if (!before.trim().empty() || !text.take_front(offset).contains('\n'))
    return {insertion(place, statement + " ")};
  const std::string lineEnd = text.detectEOL().str();
  if (!block || block->body_empty())
    return {insertion(place, statement + lineEnd + before.str())};
  const StringRef indent = Lexer::getIndentationForLine(
      sources.getExpansionLoc(block->body_front()->getBeginLoc()), sources);
  return {insertion(place.getLocWithOffset(-static_cast<int>(before.size())),
                    indent.str() + statement + lineEnd)};
}

} // namespace pathverify
