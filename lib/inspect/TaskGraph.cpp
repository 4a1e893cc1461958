#include "inspect/TaskGraph.h"

#include "engine/NextKept.h"
#include "inspect/Labels.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

TaskGraph::TaskGraph(Analysis &analysis, const ExpandedCfg &cfg, Detail detail)
    : analysis(analysis), expanded(cfg) {
  llvm::BitVector wanted(cfg.graph().size());
  for (Vertex vertex = 0; vertex < wanted.size(); ++vertex)
    wanted[vertex] = isWanted(vertex, detail);
  next = nextKept(cfg.graph(), wanted, ExpandedCfg::End);

  const std::vector<Vertex> order = stopsInSourceOrder();
  for (const Vertex stop : order) {
    if (nodes.contains(stop))
      continue;
    addNode(stop);
    if (const auto test = detail == Detail::Events && wanted[stop]
                              ? testAfter(stop, order)
                              : std::nullopt) {
      nodes[*test] = nodes.lookup(stop);
      stops.back().push_back(*test);
      std::string &code = shown.nodes.back().code;
      const std::string tested = codeOf(analysis.program, cfg, *test);
      code = llvm::StringRef(tested).contains(code) ? tested
                                                    : code + "; " + tested;
    }
  }
  for (unsigned node = 0; node < stops.size(); ++node)
    addEdges(node);
}

bool TaskGraph::isWanted(Vertex vertex, Detail detail) {
  if (vertex <= ExpandedCfg::End)
    return true;
  if (expanded.graph().predecessors(vertex).empty())
    return false;
  const Node &node = expanded.nodeOf(vertex);
  if (node.as<Call>())
    return detail == Detail::Statements ||
           expanded.graph().hasEdge(vertex, ExpandedCfg::End) ||
           !eventsAt(analysis, expanded, vertex).empty();
  if (detail == Detail::Events || node.span == Span())
    return false;
  if (const auto *assign = node.as<Assign>())
    return !analysis.program[assign->cell].isTemporary;
  if (node.as<Exit>())
    return analysis.program.source().text(node.span) != "}";
  return node.as<Overwrite>() || node.as<Throw>() || node.as<Unmodelled>();
}

std::vector<Vertex> TaskGraph::stopsInSourceOrder() {
  // The places of the calls that lead to a stop, then its own.
  using Place = std::vector<std::tuple<unsigned, Vertex>>;
  std::vector<std::pair<Place, Vertex>> placed;
  for (Vertex vertex = ExpandedCfg::End + 1; vertex < next.size(); ++vertex) {
    if (next[vertex] != vertex)
      continue;
    Place place;
    for (std::optional<Vertex> at = vertex; at; at = expanded.callerOf(*at))
      place.emplace(place.begin(),
                    positionOf(analysis.program, expanded, *at).line, *at);
    placed.emplace_back(std::move(place), vertex);
  }
  llvm::sort(placed);
  const auto order = llvm::make_second_range(placed);
  return {order.begin(), order.end()};
}

// As in a basic block, a test shares the node of the event just before it. The
// head of a loop keeps a node to itself.
std::optional<Vertex> TaskGraph::testAfter(Vertex stop,
                                           llvm::ArrayRef<Vertex> order) {
  const Digraph &graph = expanded.graph();
  const Vertex test = next[graph.successors(stop).front()];
  if (graph.successors(stop).size() > 1 || nodes.contains(test) ||
      !expanded.nodeOf(test).as<Skip>() ||
      expanded.callerOf(test) != expanded.callerOf(stop))
    return std::nullopt;
  const auto leadsTo = [&](Vertex from, Vertex to) {
    return llvm::any_of(graph.successors(from),
                        [&](Vertex after) { return next[after] == to; });
  };
  const bool isShared =
      leadsTo(ExpandedCfg::Start, test) ||
      llvm::any_of(order, [&](Vertex other) {
        return other != stop &&
               (leadsTo(other, test) ||
                (!nodes.contains(other) && leadsTo(other, stop)));
      });
  return isShared ? std::nullopt : std::optional(test);
}

void TaskGraph::addNode(Vertex stop) {
  Program &program = analysis.program;
  nodes[stop] = stops.size();
  shown.nodes.push_back({.name = letterFor(stops.size() - FlowGraph::End - 1),
                         .code = codeOf(program, expanded, stop),
                         .events = eventsAt(analysis, expanded, stop),
                         .position = positionOf(program, expanded, stop),
                         .callee = expanded.callerOf(stop)
                                       ? program[expanded.functionOf(stop)].name
                                       : ""});
  stops.push_back({stop});
}

void TaskGraph::addEdges(unsigned node) {
  const Vertex last = stops[node].back();
  const size_t first = shown.edges.size();
  for (const Vertex after : expanded.graph().successors(last)) {
    const unsigned to = nodes.lookup(next[after]);
    const auto same = llvm::find_if(
        llvm::drop_begin(shown.edges, first),
        [&](const FlowGraph::Edge &edge) { return edge.to == to; });
    if (same == shown.edges.end())
      shown.edges.push_back({node, to, labelOfEdge(expanded, last, after)});
    else
      same->label.clear();
  }
}

void TaskGraph::takeLettersFrom(const TaskGraph &refined) {
  for (auto [node, own] : llvm::zip(shown.nodes, stops)) {
    const auto same = refined.nodes.find(own.front());
    node.name = same == refined.nodes.end()
                    ? ""
                    : refined.shown.nodes[same->second].name;
  }
}

} // namespace pathverify
