#include "threads/Interrupts.h"

namespace pathverify::threads {

namespace {

/// The number of the processor while a step is under way, and while ordinary
/// code has it. Handlers are numbered from 1.
constexpr int32_t Busy = -1, Ordinary = 0;

class Weaver {
public:
  Weaver(TaskSystem &system, llvm::ArrayRef<Handler> handlers)
      : system(system), graph(system.graph), handlers(handlers),
        processor(addVariable()) {}

  void weave(ResourceId isMasked, bool goesOn) {
    const std::vector<Edge> edges = std::exchange(graph.edges, {});
    for (Place &place : graph.places)
      place.edges.clear();
    std::vector<PlaceId> returns;
    for (size_t index = 0; index < handlers.size(); ++index)
      returns.push_back(addLoop(index, isMasked));
    for (Edge edge : edges) {
      const int32_t owner = numberOf(graph.taskOf(edge));
      const Action::Kind kind = edge.action.kind;
      if (kind == Action::End && owner != Ordinary) {
        edge.action = {};
        edge.to = returns[owner - 1];
      }
      if (kind == Action::End && graph.taskOf(edge) == Graph::Root && !goesOn)
        edge.from = step(edge.from, change(processor, owner, Busy));
      if (kind == Action::Skip || kind == Action::End || kind == Action::Lost)
        graph.add(edge);
      else
        addAsOneStep(edge, owner);
    }
  }

private:
  ResourceId addVariable() {
    system.resources.push_back({Resource::Variable});
    return ResourceId(system.resources.size() - 1);
  }

  static Action change(ResourceId variable, std::optional<int32_t> expected,
                       int32_t value) {
    return {.kind = Action::Change,
            .resource = variable,
            .expected = expected,
            .value = value};
  }

  int32_t numberOf(TaskId task) const {
    const auto *found = llvm::find_if(
        handlers, [&](const Handler &each) { return each.task == task; });
    return found == handlers.end()
               ? Ordinary
               : static_cast<int32_t>(found - handlers.begin()) + 1;
  }

  PlaceId step(PlaceId from, const Action &action) {
    const PlaceId to = graph.addPlace(graph[from].task);
    graph.add({from, to, action});
    return to;
  }

  void addAsOneStep(Edge edge, int32_t owner) {
    const PlaceId to = edge.to;
    edge.from = step(edge.from, change(processor, owner, Busy));
    edge.to = graph.addPlace(graph[to].task);
    graph.add(edge);
    graph.add({edge.to, to, change(processor, std::nullopt, owner)});
  }

  /// Returns the place to which a run of the handler has to lead.
  PlaceId addLoop(size_t index, ResourceId isMasked) {
    const Handler &handler = handlers[index];
    const int32_t own = numberOf(handler.task);
    const PlaceId idle = graph.addPlace(handler.task);
    const PlaceId done = graph.addPlace(handler.task);
    Task &task = graph.tasks[handler.task.index];
    const PlaceId first = std::exchange(task.start, idle);
    task.isInterrupt = true;
    graph.add({idle, task.end, {Action::End}});
    const ResourceId interrupted = addVariable();
    const PlaceId leaving = step(done, change(processor, own, Busy));
    for (int32_t other = Ordinary; other <= std::ssize(handlers); ++other) {
      if (other == own)
        continue;
      PlaceId at = step(idle, change(processor, other, Busy));
      at = step(at, change(handler.isEnabled, 1, 1));
      at = step(at, change(isMasked, 0, 0));
      at = step(at, change(interrupted, std::nullopt, other));
      graph.add({.from = at,
                 .to = first,
                 .action = change(processor, std::nullopt, own),
                 .strikes = true});
      graph.add({step(leaving, change(interrupted, other, Ordinary)), idle,
                 change(processor, std::nullopt, other)});
    }
    return done;
  }

  TaskSystem &system;
  Graph &graph;
  llvm::ArrayRef<Handler> handlers;
  ResourceId processor;
};

} // namespace

void weaveInterrupts(TaskSystem &system, llvm::ArrayRef<Handler> handlers,
                     ResourceId isMasked, bool goesOn) {
  Weaver(system, handlers).weave(isMasked, goesOn);
}

} // namespace pathverify::threads
