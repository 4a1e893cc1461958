#include "verdict/PathTesting.h"

#include "engine/RefinedPaths.h"
#include "paths/TestPaths.h"
#include <fmt/format.h>

namespace pathverify {

/// Path testing gets this part of the budget.
constexpr size_t TestingShare = 4;
constexpr size_t StepsPerPath = 32;

bool hasFinitePaths(Analysis &analysis, const Root &root,
                    const Summary &summary) {
  if (!summary.notes.has(Notes::GoesRound))
    return true;
  // Copies of the functions of a recursion would soon be too many.
  if (llvm::any_of(analysis.calls.calleesWithEvents(root.function),
                   [&](FunctionId callee) {
                     return !analysis.program[callee].inSystemHeader &&
                            !analysis.calls.cycleOf(callee).empty();
                   }))
    return false;
  std::optional<ExpandedCfg> cfg =
      llvm::expectedToOptional(ExpandedCfg::of(analysis, root.function));
  return cfg && !cfg->hasRecursion() &&
         RefinedPaths(analysis, std::move(*cfg)).graph().isAcyclic();
}

std::string testPaths(Analysis &analysis, const Root &root, bool isCallee,
                      Confirmation &confirmation) {
  llvm::Expected<ExpandedCfg> cfg = ExpandedCfg::of(analysis, root.function);
  if (!cfg) {
    confirmation.doubt = llvm::toString(cfg.takeError());
    return {};
  }
  const RefinedPaths refined(analysis, std::move(*cfg));
  const size_t budget = analysis.options.budget / TestingShare;
  // One search for all, since a contract is judged on all paths together.
  Search search(analysis, root, 1);
  search.run.focus = {Focus::All};
  size_t passed = 0;
  unsigned reached = 0;
  forEachTestPath(
      refined.graph(), RefinedPaths::Ends,
      {.paths = budget / StepsPerPath, .insertions = analysis.options.loops},
      [&](llvm::ArrayRef<unsigned> path, unsigned insertions) {
        Route route = refined.routeOf(path);
        search.explore(budget, &route);
        passed += route.isComplete ? 1 : 0;
        if (route.isComplete)
          reached = std::max(reached, insertions);
        return !search.ranOutOfBudget;
      });
  judgeSearch(search, isCallee, confirmation);
  if (passed == 0 && confirmation.doubt.empty())
    confirmation.doubt = fmt::format(
        "no path ends within {} turns of its loops", analysis.options.loops);
  return passed == 0
             ? ""
             : fmt::format("{} {} passed, with up to {} loops inserted", passed,
                           passed == 1 ? "path" : "paths", reached);
}

} // namespace pathverify
