#include "verdict/VerifyProperty.h"

#include "verdict/Harmless.h"
#include "verdict/LockOrder.h"
#include "verdict/Rulings.h"
#include "verdict/Sites.h"

namespace pathverify {

void judgeSites(Analysis &analysis, Results &results) {
  if (analysis.options.reportsProofs && !results.empty() &&
      !analysis.property.isAcyclic && !analysis.property.observesLocks)
    addSites(analysis, results);
}

Results judgeRoots(Analysis &analysis, const llvm::BitVector &wanted,
                   Recall recall) {
  if (analysis.property.isAcyclic)
    return verifyLockOrder(analysis, wanted);
  const std::vector<Root> &roots = analysis.program.roots;
  Results results;
  if (llvm::none_of(wanted.set_bits(), [&](size_t index) {
        return mayReachEvents(analysis, roots[index]);
      }))
    return results;
  Rulings rulings(analysis);
  Harmless harmless(analysis);
  for (const size_t index : wanted.set_bits()) {
    const Root &root = roots[index];
    const auto judge = [&] {
      if (!analysis.options.reportsProofs && harmless.contains(root))
        return Judgement();
      const size_t questions = analysis.users.questions;
      Judgement judgement{rulings.judge(root)};
      judgement.restsOnOthers = !analysis.rules.interrupts.empty() ||
                                analysis.users.questions != questions;
      return judgement;
    };
    std::optional<Result> result;
    if (mayReachEvents(analysis, root))
      result = (recall ? recall(root, judge) : judge()).result;
    rulings.addFaultsBeside(root.function, result);
    if (result)
      results[{index, analysis.propertyId}] =
          named(analysis, root, std::move(*result));
  }
  return results;
}

Results verifyProperty(Analysis &analysis, const llvm::BitVector &wanted) {
  Results results = judgeRoots(analysis, wanted);
  judgeSites(analysis, results);
  return results;
}

} // namespace pathverify
