#include "inspect/ThreadGraph.h"

#include "inspect/StateNames.h"
#include "unfold/Slice.h"
#include "verdict/Interleavings.h"
#include "llvm/ADT/Sequence.h"
#include <fmt/format.h>

namespace pathverify {

using threads::Action;
using threads::Edge;

/// More would not fit a picture.
constexpr unsigned CountedTurns = 9;

static llvm::Error tooLarge() {
  return llvm::createStringError(
      "the interleavings are too many to show; a larger 'budget' may help");
}

llvm::Expected<std::optional<ThreadGraph>> ThreadGraph::of(Analysis &analysis,
                                                           const Root &root) {
  if (analysis.property.perThread ||
      !analysis.calls.reach(root.function).startsThread)
    return std::nullopt;
  threads::Slice slice(analysis, root.function, /*mayLeaveOut=*/true);
  threads::UnfoldingLimits limits{CountedTurns, analysis.options.budget};
  threads::Unfolding unfolding = unfold(slice, root, limits);
  const threads::Graph &graph = unfolding.system.graph;
  const auto shared = llvm::find_if(graph.edges, [&](const Edge &edge) {
    return edge.action.kind == Action::Event &&
           graph.taskOf(edge) != threads::Graph::Root;
  });
  if (shared == graph.edges.end())
    return std::nullopt;
  threads::Question question =
      questionAbout(analysis, root, unfolding, shared->action.object);
  const std::optional<threads::ExplicitTfg> composed =
      explicitTfgOf(unfolding.system, question, analysis.options.budget);
  if (!composed)
    return tooLarge();
  return ThreadGraph(analysis, std::move(unfolding), std::move(question),
                     *composed);
}

ThreadGraph::ThreadGraph(Analysis &analysis, threads::Unfolding unfolded,
                         threads::Question asked,
                         const threads::ExplicitTfg &graph)
    : analysis(&analysis), unfolding(std::move(unfolded)),
      question(std::move(asked)) {
  const threads::Graph &tasks = unfolding.system.graph;
  // Lettered task by task.
  auto order = llvm::to_vector(
      llvm::seq<size_t>(threads::ExplicitTfg::End + 1, graph.nodes.size()));
  const auto rankOf = [&](size_t node) {
    const threads::EdgeId edge = graph.nodes[node].edges.front();
    return std::pair(tasks.taskOf(tasks[edge]), edge);
  };
  llvm::sort(order, [&](size_t a, size_t b) { return rankOf(a) < rankOf(b); });
  std::vector<unsigned> numbers{FlowGraph::Start, FlowGraph::End};
  numbers.resize(graph.nodes.size());
  for (const auto [index, node] : llvm::enumerate(order)) {
    numbers[node] = shown.nodes.size();
    shown.nodes.push_back(describe(graph.nodes[node]));
    shown.nodes.back().name = letterFor(index);
  }
  const StateNames names(analysis.property, *question.acceptor);
  for (const auto [number, node] : llvm::zip(numbers, graph.nodes))
    if (!node.states.empty())
      shown.nodes[number].states = {
          names.describe({node.states.begin(), node.states.end()})};
  for (const auto &[from, to] : graph.flow)
    shown.edges.push_back({numbers[from], numbers[to]});
  for (const auto &[from, to] : graph.mayImmediatelyPrecede)
    shown.edges.push_back({numbers[from], numbers[to], {}, true});
}

FlowGraph::Node ThreadGraph::describe(const threads::ExplicitTfg::Node &node) {
  const threads::Graph &graph = unfolding.system.graph;
  const Edge &edge = graph[node.edges.front()];
  ProgramSource &source = analysis->program.source();
  FlowGraph::Node described{.code = source.text(edge.site.span),
                            .position = source.position(edge.site.span)};
  if (edge.action.kind == Action::Event) {
    described.events = {
        analysis->property.events[edge.action.event.index].name};
    events[shown.nodes.size()] = node.edges.front();
  }
  if (node.edges.size() > 1)
    return described;
  const threads::TaskId task = graph.taskOf(edge);
  const auto [group, isNew] = groups.try_emplace(task, shown.tasks.size());
  if (isNew)
    shown.tasks.push_back(
        task == threads::Graph::Root
            ? graph[task].name
            : fmt::format("task {} {}", task.index, graph[task].name));
  described.task = group->second;
  return described;
}

PathVerdict ThreadGraph::judge(const NodePath &run) const {
  std::vector<uint32_t> states{question.start.index};
  threads::Monitor monitor(question, states);
  Acceptor &acceptor = *question.acceptor;
  for (const unsigned node : run) {
    if (node <= FlowGraph::End)
      continue;
    const auto outcome =
        monitor.follow(unfolding.system.graph[events.lookup(node)].action);
    if (outcome == threads::Monitor::Dropped)
      return {PathVerdict::Dropped, "the property's own rules"};
    if (outcome == threads::Monitor::Fails)
      return {PathVerdict::Rejected,
              fmt::format("'{}' is not allowed at {}",
                          shown.nodes[node].events.front(),
                          shown.nodes[node].name)};
  }
  if (monitor.finish() == threads::Monitor::Fails)
    return {PathVerdict::Rejected,
            "it ends " + acceptor.describe(monitor.fault.configuration)};
  return {};
}

llvm::Expected<PathListing> ThreadGraph::listRuns(unsigned insertions) const {
  // With its node's number for each event, a word is a path.
  threads::TaskSystem numbered = unfolding.system;
  for (const auto &[node, edge] : events)
    numbered.graph.edges[edge.index].action.event = EventId(node);
  const auto runs = runsOf(numbered, question.object,
                           size_t{events.size()} * (1 + insertions),
                           analysis->options.budget);
  if (!runs)
    return tooLarge();
  PathListing listing{.graph = shown,
                      .hasMorePaths = runs->size() > PathListing::MaxPaths};
  for (const std::vector<EventId> &run :
       llvm::ArrayRef(*runs).take_front(PathListing::MaxPaths)) {
    NodePath path{FlowGraph::Start};
    for (const EventId node : run)
      path.push_back(node.index);
    path.push_back(FlowGraph::End);
    listing.paths.push_back({.path = path, .verdict = judge(path)});
  }
  return listing;
}

} // namespace pathverify
