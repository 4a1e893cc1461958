#include "verdict/Verify.h"

#include "engine/SummaryTable.h"
#include "verdict/Rulings.h"

namespace pathverify {

std::vector<RootResult> verifyRoots(Program &program, const RuleSet &rules,
                                    const Options &options) {
  if (program.roots.empty())
    return {};
  TraceFlowGraph graph(program);
  SummaryTable summaries;
  std::deque<Analysis> analyses;
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
    if (!protocol.isConstraint)
      analyses.emplace_back(program, rules, options, ProtocolId(index), graph,
                            summaries);

  std::vector<Rulings> judges(analyses.begin(), analyses.end());
  std::vector<RootResult> results;
  llvm::DenseMap<std::pair<ProtocolId, FunctionId>, size_t> positions;
  for (const Root &root : program.roots)
    for (auto [analysis, judge] : llvm::zip(analyses, judges)) {
      std::optional<Result> result = judge.judge(root);
      if (!result)
        continue;
      positions[{analysis.propertyId, root.function}] = results.size();
      results.push_back(
          {root.function, analysis.propertyId, std::move(*result)});
    }
  for (auto [analysis, judge] : llvm::zip(analyses, judges))
    for (auto &[function, violation] :
         findUnreleased(analysis, judge.lockUses()))
      if (const auto found = positions.find({analysis.propertyId, function});
          found != positions.end())
        addViolation(results[found->second].result, std::move(violation));
  return results;
}

std::vector<Result> verify(Program &program, const RuleSet &rules,
                           const Options &options) {
  std::vector<Result> results;
  for (RootResult &each : verifyRoots(program, rules, options))
    results.push_back(std::move(each.result));
  return results;
}

} // namespace pathverify
