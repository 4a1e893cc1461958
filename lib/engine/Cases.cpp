#include "engine/Cases.h"

#include "constraints/Replay.h"
#include "engine/Explain.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

const Case &Cases::examine(const Finding &finding) {
  const auto [found, isNew] = cases.try_emplace(&finding);
  Case &examined = found->second;
  if (!isNew)
    return examined;
  examined.finding = &finding;
  std::optional<Path> path = propagation.pathTo(finding);
  if (!path) {
    examined.feasibility = {Feasibility::Undecided,
                            "a bad path is too long to examine"};
    return examined;
  }
  Analysis &analysis = run.analysis;
  examined.path = std::move(*path);
  examined.condition = replay(examined.path, run.root, cases.size(),
                              analysis.program, analysis.calls, analysis.terms);
  examined.feasibility =
      refinement.examine(examined.condition, /*usesSolver=*/false);
  return examined;
}

bool Cases::confirm(const Finding &finding, bool mindsDoubt) {
  const Case &examined = examine(finding);
  const bool isDoubtful =
      finding.kind == Finding::Limit ||
      (mindsDoubt &&
       (finding.doubt != Doubt::None ||
        examined.condition.guessesForLibrary() ||
        examined.condition.relatesOpaqueValues(run.analysis.terms)));
  Feasibility &feasibility = cases[&finding].feasibility;
  if (examined.isPossible() && finding.doubt == Doubt::Blurred &&
      refinement.unroll(examined.condition))
    feasibility.kind = Feasibility::Spurious;
  if (examined.isPossible() && !isDoubtful)
    feasibility = refinement.examine(examined.condition, /*usesSolver=*/true);
  // Path testing claims nothing about the paths that it drops.
  if (feasibility.kind == Feasibility::Undecided &&
      run.strategy.kind != Strategy::Testing)
    leaveOpen(feasibility.reason, finding);
  else if (examined.isPossible() && isDoubtful && judgement.reason.empty())
    leaveOpen(explainDoubt(run, finding, &examined.path));
  return examined.isPossible() && !isDoubtful;
}

void Cases::convict(Violation violation,
                    llvm::ArrayRef<const Finding *> findings) {
  if (llvm::any_of(judgement.violations, [&](const Violation &other) {
        return other.position == violation.position;
      }))
    return;
  for (const Finding *finding : findings) {
    const Case &examined = examine(*finding);

    refinement.deepen(examined.path, examined.condition);
  }
  judgement.violations.push_back(std::move(violation));
}

void Cases::leaveOpen(std::string reason) {
  if (judgement.reason.empty())
    judgement.reason = std::move(reason);
}

void Cases::leaveOpen(std::string reason, const Finding &finding) {
  if (!judgement.reason.empty())
    return;
  const Path &path = examine(finding).path;
  leaveOpen(withPlace(run, std::move(reason), finding,
                      path.empty() ? nullptr : &path));
}

} // namespace pathverify
