#include "verdict/Verify.h"

#include "engine/SummaryTable.h"
#include "verdict/VerifyProperty.h"

namespace pathverify {

Results verify(Program &program, const RuleSet &rules, const Options &options,
               const llvm::BitVector &wanted) {
  Results results;
  if (wanted.none())
    return results;
  TraceFlowGraph graph(program);
  SummaryTable summaries;
  std::deque<Analysis> analyses;
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
    if (!protocol.isConstraint && !options.disables(protocol.name))
      results.merge(verifyProperty(
          analyses.emplace_back(program, rules, options, ProtocolId(index),
                                graph, summaries),
          wanted));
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
