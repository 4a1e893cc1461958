#include "engine/Trail.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// A path through summaries can be exponentially longer than their search.
constexpr size_t MaxPathSteps = 30'000;

namespace {

/// Writes a path from its end to its beginning.
class Backtracker {
public:
  Backtracker(const Trail &trail, Analysis &analysis)
      : trail(trail), analysis(analysis) {}

  std::optional<Path> from(Move move) {
    move.graph = nullptr;
    const Context *context = trail[move.from].context;
    Step::Kind kind = Step::Executes;
    // The calls whose ends have been passed, and not yet their beginnings.
    std::vector<const Move *> openCalls;
    const size_t limit =
        MaxPathSteps + analysis.program.body(context->function).nodes.size();
    for (const Move *at = &move; steps.size() <= limit;) {
      if (kind == Step::Executes)
        addDetour(*at, context->function);
      if (at->from) {
        const Visit &visit = trail[at->from];
        const bool resumes = at->calleeEnding && kind == Step::Executes;
        addVisit(visit, *at, resumes ? Step::Resumes : kind);
        if (resumes)
          openCalls.push_back(at);
        at = resumes ? &trail.endings[at->calleeEnding.index].exit
                     : &visit.arrival;
        context = resumes ? trail[at->from].context : visit.context;
        kind = Step::Executes;
        continue;
      }
      if (openCalls.empty() && !context->parent) {
        std::reverse(steps.begin(), steps.end());
        return std::move(steps);
      }
      at = openCalls.empty() ? &context->entry : openCalls.back();
      if (!openCalls.empty())
        openCalls.pop_back();
      kind = Step::Enters;
    }
    return std::nullopt;
  }

private:
  const Node &nodeAt(FunctionId function, NodeId node) {
    return analysis.program.body(function)[node];
  }

  void addDetour(const Move &move, FunctionId function) {
    if (!move.graph)
      return;
    const Configuration configuration =
        steps.empty() ? Configuration() : steps.back().configuration;
    const std::vector<NodeId> removed = move.graph->detour(move.via);
    for (const NodeId node : llvm::reverse(removed)) {
      Step step{function, node};
      step.configuration = configuration;
      if (const auto *call = nodeAt(function, node).as<Call>())
        step.choices.callee = call->callee;
      steps.push_back(std::move(step));
    }
    if (move.from &&
        nodeAt(function, trail[move.from].node).successors.size() > 1)
      steps.back().isDecisive = true;
  }

  void addVisit(const Visit &visit, const Move &move, Step::Kind kind) {
    Step step{visit.context->function, visit.node, kind, move.choices};
    step.choices.widens = visit.isWidened && kind != Step::Resumes;
    for (const Object &object : visit.tuple->objects)
      if (object.protocol == analysis.propertyId)
        step.configuration = object.current;
    steps.push_back(std::move(step));
  }

  const Trail &trail;
  Analysis &analysis;
  Path steps;
};

} // namespace

std::optional<Path> Trail::pathTo(const Move &last, Analysis &analysis) const {
  return last.from ? Backtracker(*this, analysis).from(last) : std::nullopt;
}

} // namespace pathverify
