#include "driver/FixSpellings.h"

#include "driver/NewCalls.h"
#include "extract/StatementWalk.h"
#include "verdict/Releasers.h"
#include "verdict/Spelling.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace pathverify {

/// Each is lowered to find its releases.
constexpr size_t MaxFunctionsBorrowedFrom = 8;

static StringRef openingEventOf(const Violation &violation) {
  for (const TraceStep &step : llvm::reverse(violation.trace))
    if (!step.event.empty() &&
        llvm::is_contained(violation.forgotten.openers, step.position))
      return step.event;
  return "";
}

static std::vector<ReleaseText>
releasesIn(const FixSites &sites, const Releasers &releasers, bool doNoMore) {
  const SourceRange range =
      sites.sources.getExpansionRange(sites.function.getSourceRange())
          .getAsRange();
  std::vector<ReleaseText> found;
  for (const Position &position : releasers.callsIn(
           [&](const Position &function) {
             return range.fullyContains(locationOf(function));
           },
           doNoMore))
    if (const Stmt *call = sites.callAt(position))
      if (const StringRef text = sites.textOf(*call);
          !text.empty() && !text.contains('\n'))
        found.push_back({call, text.str(), &sites.function});
  return found;
}

static StringRef firstArgumentOf(StringRef call) {
  return call.split('(').second.take_until(
      [](char each) { return each == ',' || each == ')'; });
}

/// Those with the same first argument in the other functions that have that
/// text. The nearest name comes first, as `unlock_irq` is to `lock_irq`.
static std::vector<ReleaseText>
releasesPairedWith(StringRef opener, const FixSites &sites,
                   const Releasers &releasers,
                   ArrayRef<const FunctionDecl *> definitions) {
  std::multimap<unsigned, ReleaseText> byDistance;
  size_t searched = 0;
  for (const FunctionDecl *other : definitions) {
    if (searched == MaxFunctionsBorrowedFrom)
      break;
    if (other == &sites.function || other->isTemplated() ||
        !other->getDeclContext()->Equals(sites.function.getDeclContext()) ||
        !sites.textOf(*other->getBody()).contains(opener))
      continue;
    const auto releases =
        releasesIn(FixSites(*other), releasers, /*doNoMore=*/true);
    searched += releases.empty() ? 0 : 1;
    for (const ReleaseText &release : releases)
      if (firstArgumentOf(release.text) == firstArgumentOf(opener))
        byDistance.emplace(opener.edit_distance(release.text), release);
  }
  const auto found = llvm::make_second_range(byDistance);
  return {found.begin(), found.end()};
}

std::vector<ReleaseText>
spellingsFor(const FixSites &sites, const Violation &violation,
             const Stmt *opener, Analysis &analysis,
             ArrayRef<const FunctionDecl *> definitions) {
  enum Rank : uint8_t { OfTheObject, Paired, Likely, OfAnother };
  const Releasers releasers(
      analysis, openingEventOf(violation),
      !sites.sources.isInMainFile(sites.function.getLocation()));
  const StringRef object = nameOfForgotten(violation);
  const StringRef opening = opener ? sites.textOf(*opener) : "";
  std::multimap<Rank, ReleaseText> byRank;
  for (ReleaseText &release :
       releasesIn(sites, releasers, /*doNoMore=*/false)) {
    const StringRef text = release.text, arguments = text.split('(').second;
    const auto hasEnding = [&](StringRef ending) {
      const size_t at = text.find((object + ending).str());
      return at != StringRef::npos &&
             (at == 0 || !isAsciiIdentifierContinue(text[at - 1]));
    };
    const Rank rank =
        hasEnding(")") || hasEnding(",") || hasEnding(".") ? OfTheObject
        : arguments.contains(leadingVariable(object)) || arguments.size() <= 1
            ? Likely
            : OfAnother;
    byRank.emplace(rank, std::move(release));
  }
  std::vector<ReleaseText> paired;
  if (!opening.empty() && !analysis.hasHandles)
    paired = releasesPairedWith(opening, sites, releasers, definitions);
  for (const ReleaseText &release : paired)
    byRank.emplace(Paired, release);
  // Without an object, a new call might undo only a part of the opener.
  if (paired.empty() || analysis.property.hasObject())
    for (NewCall &call :
         newReleasesFor(sites.function, violation, releasers.names(),
                        opening.split('(').first))
      byRank.emplace(Likely, ReleaseText{call.call, std::move(call.text),
                                         &sites.function});
  const auto ranked = llvm::make_second_range(byRank);
  return {ranked.begin(), ranked.end()};
}

static const clang::Expr *handleIn(const ReleaseText &release, StringRef object,
                                   const FixSites &sites) {
  // The warning may have a helper's name for it.
  if (const auto *call = dyn_cast<CallExpr>(release.statement);
      call && call->getNumArgs() == 1 && call->getDirectCallee() &&
      !call->getDirectCallee()->hasBody())
    object = sites.textOf(*call->getArg(0));
  const clang::Expr *found = nullptr;
  walkStatements(release.statement, [&](const Stmt &part) {
    if (const auto *read = dyn_cast<ImplicitCastExpr>(&part);
        read && read->getCastKind() == CK_LValueToRValue && !object.empty() &&
        sites.textOf(part) == object)
      found = read;
  });
  return found;
}

std::optional<HandleTest> handleTestFor(const ReleaseText &release,
                                        StringRef object,
                                        const FixSites &sites) {
  const clang::Expr *handle = handleIn(release, object, sites);
  if (!handle)
    return std::nullopt;
  const QualType type = handle->getType();
  const std::string text = sites.textOf(*handle).str();
  if (type->isPointerType())
    return HandleTest{handle, handle, text};
  if (!type->isSignedIntegerType() || type->isEnumeralType())
    return std::nullopt;
  const ASTContext &context = sites.function.getASTContext();
  const SourceLocation place = handle->getExprLoc();
  auto *failure = IntegerLiteral::Create(
      context, context.MakeIntValue(-1, type), type, place);
  const auto *condition = BinaryOperator::Create(
      context, const_cast<clang::Expr *>(handle), failure, BO_NE,
      context.getLogicalOperationType(), VK_PRValue, OK_Ordinary, place, {});
  return HandleTest{handle, condition, text + " != -1"};
}

/// Whether the macros in `text`, and those in theirs, are the same at both.
static bool expandsAlike(StringRef text, SourceLocation first,
                         SourceLocation second, Preprocessor &preprocessor) {
  const auto isInName = [](char each) {
    return isAsciiIdentifierContinue(each);
  };
  llvm::SetVector<const IdentifierInfo *> names;
  while (!(text = text.drop_until(isInName)).empty()) {
    names.insert(preprocessor.getIdentifierInfo(text.take_while(isInName)));
    text = text.drop_while(isInName);
  }
  for (size_t index = 0; index < names.size(); ++index) {
    const auto macroAt = [&](SourceLocation place) {
      return preprocessor.getMacroDefinitionAtLoc(names[index], place)
          .getMacroInfo();
    };
    const MacroInfo *macro = macroAt(first);
    if (macro != macroAt(second))
      return false;
    if (macro)
      for (const Token &token : macro->tokens())
        if (const IdentifierInfo *name = token.getIdentifierInfo())
          names.insert(name);
  }
  return true;
}

std::optional<Repetition> repetitionAt(const Stmt &exit,
                                       const ReleaseText &release,
                                       const FixSites &sites,
                                       Preprocessor &preprocessor) {
  const SourceManager &sources = sites.sources;
  const SourceLocation place = sources.getExpansionLoc(exit.getEndLoc());
  const SourceLocation origin =
      sources.getExpansionLoc(release.statement->getBeginLoc());
  const bool isForeign = release.home != &sites.function;
  Repetition repetition{release.statement, &exit, release.home};
  llvm::SmallPtrSet<const Decl *, 4> own;
  bool isSame = origin.isInvalid() ||
                expandsAlike(release.text, origin, place, preprocessor);
  walkStatements(release.statement, [&](const Stmt &part) {
    if (const auto *declarations = dyn_cast<DeclStmt>(&part))
      own.insert(declarations->decl_begin(), declarations->decl_end());
    isSame &= !isForeign || !isa<CXXThisExpr>(part);
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const ValueDecl *meant = name ? name->getDecl() : nullptr;
    if (!meant || !meant->getIdentifier() || own.contains(meant))
      return;
    const NamedDecl *there = sites.variableAt(exit, meant->getName());
    if (meant->getLexicalDeclContext() != release.home) {
      const Decl *first = meant->getCanonicalDecl();
      isSame &=
          !there &&
          (first->isImplicit() ||
           sources.isBeforeInTranslationUnit(first->getLocation(), place) ||
           meant->isCXXClassMember());
    } else if (const auto *namesake = dyn_cast_or_null<VarDecl>(there);
               isForeign && namesake && isa<VarDecl>(meant) &&
               sites.context.hasSameType(namesake->getType(),
                                         meant->getType())) {
      repetition.namesakes.emplace_back(cast<VarDecl>(meant), namesake);
    } else {
      isSame &= there == meant;
    }
  });
  return isSame ? std::optional(std::move(repetition)) : std::nullopt;
}

} // namespace pathverify
