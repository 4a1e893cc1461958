#include "verdict/Unreleased.h"

#include "engine/StatePropagation.h"
#include "transfer/Objects.h"
#include "verdict/Confirm.h"
#include "verdict/Contracts.h"
#include "verdict/Story.h"
#include <fmt/format.h>

namespace pathverify {

bool isConstructorOrDestructor(llvm::StringRef qualifiedName) {
  const auto [scope, own] = qualifiedName.rsplit("::");
  const llvm::StringRef type =
      scope.take_until([](char c) { return c == '<'; });
  return own.starts_with("~") || type == own ||
         type.ends_with(("::" + own).str());
}

/// The last name in "'c->thread->locks[i]'", unless the lock is reached through
/// a pointer to it alone.
static std::string kindOf(Program &program, const Summary &summary,
                          const GivenObject &object) {
  const Term *base =
      &summary.terms[summary.subjects[object.subject].identity.index];
  const bool isInside = base->is(Op::Add);
  while (base->is(Op::Add))
    base = &summary.terms[base->left.index];
  if (base->kind == Term::Global)
    return program[base->cell()].name;
  llvm::StringRef name = llvm::StringRef(object.name).trim('\'');
  if (name.ends_with("]"))
    name = name.rsplit('[').first;
  const size_t access = name.find_last_of(">.");
  if (access != llvm::StringRef::npos)
    return name.substr(access + 1).rtrim(')').str();
  return isInside ? name.str() : "";
}

static std::optional<Violation> warningFor(Analysis &analysis, const Root &root,
                                           const Proof &proof,
                                           const GivenObject &object) {
  Search search(analysis, root, 1);
  focusOn(search, *proof.summary, object.subject);
  if (search.run.terms.hasSomewhere(search.run.focus->given))
    search.run.focus = {Focus::Own};
  search.explore(budgetFor(analysis, root.function));
  for (const Witness &witness : search.witnesses) {
    const Finding &kept = witness.finding;
    const Automaton &automaton = analysis.automaton(kept.variant);
    if (kept.kind != Finding::Outcome || kept.effect.isNeutral() ||
        kept.effect.from != automaton.entries.front() ||
        !kept.effect.popped.empty())
      continue;
    const Story story(analysis, search.pathTo(witness.last), kept.object,
                      *automaton.acceptor, automaton.acceptor->start());
    if (witness.doubt != Doubt::None || kept.returnsObject ||
        !story.worksAfterEvents() ||
        search.run.solver().check(search.conditionsOf(witness)) !=
            Solver::Answer::Possible)
      return std::nullopt;
    const Configuration state =
        configurationAfter(search.run.terms, automaton, kept.effect);
    return story.warning(
        story.lastUserStep(),
        fmt::format(
            "{} is still {}, and nothing in this file releases it for '{}'",
            object.name, automaton.acceptor->describe(state),
            analysis.program[root.function].name),
        state);
  }
  return std::nullopt;
}

std::vector<LockUse> findLockUses(Analysis &analysis, const Root &root,
                                  const Proof &proof) {
  std::vector<LockUse> uses;
  if (!analysis.property.perThread || !analysis.property.hasObject())
    return uses;
  const std::string &function = analysis.program[root.function].name;
  const bool isConstructor = isConstructorOrDestructor(function) &&
                             !llvm::StringRef(function).contains('~');
  for (const GivenObject &object : proof.objects) {
    if (!object.isChanged)
      continue;
    LockUse &use = uses.emplace_back(
        kindOf(analysis.program, *proof.summary, object), object.isReleased);
    if (object.isKept && !use.kind.empty() && !isConstructor)
      use.warning = warningFor(analysis, root, proof, object);
  }
  return uses;
}

static bool isRoot(const Program &program, FunctionId function) {
  return llvm::any_of(program.roots, [&](const Root &root) {
    return root.function == function;
  });
}

/// Whether some function in the file may release the lock for `function`.
static bool mayBeReleased(Analysis &analysis, const LockUses &functions,
                          FunctionId function, const std::string &kind) {
  const auto calls = [&](FunctionId caller) {
    return llvm::is_contained(analysis.calls.calleesWithEvents(caller),
                              function);
  };
  // A caller that is not decided gives only a short function the benefit of the
  // doubt.
  const bool mayBeWrapper =
      analysis.program.body(function).nodes.size() <= MaxWrapperNodes &&
      analysis.calls.reach(function).events.count() == 1;
  for (const auto &[other, locks] : functions) {
    bool keeps = false;
    for (const LockUse &use : locks.uses) {
      if (use.releases && (use.kind.empty() || use.kind == kind))
        return true;
      keeps |= !use.releases && use.kind == kind;
    }
    if (!keeps && (mayBeWrapper || !locks.leavesPathsOpen) && calls(other))
      return true;
  }
  return llvm::any_of(analysis.program.roots, [&](const Root &root) {
    return root.kind != Root::Callable && calls(root.function);
  });
}

std::vector<std::pair<FunctionId, Violation>>
findUnreleased(Analysis &analysis, const LockUses &functions) {
  std::vector<std::pair<FunctionId, Violation>> found;
  for (const auto &[function, locks] : functions)
    for (const LockUse &use : locks.uses) {
      if (!use.warning ||
          mayBeReleased(analysis, functions, function, use.kind))
        continue;
      for (const Root &root : analysis.program.roots)
        if (root.function == function ||
            (!isRoot(analysis.program, function) &&
             llvm::is_contained(analysis.calls.calleesWithEvents(root.function),
                                function)))
          found.emplace_back(root.function, *use.warning);
    }
  return found;
}

} // namespace pathverify
