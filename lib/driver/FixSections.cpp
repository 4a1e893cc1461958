#include "driver/FixSections.h"

#include "extract/StatementWalk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace pathverify {
namespace {

const Stmt *withoutLabels(const Stmt *statement) {
  while (isa<LabelStmt, SwitchCase>(statement))
    statement = isa<LabelStmt>(statement)
                    ? cast<LabelStmt>(statement)->getSubStmt()
                    : cast<SwitchCase>(statement)->getSubStmt();
  return statement;
}

bool isLoop(const Stmt *statement) {
  return isa_and_nonnull<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(
      statement);
}

bool endsInJump(const Stmt *statement) {
  if (!statement)
    return false;
  statement = withoutLabels(statement);
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return endsInJump(block->body_back());
  if (const auto *choice = dyn_cast<IfStmt>(statement))
    return endsInJump(choice->getThen()) && endsInJump(choice->getElse());
  if (const auto *call = dyn_cast<CallExpr>(statement))
    return call->getDirectCallee() && call->getDirectCallee()->isNoReturn();
  return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(statement);
}

bool isVariableNamed(const Stmt &part, StringRef name) {
  const auto *use = dyn_cast<DeclRefExpr>(&part);
  return use && use->getDecl()->getIdentifier() &&
         use->getDecl()->getName() == name;
}

class SectionFinder {
public:
  SectionFinder(const FixSites &sites, const Stmt &opener,
                const ReleaseText &release, StringRef object,
                const Analysis &analysis)
      : sites(sites), opener(opener), release(release), object(object),
        analysis(analysis) {}

  std::vector<Placement> find() {
    const Stmt *statement = &opener;
    while (isa_and_nonnull<clang::Expr, DeclStmt>(parentOf(statement)))
      statement = parentOf(statement);
    const auto *test = dyn_cast_or_null<IfStmt>(parentOf(statement));
    isTested =
        test && statement != test->getThen() && statement != test->getElse();
    if (isTested)
      statement = test;
    else
      test = nullptr;
    while (isa_and_nonnull<LabelStmt, SwitchCase>(parentOf(statement)))
      statement = parentOf(statement);
    start = beginOf(*statement);

    const auto *block = dyn_cast_or_null<CompoundStmt>(parentOf(statement));
    ArrayRef<Stmt *> rest;
    if (block)
      rest = {llvm::find(block->body(), statement) + 1, block->body_end()};
    if (const auto *next = rest.empty() ? nullptr : dyn_cast<IfStmt>(rest[0]);
        !test && next && anyPart(next->getCond(), [&](const Stmt &part) {
          return isVariableNamed(part, object);
        })) {
      test = next;
      rest = rest.drop_front();
    }
    if (test && (test->getElse() || !endsInJump(test->getThen())))
      for (const Stmt *branch : {test->getThen(), test->getElse()})
        if (const auto *inner = dyn_cast_or_null<CompoundStmt>(branch))
          consider(*inner, {inner->body_begin(), inner->body_end()});
    if (block)
      consider(*block, rest);
    return std::move(found);
  }

private:
  const Stmt *parentOf(const Stmt *statement) const {
    return sites.parents.getParent(statement);
  }
  SourceLocation beginOf(const Stmt &statement) const {
    return sites.sources.getExpansionLoc(statement.getBeginLoc());
  }
  bool isInSection(const Stmt &statement) const {
    return start <= beginOf(statement) && beginOf(statement) <= end;
  }

  void consider(const CompoundStmt &block, ArrayRef<Stmt *> statements) {
    const auto *last = llvm::find_if(statements, endsInJump);
    const bool reachesEnd = last == statements.end();
    if (!reachesEnd)
      statements = {statements.begin(), last + 1};
    // A block that only takes a lock takes it for what follows.
    if (isa_and_nonnull<StmtExpr>(parentOf(&block)) ||
        llvm::any_of(statements, llvm::IsaPred<SwitchCase>) ||
        llvm::none_of(statements,
                      [](const Stmt *each) { return hasGuardedPart(*each); }))
      return;
    end = sites.sources.getExpansionRange(statements.back()->getEndLoc())
              .getEnd();
    Placement places;
    for (const Stmt *statement : statements)
      walkStatements(statement, [&](const Stmt &part) {
        if (leaves(part) && !isReleasedAt(part))
          places.push_back(&part);
      });
    if (llvm::any_of(places,
                     [](const Stmt *jump) { return hasGuardedPart(*jump); }))
      return;
    if (reachesEnd && !isReleasedAt(*statements.back()))
      places.push_back(&block);
    if (!places.empty() && isNeededNoLonger(block, statements))
      found.push_back(std::move(places));
  }

  bool leaves(const Stmt &jump) const {
    if (const auto *go = dyn_cast<GotoStmt>(&jump))
      return !isInSection(*go->getLabel()->getStmt());
    if (!isa<BreakStmt, ContinueStmt>(jump))
      return isa<ReturnStmt>(jump);
    const Stmt *target = &jump;
    while (target && !isLoop(target) &&
           !(isa<SwitchStmt>(target) && isa<BreakStmt>(jump)))
      target = parentOf(target);
    return !target || !isInSection(*target);
  }

  /// The last statement up to `part`, in the blocks around it, that reads like
  /// the opener or the release.
  const Stmt *lastEventUpTo(const Stmt &part) const {
    const StringRef opening = sites.textOf(opener);
    for (const Stmt *inner = &part; inner; inner = parentOf(inner))
      if (const auto *block = dyn_cast_or_null<CompoundStmt>(parentOf(inner)))
        for (const Stmt *each : llvm::reverse(ArrayRef(
                 block->body_begin(), llvm::find(block->body(), inner) + 1))) {
          const Stmt *plain = withoutLabels(each);
          if (const StringRef text = sites.textOf(*plain);
              !text.empty() && (text == opening || text == release.text))
            return plain;
          if (each != inner && endsInJump(each))
            break;
        }
    return nullptr;
  }
  bool isReleasedAt(const Stmt &part) const {
    const Stmt *event = lastEventUpTo(part);
    return event && isInSection(*event) && sites.textOf(*event) == release.text;
  }

  /// Beyond it, the release could not be written.
  const Stmt *scopeOfRelease(const CompoundStmt &block) const {
    const auto declaresOperand = [&](const Stmt *child) {
      const auto *declarations = dyn_cast_or_null<DeclStmt>(child);
      return declarations &&
             llvm::any_of(declarations->decls(), [&](const Decl *declared) {
               const auto *variable = dyn_cast<VarDecl>(declared);
               return variable &&
                      anyPart(release.statement, [&](const Stmt &part) {
                        return isVariableNamed(part, variable->getName());
                      });
             });
    };
    const Stmt *scope = &block;
    while (parentOf(scope) && llvm::none_of(scope->children(), declaresOperand))
      scope = parentOf(scope);
    return scope;
  }

  /// The nodes that may run after the section.
  std::vector<const Stmt *> partsAfter(const CompoundStmt &block) const {
    const Stmt *scope = scopeOfRelease(block);
    SourceLocation again = start;
    for (const Stmt *outer = &block; outer != scope; outer = parentOf(outer))
      if (isLoop(parentOf(outer)))
        again = beginOf(*parentOf(outer));
    std::vector<const Stmt *> parts;
    walkStatements(scope, [&](const Stmt &part) {
      if (isa<LabelStmt>(part))
        again = std::min(again, beginOf(part));
      if (!isInSection(part))
        parts.push_back(&part);
    });
    llvm::erase_if(parts,
                   [&](const Stmt *part) { return beginOf(*part) < again; });
    return parts;
  }

  /// The variables that get a pointer which may end with the object.
  static llvm::SmallPtrSet<const Decl *, 4>
  pointersSetIn(ArrayRef<Stmt *> statements) {
    llvm::SmallPtrSet<const Decl *, 4> pointers;
    for (const Stmt *statement : statements)
      walkStatements(statement, [&](const Stmt &part) {
        const auto *assignment = dyn_cast<BinaryOperator>(&part);
        if (assignment && assignment->getOpcode() == BO_Assign &&
            assignment->getType()->isPointerType() &&
            hasGuardedPart(*assignment->getRHS()))
          pointers.insert(assignment->getLHS()->getReferencedDeclOfCallee());
      });
    return pointers;
  }

  /// What the lock is a member of; null if there is nothing.
  const clang::Expr *ownerOfLock() const {
    const clang::Expr *owner = nullptr;
    walkStatements(&opener, [&](const Stmt &part) {
      if (const auto *member = dyn_cast<MemberExpr>(&part);
          member && sites.textOf(part) == object)
        owner = member->getBase()->IgnoreParenImpCasts();
    });
    return owner;
  }

  bool areAlike(const Stmt &first, const Stmt &second) const {
    if (first.getStmtClass() != second.getStmtClass())
      return false;
    llvm::FoldingSetNodeID one, other;
    first.Profile(one, sites.context, /*Canonical=*/true);
    second.Profile(other, sites.context, /*Canonical=*/true);
    return one == other;
  }

  /// Whether another block of the function takes the lock and gives it back.
  bool isHeldBrieflyElsewhere() const {
    return anyPart(sites.function.getBody(), [&](const Stmt &part) {
      const auto *block = dyn_cast<CompoundStmt>(&part);
      if (!block)
        return false;
      bool isHeld = false;
      for (const Stmt *each : block->body()) {
        const StringRef text = sites.textOf(*withoutLabels(each));
        if (isHeld && text == release.text)
          return true;
        isHeld |= !isInSection(*each) && text == sites.textOf(opener);
      }
      return false;
    });
  }

  /// Whether `part` runs with the lock taken anew, or is a part of its release.
  bool isUnderLockAgain(const Stmt &part) const {
    const Stmt *event = lastEventUpTo(part);
    if (!event || isInSection(*event))
      return false;
    return sites.textOf(*event) != release.text ||
           anyPart(event, [&](const Stmt &each) { return &each == &part; });
  }

  bool isNeededNoLonger(const CompoundStmt &block,
                        ArrayRef<Stmt *> statements) const {
    const std::vector<const Stmt *> later = partsAfter(block);
    if (llvm::none_of(later,
                      [](const Stmt *part) { return mayBeGuarded(*part); }))
      return true;
    const auto pointers = pointersSetIn(statements);
    if (llvm::any_of(later, [&](const Stmt *part) {
          const auto *use = dyn_cast<DeclRefExpr>(part);
          return use && pointers.contains(use->getDecl());
        }))
      return false;
    // The branch is there for what its condition opens.
    if (!analysis.property.hasObject())
      return isTested && isa_and_nonnull<IfStmt>(parentOf(&block)) &&
             isInSection(*parentOf(&block));
    // An open handle may matter unnamed, as that of a lock file does, but the
    // next turn of a loop would lose it.
    if (analysis.hasHandles)
      return isLoop(parentOf(&block)) &&
             sites.variableAt(block, object) != nullptr &&
             llvm::none_of(later, [&](const Stmt *part) {
               return isVariableNamed(*part, object);
             });
    const clang::Expr *owner = ownerOfLock();
    return owner && isHeldBrieflyElsewhere() &&
           llvm::none_of(later, [&](const Stmt *part) {
             return areAlike(*part, *owner) && !isUnderLockAgain(*part);
           });
  }

  const FixSites &sites;
  const Stmt &opener;
  const ReleaseText &release;
  StringRef object;
  const Analysis &analysis;
  /// The opener is in the condition of an `if`.
  bool isTested = false;
  /// Of the section under consideration, with the opener's statement.
  SourceLocation start, end;
  std::vector<Placement> found;
};

} // namespace

std::vector<Placement> sectionsOf(const FixSites &sites, const Stmt &opener,
                                  const ReleaseText &release, StringRef object,
                                  const Analysis &analysis) {
  return SectionFinder(sites, opener, release, object, analysis).find();
}

} // namespace pathverify
