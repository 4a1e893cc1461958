// The findings of one propagation, each examined when it is first asked about,
// and what has been concluded from them.
#pragma once

#include "engine/Refinement.h"
#include "engine/StatePropagation.h"
#include "engine/Unreleased.h"
#include "report/Result.h"

namespace pathverify {

/// What one propagation shows of one object. With neither a violation nor a
/// reason, and nothing learnt by the refinement, it is a proof.
struct Judgement {
  std::vector<Violation> violations;
  /// The first thing that stands in the way of a proof.
  std::string reason;
  std::string contract;
  /// The contract asks for, or leaves, another state than the start.
  bool movesObject = false;
  std::optional<LockUse> lock;
};

struct Case {
  const Finding *finding = nullptr;
  /// Empty if it is too long to examine.
  Path path;
  PathCondition condition;
  Feasibility feasibility;

  bool isPossible() const { return feasibility.kind == Feasibility::Possible; }
};

class Cases {
public:
  Cases(Run &run, const StatePropagation &propagation, Refinement &refinement)
      : run(run), refinement(refinement), propagation(propagation) {}

  /// By cheap reasoning alone.
  const Case &examine(const Finding &finding);
  /// Whether the finding can be shown to the user, as far as it alone goes. If
  /// not, either the refinement has learnt something or there is a reason.
  bool confirm(const Finding &finding, bool mindsDoubt = true);
  /// Adds `violation`, which rests on the confirmed `findings`. If those pass
  /// over callees that might refute them, the next propagation enters these.
  void convict(Violation violation, llvm::ArrayRef<const Finding *> findings);
  void leaveOpen(std::string reason);
  /// With the place of the finding.
  void leaveOpen(std::string reason, const Finding &finding);

  Run &run;
  Refinement &refinement;
  Judgement judgement;
  /// What examining has cost, in visits of the propagation.
  size_t work = 0;

private:
  const StatePropagation &propagation;
  std::map<const Finding *, Case> cases;
};

} // namespace pathverify
