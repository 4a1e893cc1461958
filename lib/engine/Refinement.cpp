#include "engine/Refinement.h"

#include "engine/Targets.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace pathverify {

constexpr unsigned UnrollingFactor = 4;
/// Callees entered on mere suspicion.
constexpr size_t MaxSuspects = 24;
constexpr size_t MaxLibrarySuspects = 256;
constexpr size_t MaxLayers = 16;

bool Refinement::advance() {
  current = next;
  return std::exchange(hasNews, false);
}

bool Refinement::turnOptimistic() {
  if (current.optimistic || !blamedMemory)
    return false;
  current.optimistic = next.optimistic = true;
  return true;
}

bool Refinement::enter(FunctionId function) {
  if (!analysis.calls.isSearched(function) ||
      current.entered.contains(function))
    return false;
  next.entered.insert(function);
  // A library does the least thing through layers of small functions.
  std::vector<FunctionId> layers{function};
  for (size_t at = 0; at < std::min(layers.size(), MaxLayers) &&
                      analysis.program[function].inSystemHeader;
       ++at)
    for (const FunctionId callee : analysis.program.outline(layers[at]).callees)
      if (isSmall(analysis, callee) && next.entered.insert(callee).second)
        layers.push_back(callee);
  return hasNews = true;
}

bool Refinement::learn(const Blame &blame) {
  bool isNews = false;
  for (const auto &[cell, user] : blame.cells) {
    isNews |= !current.variables.contains(cell);
    next.variables.insert(cell);
    if (user != root) {
      isNews |= !current.readByCallees.contains(cell);
      next.readByCallees.insert(cell);
    }
  }
  for (const ExprId test : blame.conditions) {
    isNews |= !current.tests.contains(test);
    next.tests.insert(test);
  }
  for (const auto &[function, cell] : blame.skipped)
    if (!cell ||
        analysis.calls.writes(function).mayChange(analysis.program, cell))
      isNews |= enter(function);
  hasNews |= isNews;
  return isNews;
}

static std::string whyUndecided(Program &program, const Blame &blame) {
  for (const auto &[function, cell] : blame.skipped)
    if (cell)
      return fmt::format(
          "a bad path exists only if '{}' changes {} between two tests",
          program[function].name,
          program[cell].kind == Cell::Pointee ? "memory"
                                              : "'" + program[cell].name + "'");
  if (blame.hasCounter)
    return "a bad path depends on how often a loop turns";
  return "a bad path seems impossible, but that could not be proved of all "
         "paths like it";
}

Feasibility Refinement::escalate(const Blame &blame, bool needsSolver) {
  bool isNews = false;
  if (needsSolver)
    for (const ExprId test : blame.conditions) {
      isNews |= !current.solvedTests.contains(test);
      next.solvedTests.insert(test);
    }
  if (!isNews && blame.hasCounter && current.unrolling < maxUnrolling) {
    next.unrolling = current.unrolling * UnrollingFactor;
    isNews = true;
  }
  hasNews |= isNews;
  if (isNews)
    return {Feasibility::Spurious};
  blamedCounter |= blame.hasCounter;
  blamedMemory |= llvm::any_of(blame.cells, [&](const auto &use) {
    return analysis.program[use.first].inMemory;
  });
  return {Feasibility::Undecided, whyUndecided(analysis.program, blame)};
}

Feasibility Refinement::examine(const PathCondition &condition,
                                bool usesSolver) {
  std::vector<Blame> blames;
  for (const std::vector<size_t> &core :
       condition.contradictions(analysis.terms))
    blames.push_back(condition.blame(core));
  const bool needsSolver = blames.empty();
  if (needsSolver) {
    std::vector<size_t> core;
    const Solver::Answer answer =
        usesSolver ? analysis.solver.check(condition.terms(), &core)
                   : Solver::Answer::Possible;
    if (answer == Solver::Answer::Possible)
      return {};
    if (answer == Solver::Answer::Unknown)
      return {Feasibility::Undecided,
              "the solver could not tell whether a bad path is possible"};
    blames.push_back(condition.blame(core));
  }
  if (!analysis.options.variableConstraints)
    return {Feasibility::Undecided,
            "a bad path is impossible, but variable constraints are off"};

  // A flag that steers events is cheaper to track than a counter, and more
  // likely to drop other bad paths too. So is a test near the path's end.
  std::vector<std::tuple<bool, bool, ptrdiff_t>> order;
  for (const auto [index, blame] : llvm::enumerate(blames))
    order.emplace_back(blame.hasCounter, !blame.isDecisive,
                       -static_cast<ptrdiff_t>(index));
  llvm::sort(order);
  for (const auto &rank : order)
    if (learn(blames[-std::get<ptrdiff_t>(rank)]))
      return {Feasibility::Spurious};
  return escalate(blames[-std::get<ptrdiff_t>(order.front())], needsSolver);
}

bool Refinement::unroll(const PathCondition &condition) {
  if (!analysis.options.variableConstraints ||
      current.unrolling >= std::min(maxUnrolling, UnrollingFactor))
    return false;
  bool isBounded = false;
  for (const auto [index, test] : llvm::enumerate(condition.tests)) {
    if (!test.condition || !analysis.terms.constantValue(test.term))
      continue;
    if (const Blame blame = condition.blame({index}); blame.hasCounter) {
      learn(blame);
      isBounded = true;
    }
  }
  if (isBounded)
    next.unrolling = UnrollingFactor;
  hasNews |= isBounded;
  return isBounded;
}

bool Refinement::prune(const PathCondition &condition) {
  if (!analysis.options.variableConstraints)
    return false;
  for (const auto [index, test] : llvm::enumerate(condition.tests)) {
    if (!test.isDecisive || analysis.terms.constantValue(test.term) != 0)
      continue;
    const Blame blame = condition.blame({index});
    if (blame.hasCounter ||
        llvm::all_equal(llvm::make_second_range(blame.cells)))
      continue;
    if (learn(blame))
      return true;
    // That is tracked already, so the value was lost on the way there.
    break;
  }
  for (const std::vector<size_t> &core :
       condition.contradictions(analysis.terms))
    if (const Blame blame = condition.blame(core);
        !blame.hasCounter && blame.isDecisive && learn(blame))
      return true;
  return false;
}

bool Refinement::keepArguments(const PathCondition &condition,
                               llvm::ArrayRef<size_t> tests) {
  if (!analysis.options.variableConstraints)
    return false;
  next.keepsArguments = true;
  const bool isNews = learn(condition.blame(tests)) || !current.keepsArguments;
  hasNews |= isNews;
  return isNews;
}

bool Refinement::deepen(const Path &path, const PathCondition &condition) {
  if (!analysis.options.variableConstraints)
    return false;
  bool isNews = false;
  const auto suspect = [&](FunctionId function) {
    if (next.entered.contains(function) ||
        next.entered.size() < (analysis.program[function].inSystemHeader
                                   ? MaxLibrarySuspects
                                   : MaxSuspects))
      isNews |= isSmall(analysis, function) && enter(function);
  };
  std::vector<size_t> decisive;
  for (const auto [index, test] : llvm::enumerate(condition.tests))
    if (test.isDecisive)
      decisive.push_back(index);
  const Blame blame = condition.blame(decisive);
  for (const auto &[function, cell] : blame.skipped) {
    if (cell)
      isNews |=
          analysis.calls.writes(function).mayChange(analysis.program, cell) &&
          enter(function);
    else
      suspect(function);
  }
  for (const Step &step : path) {
    const FunctionId callee = step.choices.callee;
    if (step.kind != Step::Executes || !callee)
      continue;
    if (step.choices.endsAbruptly) {
      if (!analysis.program[callee].inSystemHeader)
        suspect(callee);
    } else if (!analysis.calls.mayReturn(callee)) {
      isNews |= enter(callee);
    } else if (analysis.calls.reach(callee).halts &&
               !analysis.program[callee].inSystemHeader) {
      suspect(callee);
    }
  }
  return isNews;
}

} // namespace pathverify
