#include "verdict/Verify.h"

#include "verdict/Analyses.h"
#include "verdict/VerifyProperty.h"

namespace pathverify {

Results verify(Program &program, const RuleSet &rules, const Options &options,
               const llvm::BitVector &wanted) {
  Results results;
  if (wanted.none())
    return results;
  SummaryTable summaries;
  Analyses analyses(program, rules, options, summaries);
  for (Analysis &analysis : analyses.all)
    results.merge(verifyProperty(analysis, wanted));
  return results;
}

std::vector<Result> verify(Program &program, const RuleSet &rules,
                           const Options &options) {
  std::vector<Result> all;
  for (auto &[key, result] :
       verify(program, rules, options,
              llvm::BitVector(program.roots.size(), true)))
    all.push_back(std::move(result));
  return all;
}

} // namespace pathverify
