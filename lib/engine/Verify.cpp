#include "engine/Verify.h"

#include "engine/Rulings.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

static bool mayReachEvents(Analysis &analysis, FunctionId root) {
  if (!analysis.calls.isSearched(root))
    return false;
  const Reach &reach = analysis.calls.reach(root);
  // A task's or a callback's events count only where one automaton sees all.
  const bool sharesEvents =
      !analysis.property.hasObject() ||
      (reach.startsThread && !analysis.property.perThread);
  return reach.hasEvents() ||
         (sharesEvents && analysis.calls.leadsToEvents(root));
}

Ruling verifyRoot(Analysis &analysis, Rulings &rulings, const Root &root) {
  if (!mayReachEvents(analysis, root.function))
    return {.footprint = {.isSelfContained = true}};
  Program &program = analysis.program;
  const Function &function = program[root.function];
  const llvm::TimeTraceScope scope("pathverify root", function.name);
  Ruling ruling = rulings.judge(root);
  if (std::optional<Result> &result = ruling.result) {
    result->property = analysis.property.name;
    result->function = function.name;
    result->signature = program.source().signature(root.function);
    result->position = program.source().position(function.span);
  }
  return ruling;
}

std::vector<Result> verify(Program &program, const RuleSet &rules,
                           const Options &options) {
  if (program.roots.empty())
    return {};
  Terms terms;
  Solver solver(terms);
  std::deque<Analysis> analyses;
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
    if (!protocol.isConstraint)
      analyses.emplace_back(program, rules, options, ProtocolId(index), terms,
                            solver);

  std::vector<Rulings> judges(analyses.begin(), analyses.end());
  std::vector<Result> results;
  llvm::DenseMap<std::pair<ProtocolId, FunctionId>, size_t> positions;
  for (const Root &root : program.roots)
    for (auto [analysis, judge] : llvm::zip(analyses, judges)) {
      std::optional<Result> result = verifyRoot(analysis, judge, root).result;
      if (!result)
        continue;
      positions[{analysis.propertyId, root.function}] = results.size();
      results.push_back(std::move(*result));
    }
  for (auto [analysis, judge] : llvm::zip(analyses, judges))
    for (auto &[function, violation] : findUnreleased(analysis, judge.all()))
      if (const auto found = positions.find({analysis.propertyId, function});
          found != positions.end())
        addViolation(results[found->second], std::move(violation));
  return results;
}

} // namespace pathverify
