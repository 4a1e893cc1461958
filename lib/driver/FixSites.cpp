#include "driver/FixSites.h"

#include "bind/Declarations.h"
#include "bind/Markers.h"
#include "driver/NewCalls.h"
#include "extract/StatementWalk.h"
#include "verdict/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace clang;

namespace pathverify {

static SourceLocation locationOf(const Position &position) {
  return SourceLocation::getFromRawEncoding(position.handle);
}

const FunctionDecl *functionAt(const Position &position,
                               const ASTContext &context) {
  const SourceLocation place = locationOf(position);
  const FunctionDecl *found = nullptr;
  binding::walkDeclarations(context, [&](const Decl &decl) {
    if (binding::isInSystemHeader(decl))
      return binding::Walk::Skip;
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (const Stmt *body = function && function->doesThisDeclarationHaveABody()
                               ? function->getBody()
                               : nullptr;
        body && body->getBeginLoc() <= place && place <= body->getEndLoc() &&
        body->getBeginLoc().isFileID() && body->getEndLoc().isFileID())
      found = function;
    return binding::Walk::Enter;
  });
  // An edit there would change the other instances too.
  return found && !found->isTemplated() && !found->isTemplateInstantiation()
             ? found
             : nullptr;
}

FixSites::FixSites(const FunctionDecl &function)
    : function(function), context(function.getASTContext()),
      sources(context.getSourceManager()), parents(function.getBody()) {}

/// Whether the value is the same after a release, as a lock's data may not be.
static bool isUnguarded(const Stmt &value) {
  bool reads = false;
  walkStatements(&value, [&](const Stmt &part) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&part)) {
      const auto *variable = dyn_cast<VarDecl>(name->getDecl());
      reads |= variable && !variable->getType().isConstQualified() &&
               (!variable->hasLocalStorage() ||
                variable->getType()->isReferenceType());
    } else if (const auto *call = dyn_cast<CallExpr>(&part)) {
      const FunctionDecl *callee = call->getDirectCallee();
      reads |=
          !callee || !(callee->isConstexpr() || callee->hasAttr<ConstAttr>());
    } else if (const auto *member = dyn_cast<MemberExpr>(&part)) {
      reads |= member->isArrow();
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&part)) {
      reads |= unary->getOpcode() == UO_Deref;
    } else {
      reads |= isa<ArraySubscriptExpr>(part);
    }
  });
  return !reads;
}

/// A jump, or the block whose closing brace is there.
const Stmt *FixSites::exitAt(SourceLocation place) const {
  const Stmt *found = nullptr;
  walkStatements(function.getBody(), [&](const Stmt &each) {
    if (isa<CompoundStmt>(each)
            ? each.getEndLoc() == place
            : isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(each) &&
                  each.getBeginLoc() == place && isUnguarded(each))
      found = &each;
  });
  return found;
}

/// The call, or all of the macro that makes it.
const Stmt *FixSites::releaseAt(SourceLocation place) const {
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

/// The local variable that `name` means there, if any.
const Decl *FixSites::variableAt(const Stmt &exit, StringRef name) const {
  const Stmt *inner = isa<CompoundStmt>(exit) ? nullptr : &exit;
  for (const Stmt *outer = inner ? parents.getParent(inner) : &exit; outer;
       inner = std::exchange(outer, parents.getParent(outer))) {
    const Decl *found = nullptr;
    for (const Stmt *child : outer->children()) {
      if (child && child == inner)
        break;
      if (const auto *declarations = dyn_cast_or_null<DeclStmt>(child))
        for (const Decl *declared : declarations->decls())
          if (const auto *named = dyn_cast<NamedDecl>(declared);
              named && named->getIdentifier() && named->getName() == name)
            found = declared;
    }
    if (found)
      return found;
  }
  return nullptr;
}

bool FixSites::meansTheSameAt(const Stmt &release, const Stmt &exit) const {
  llvm::SmallPtrSet<const Decl *, 4> own;
  bool isSame = true;
  walkStatements(&release, [&](const Stmt &part) {
    if (const auto *declarations = dyn_cast<DeclStmt>(&part))
      own.insert(declarations->decl_begin(), declarations->decl_end());
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const ValueDecl *meant = name ? name->getDecl() : nullptr;
    if (!meant || !meant->getIdentifier() || own.contains(meant))
      return;
    const bool isLocal =
        meant->getLexicalDeclContext() == &function && !isa<ParmVarDecl>(meant);
    isSame &= variableAt(exit, meant->getName()) == (isLocal ? meant : nullptr);
  });
  return isSame;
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
  if (sources.getPresumedLineNumber(place) !=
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

std::vector<Mending> FixSites::mendingsOf(const Violation &violation) const {
  const Stmt *exit = exitAt(locationOf(violation.position));
  if (!exit)
    return {};
  const StringRef object = StringRef(violation.forgotten.object).trim('\'');
  std::multimap<int, Mending> byRank;
  std::set<StringRef> seen;
  for (const Position &position : violation.forgotten.releases) {
    const Stmt *release = releaseAt(locationOf(position));
    const StringRef text =
        release ? Lexer::getSourceText(
                      CharSourceRange::getTokenRange(release->getSourceRange()),
                      sources, context.getLangOpts())
                : "";
    if (text.empty() || text.contains('\n') ||
        !meansTheSameAt(*release, *exit) || !seen.insert(text).second)
      continue;
    const StringRef arguments = text.split('(').second;
    const auto hasEnding = [&](StringRef ending) {
      return text.contains((object + ending).str());
    };
    const int rank =
        hasEnding(")") || hasEnding(",") || hasEnding(".") ? 0
        : arguments.contains(leadingVariable(object)) || arguments.size() <= 1
            ? 1
            : 2;
    if (auto insertions = insertionsOf(text.str() + ";", *exit);
        !insertions.empty())
      byRank.emplace(rank, Mending{{release, exit}, std::move(insertions)});
  }
  // They go before the function's releases of other objects.
  for (const auto &[call, text] : newReleasesFor(function, violation))
    if (auto insertions = insertionsOf(text + ";", *exit);
        !insertions.empty() && meansTheSameAt(*call, *exit) &&
        !seen.contains(text))
      byRank.emplace(1, Mending{{call, exit}, std::move(insertions)});
  const auto ranked = llvm::make_second_range(byRank);
  return {ranked.begin(), ranked.end()};
}

} // namespace pathverify
