#include "verdict/VerifyProperty.h"

#include "verdict/Harmless.h"
#include "verdict/Rulings.h"

namespace pathverify {

Results verifyProperty(Analysis &analysis, const llvm::BitVector &wanted,
                       Recall recall) {
  Rulings rulings(analysis);
  Harmless harmless(analysis);
  LockUses locks;
  const auto resultOf = [&](size_t index) -> std::optional<Result> {
    const Root &root = analysis.program.roots[index];
    if (!mayReachEvents(analysis, root.function) ||
        (!analysis.options.reportsProofs && harmless.contains(root)))
      return std::nullopt;
    const auto judge = [&] {
      return Judgement{rulings.judge(root), rulings.takeLockUses()};
    };
    Judgement judgement = recall ? recall(root, judge) : judge();
    for (auto &entry : judgement.locks)
      locks.insert(std::move(entry));
    return std::move(judgement.result);
  };

  Results results;
  llvm::DenseMap<FunctionId, Result *> byFunction;
  for (const size_t index : wanted.set_bits())
    if (std::optional<Result> result = resultOf(index))
      byFunction[analysis.program.roots[index].function] =
          &(results[{index, analysis.propertyId}] = std::move(*result));

  auto unreleased = findUnreleased(analysis, locks);
  if (!unreleased.empty() && !wanted.all()) {
    for (size_t index = 0; index < wanted.size(); ++index)
      if (!wanted[index])
        resultOf(index);
    unreleased = findUnreleased(analysis, locks);
  }
  for (auto &[function, violation] : unreleased)
    if (Result *result = byFunction.lookup(function))
      addViolation(*result, std::move(violation));
  return results;
}

} // namespace pathverify
