#include "engine/Unreleased.h"

#include "engine/Cases.h"
#include "engine/Explain.h"
#include "engine/Rulings.h"
#include "engine/Story.h"
#include "engine/Targets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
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
static std::string kindOf(const Run &run) {
  const Terms &terms = run.analysis.terms;
  const std::string quoted =
      nameOf(run.analysis, run.subject, run.subjectSighting);
  const Term &base = terms[terms.address(run.subject).base];
  if (base.kind == Term::Global)
    return run.analysis.program[base.cell()].name;
  llvm::StringRef name = llvm::StringRef(quoted).trim('\'');
  if (name.ends_with("]"))
    name = name.rsplit('[').first;
  const size_t access = name.find_last_of(">.");
  if (access != llvm::StringRef::npos)
    return name.substr(access + 1).rtrim(')').str();
  return terms.address(run.subject).offset != 0 ? name.str() : "";
}

/// Whether the path reads or writes shared memory after its last event.
static bool worksUnderLock(Analysis &analysis, const Path &path) {
  Program &program = analysis.program;
  const Story story(analysis, path);
  if (story.eventSteps().empty())
    return false;
  return llvm::any_of(
      llvm::drop_begin(path, story.eventSteps().back() + 1),
      [&](const Step &step) {
        const Node &node = program.body(step.function)[step.node];
        if (program[step.function].inSystemHeader || step.kind == Step::Resumes)
          return false;
        const auto *assign = node.as<Assign>();
        if (!assign)
          return node.as<Call>() != nullptr && !node.successors.empty();
        bool isShared = program[assign->cell].kind != Cell::Local;
        program.walk(assign->value, [&](const Expr &expr) {
          isShared |=
              expr.op == Op::Load && program[expr.cell()].kind != Cell::Local;
        });
        return isShared;
      });
}

std::optional<LockUse> findLockUse(Cases &cases, Configuration entry) {
  const Run &run = cases.run;
  if (!run.analysis.property.perThread || !run.subject)
    return std::nullopt;
  std::vector<const Finding *> keeping;
  bool givesBack = false;
  for (const Finding &finding : run.findings) {
    if (finding.kind != Finding::Outcome || finding.object.entry != entry ||
        !finding.object.changed)
      continue;
    if (finding.object.current == entry)
      givesBack = true;
    else
      keeping.push_back(&finding);
  }
  if (keeping.empty())
    return std::nullopt;
  const Finding &kept = *keeping.front();
  LockUse use{kindOf(run),
              kept.object.acceptor->acceptance(entry) != Acceptance::Accepts};
  const std::string &function = run.analysis.program[run.root.function].name;
  const bool isConstructor = isConstructorOrDestructor(function) &&
                             !llvm::StringRef(function).contains('~');
  if (use.releases || use.kind.empty() || givesBack || isConstructor ||
      kept.object.accepts() || kept.doubt != Doubt::None ||
      !cases.judgement.reason.empty())
    return use;
  const Case &examined = cases.examine(kept);
  if (!worksUnderLock(run.analysis, examined.path) ||
      examined.condition.returnsObject || !cases.confirm(kept))
    return use;
  const Story story(run.analysis, examined.path);
  use.warning = story.warning(
      story.lastUserStep(),
      fmt::format(
          "{} is still {}, and nothing in this file releases it for '{}'",
          nameOf(run.analysis, run.subject, run.subjectSighting),
          kept.object.acceptor->describe(kept.object.current), function),
      kept.object);
  return use;
}

/// Whether some function in the file may release the lock for `function`.
static bool mayBeReleased(Analysis &analysis,
                          const llvm::MapVector<FunctionId, Ruling> &rulings,
                          FunctionId function, const std::string &kind) {
  const auto calls = [&](FunctionId caller) {
    return llvm::is_contained(analysis.calls.calleesWithEvents(caller),
                              function);
  };
  // A caller that is not decided gives only a short function the benefit of the
  // doubt.
  const bool mayBeWrapper = isSmall(analysis, function) &&
                            analysis.calls.reach(function).events.count() == 1;
  for (const auto &[other, ruling] : rulings) {
    bool keeps = false;
    for (const LockUse &use : ruling.locks) {
      if (use.releases && (use.kind.empty() || use.kind == kind))
        return true;
      keeps |= !use.releases && use.kind == kind;
    }
    if (!keeps && (mayBeWrapper || !ruling.leavesPathsOpen) && calls(other))
      return true;
  }
  return llvm::any_of(analysis.program.roots, [&](const Root &root) {
    return root.kind != Root::Callable && calls(root.function);
  });
}

std::vector<std::pair<FunctionId, Violation>>
findUnreleased(Analysis &analysis,
               const llvm::MapVector<FunctionId, Ruling> &rulings) {
  std::vector<std::pair<FunctionId, Violation>> found;
  for (const auto &[function, ruling] : rulings)
    for (const LockUse &use : ruling.locks) {
      if (!use.warning || mayBeReleased(analysis, rulings, function, use.kind))
        continue;
      for (const Root &root : analysis.program.roots)
        if (root.function == function ||
            (!analysis.isRoot(function) &&
             llvm::is_contained(analysis.calls.calleesWithEvents(root.function),
                                function)))
          found.emplace_back(root.function, *use.warning);
    }
  return found;
}

} // namespace pathverify
