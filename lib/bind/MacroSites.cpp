#include "bind/MacroSites.h"

#include "bind/Declarations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace pathverify::binding {
namespace {

using Expansion = MacroLog::Expansion;

/// An expansion, and a hash of the parameters of other macros through which
/// this copy of it was substituted.
using Copy = std::pair<const Expansion *, size_t>;

/// How a token came out of an expansion.
struct Origin {
  Copy copy;
  /// The argument that it came from, and a hash that tells apart the uses of
  /// that argument.
  std::optional<std::pair<unsigned, size_t>> argument;
};
using Origins = llvm::SmallVector<Origin, 2>;

/// The compiler's own nodes, and parentheses, stand for what they wrap.
bool isWrapper(const Stmt &statement) {
  const auto *expr = dyn_cast<clang::Expr>(&statement);
  return expr && (isa<ParenExpr, ImplicitCastExpr, FullExpr>(expr) ||
                  expr->IgnoreUnlessSpelledInSource() != expr);
}

/// Pushes them so that the first is popped first.
void pushChildren(const Stmt &statement,
                  llvm::function_ref<void(const Stmt &)> push) {
  llvm::SmallVector<const Stmt *, 8> children;
  if (const auto *lambda = dyn_cast<LambdaExpr>(&statement))
    llvm::append_range(children, lambda->capture_inits());
  else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&statement))
    children.push_back(argument->getExpr());
  else if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(&statement))
    children.push_back(initialiser->getExpr());
  else if (const auto *selection = dyn_cast<GenericSelectionExpr>(&statement))
    children.push_back(selection->getResultExpr());
  else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
    llvm::append_range(children, statement.children());
  for (const Stmt *child : llvm::reverse(children))
    if (child)
      push(*child);
}

} // namespace

class MacroSites::Finder {
public:
  Finder(const MacroLog &log, ArrayRef<const Expansion *> expansions,
         const ASTContext &context)
      : log(log), sources(context.getSourceManager()) {
    for (const Expansion *expansion : expansions) {
      wanted[expansion->range.getBegin()] = expansion;
      placesInFiles.push_back(
          sources.getExpansionLoc(expansion->range.getBegin()));
      if (expansion->range.getEnd().isFileID())
        if (const auto next = Lexer::findNextToken(
                expansion->range.getEnd(), sources, context.getLangOpts());
            next && next->is(tok::semi))
          beforeSemicolon[next->getLocation()] = expansion;
    }
    llvm::sort(placesInFiles);
  }

  void search(const Stmt &code, std::vector<MacroSite> &sites) const {
    for (const auto &[copy, statements] : statementsOfCopies(code))
      sites.push_back(siteOf(*copy.first, statements));
  }

private:
  using Statements = llvm::SmallVector<const Stmt *, 1>;

  std::optional<unsigned> argumentOf(const Expansion &expansion,
                                     SourceLocation token) const {
    // Macros in an argument expand before it is substituted.
    for (;; token = sources.getImmediateExpansionRange(token).getBegin()) {
      const auto argument = log.argumentAt(expansion, token);
      if (argument || token.isFileID())
        return argument;
    }
  }

  /// The wanted expansion whose definition holds `token`, or null.
  const Expansion *ownerOf(SourceLocation token) const {
    return token.isMacroID()
               ? wanted.lookup(
                     sources.getImmediateExpansionRange(token).getBegin())
               : nullptr;
  }

  /// Whether the outermost expansion that `token` is part of has a wanted one.
  bool isNearWanted(SourceLocation token) const {
    if (!token.isMacroID())
      return false;
    const CharSourceRange outermost = sources.getExpansionRange(token);
    const auto first = llvm::lower_bound(placesInFiles, outermost.getBegin());
    return first != placesInFiles.end() &&
           (*first == outermost.getBegin() || *first <= outermost.getEnd());
  }

  Origins originsOf(SourceLocation token) const {
    Origins origins;
    if (!isNearWanted(token))
      return origins;
    const auto reach = [&](const Expansion *expansion,
                           size_t path) -> Origin & {
      for (Origin &origin : origins)
        if (origin.copy.first == expansion)
          return origin;
      return origins.emplace_back(Origin{{expansion, path}});
    };
    llvm::SmallVector<std::pair<SourceLocation, size_t>> work{{token, 0}};
    llvm::SmallDenseSet<SourceLocation, 8> seen;
    while (!work.empty()) {
      const auto [at, path] = work.pop_back_val();
      if (!at.isMacroID() || !seen.insert(at).second)
        continue;
      const SourceLocation outer =
          sources.getImmediateExpansionRange(at).getBegin();
      if (sources.isMacroArgExpansion(at)) {
        const SourceLocation written = sources.getImmediateSpellingLoc(at);
        const size_t longer = llvm::hash_combine(path, outer.getRawEncoding());
        work.emplace_back(written, longer);
        if (const Expansion *expansion = ownerOf(outer))
          if (const auto argument = argumentOf(*expansion, written))
            reach(expansion, path).argument = {*argument, longer};
      } else if (const Expansion *expansion = wanted.lookup(outer)) {
        reach(expansion, path);
      }
      work.emplace_back(outer, path);
    }
    return origins;
  }

  /// The origins that the first and the last token share.
  Origins originsOf(const Stmt &statement) const {
    Origins shared;
    Origins first = originsOf(statement.getBeginLoc());
    if (first.empty())
      return shared;
    for (const Origin &last : originsOf(statement.getEndLoc()))
      for (const Origin &origin : first)
        if (origin.copy == last.copy)
          shared.push_back({origin.copy, origin.argument == last.argument
                                             ? origin.argument
                                             : std::nullopt});
    return shared;
  }

  llvm::MapVector<Copy, Statements> statementsOfCopies(const Stmt &code) const {
    llvm::MapVector<Copy, Statements> found;
    llvm::SmallDenseSet<const Expansion *> met;
    using Enclosing = llvm::SmallVector<Copy, 2>;
    std::vector<std::pair<const Stmt *, Enclosing>> work{{&code, {}}};
    while (!work.empty()) {
      const Stmt &statement = *work.back().first;
      Enclosing enclosing = std::move(work.back().second);
      work.pop_back();
      if (const auto *empty = dyn_cast<NullStmt>(&statement))
        if (const Expansion *expansion =
                beforeSemicolon.lookup(empty->getSemiLoc());
            expansion && !met.contains(expansion))
          found[{expansion, 0}].push_back(empty);
      if (!isWrapper(statement))
        for (const Origin &origin : originsOf(statement))
          if (!llvm::is_contained(enclosing, origin.copy)) {
            enclosing.push_back(origin.copy);
            met.insert(origin.copy.first);
            found[origin.copy].push_back(&statement);
          }
      pushChildren(statement, [&](const Stmt &child) {
        work.emplace_back(&child, enclosing);
      });
    }
    return found;
  }

  std::vector<const clang::Expr *>
  argumentsIn(const Stmt &root, const Expansion &expansion) const {
    std::vector<const clang::Expr *> arguments(expansion.argumentCount);
    std::vector<const Stmt *> work{&root};
    while (!work.empty()) {
      const Stmt &statement = *work.back();
      work.pop_back();
      if (isa<clang::Expr>(statement) && !isWrapper(statement))
        for (const Origin &origin : originsOf(statement))
          if (origin.copy.first == &expansion && origin.argument &&
              !arguments[origin.argument->first])
            arguments[origin.argument->first] = cast<clang::Expr>(&statement);
      pushChildren(statement,
                   [&](const Stmt &child) { work.push_back(&child); });
    }
    return arguments;
  }

  std::vector<const Stmt *> argumentCopiesIn(const Statements &roots,
                                             const Expansion &expansion) const {
    const auto isArgument = [&](const Origin &origin) {
      return origin.copy.first == &expansion && origin.argument;
    };
    std::vector<const Stmt *> copies;
    for (Statements work = roots; !work.empty();) {
      const Stmt &statement = *work.pop_back_val();
      if (!isWrapper(statement) &&
          llvm::any_of(originsOf(statement), isArgument))
        copies.push_back(&statement);
      else
        pushChildren(statement,
                     [&](const Stmt &child) { work.push_back(&child); });
    }
    return copies;
  }

  MacroSite siteOf(const Expansion &expansion,
                   const Statements &statements) const {
    MacroSite site{.expansion = &expansion,
                   .argumentCopies = argumentCopiesIn(statements, expansion),
                   .lastStatement = statements.back()};
    for (const Stmt *statement : statements) {
      std::vector<const clang::Expr *> arguments =
          argumentsIn(*statement, expansion);
      if (!site.statement || llvm::count(arguments, nullptr) <
                                 llvm::count(site.arguments, nullptr)) {
        site.statement = statement;
        site.arguments = std::move(arguments);
      }
    }
    for (const Stmt *statement : statements)
      if (statement != site.statement)
        site.otherStatements.push_back(statement);
    for (const Origin &origin : originsOf(expansion.range.getBegin()))
      if (!origin.argument)
        site.users.push_back(origin.copy.first);
    return site;
  }

  const MacroLog &log;
  const SourceManager &sources;
  /// By the place of the macro's name, and of a `;` after its arguments.
  llvm::DenseMap<SourceLocation, const Expansion *> wanted, beforeSemicolon;
  /// Where the wanted ones, or the macros that use them, are written. Sorted.
  std::vector<SourceLocation> placesInFiles;
};

MacroSites::MacroSites(const MacroLog &log, ArrayRef<const Expansion *> wanted,
                       const ASTContext &context)
    : finder(std::make_unique<Finder>(log, wanted, context)) {}
MacroSites::~MacroSites() = default;

std::vector<MacroSite> MacroSites::in(const Decl &decl) const {
  std::vector<MacroSite> sites;
  if (!decl.isTemplated())
    for (const Stmt *part : codeOf(decl))
      finder->search(*part, sites);
  llvm::sort(sites, [](const MacroSite &a, const MacroSite &b) {
    return a.expansion < b.expansion;
  });
  return sites;
}

llvm::SmallVector<StringRef, 2> macrosBehind(SourceLocation token,
                                             const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  llvm::SmallVector<StringRef, 2> names;
  llvm::SmallDenseSet<SourceLocation, 8> seen;
  for (llvm::SmallVector<SourceLocation> work{token}; !work.empty();) {
    const SourceLocation at = work.pop_back_val();
    if (!at.isMacroID() || !seen.insert(at).second)
      continue;
    const CharSourceRange use = sources.getImmediateExpansionRange(at);
    work.push_back(use.getBegin());
    if (sources.isMacroArgExpansion(at))
      work.push_back(sources.getImmediateSpellingLoc(at));
    else if (use.getBegin() != use.getEnd())
      names.push_back(
          Lexer::getSourceText(CharSourceRange::getTokenRange(
                                   sources.getSpellingLoc(use.getBegin())),
                               sources, context.getLangOpts()));
  }
  return names;
}

} // namespace pathverify::binding
