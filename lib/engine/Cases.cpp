#include "engine/Cases.h"

#include "constraints/Replay.h"
#include "engine/Explain.h"
#include "engine/Loops.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr size_t StepsPerVisit = 16;
constexpr size_t VisitsPerTest = 4;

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
  work += examined.path.size() / StepsPerVisit;
  examined.condition = replay(examined.path, run.root, cases.size(),
                              analysis.program, analysis.calls, analysis.terms);
  examined.feasibility =
      refinement.examine(examined.condition, /*usesSolver=*/false);
  return examined;
}

/// Whether the path takes no turn of a loop that has events and counts up to a
/// field or a global. Such a bound is mostly known to be at least 1.
static bool skipsCountedLoop(Analysis &analysis, const Path &path) {
  Program &program = analysis.program;
  llvm::DenseMap<std::pair<FunctionId, NodeId>, unsigned> arrivals;
  for (const Step &step : path)
    ++arrivals[{step.function, step.node}];
  for (const auto [index, step] : llvm::enumerate(path)) {
    RefinedCfg &graph = analysis.graph.graphOf(step.function);
    if (!step.configuration || !graph.isLoopHead(step.node) ||
        arrivals[{step.function, step.node}] != 1)
      continue;
    const Body &body = program.body(step.function);
    const auto exit =
        llvm::find_if(llvm::drop_begin(path, index), [&](const Step &later) {
          return later.function != step.function ||
                 body[later.node].as<Assume>();
        });
    if (exit == path.end() || exit->function != step.function ||
        graph.loopMembers(step.node).test(exit->node.index))
      continue;
    const LoopShape loop =
        shapeOfLoop(analysis, body, graph.loopMembers(step.node));
    if (loop.hasEvents && llvm::any_of(loop.bounds, [&](CellId cell) {
          return program[cell].kind != Cell::Local;
        }))
      return true;
  }
  return false;
}

bool Cases::confirm(const Finding &finding, bool mindsDoubt) {
  const Case &examined = examine(finding);
  const bool isDoubtful =
      finding.kind == Finding::Limit ||
      (mindsDoubt &&
       (finding.doubt != Doubt::None || examined.condition.restsOnGuess() ||
        examined.condition.relatesOpaqueValues(run.analysis.terms)));
  Feasibility &feasibility = cases[&finding].feasibility;
  if (examined.isPossible() && finding.doubt == Doubt::Blurred &&
      refinement.unroll(examined.condition))
    feasibility.kind = Feasibility::Spurious;
  if (examined.isPossible() && !isDoubtful) {
    feasibility = refinement.examine(examined.condition, /*usesSolver=*/true);
    work += VisitsPerTest * examined.condition.tests.size();
  }
  if (examined.isPossible() && !isDoubtful && finding.kind == Finding::Lost &&
      skipsCountedLoop(run.analysis, examined.path))
    feasibility = {Feasibility::Undecided,
                   "an object is lost if a counted loop takes no turn"};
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
