#include "inspect/FlowGraph.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

Digraph FlowGraph::digraph() const {
  Digraph graph(nodes.size());
  for (const Edge &edge : edges)
    graph.addEdge(edge.from, edge.to);
  return graph;
}

std::string letterFor(size_t index) {
  constexpr size_t Letters = 26;
  const std::string letter(1, static_cast<char>('A' + (index % Letters)));
  return index < Letters ? letter
                         : letter + std::to_string((index / Letters) + 1);
}

std::string describeWhere(const FlowGraph::Node &node) {
  if (node.position.line == 0)
    return {};
  return fmt::format(
      "{}:{}{}{}", llvm::sys::path::filename(node.position.file).str(),
      node.position.line, node.callee.empty() ? "" : ", in ", node.callee);
}

static Picture::Lines textOf(const FlowGraph::Node &node) {
  const std::string name = node.name.empty() ? "" : node.name + ": ";
  Picture::Lines text;
  if (!node.events.empty())
    text.push_back(fmt::format("{}{}", name, fmt::join(node.events, " ")));
  if (!node.code.empty())
    text.push_back((text.empty() ? name : "") + node.code);
  if (std::string where = describeWhere(node); !where.empty())
    text.push_back(std::move(where));
  llvm::append_range(text, node.states);
  return text;
}

Picture draw(const FlowGraph &graph) {
  Picture picture{.groups = graph.tasks};
  for (const auto [index, node] : llvm::enumerate(graph.nodes))
    picture.nodes.push_back(
        {textOf(node),
         index <= FlowGraph::End ? Picture::Shape::End : Picture::Shape::Step,
         node.isBad ? Picture::Mark::Failing : Picture::Mark::None, node.task});
  for (const FlowGraph::Edge &edge : graph.edges)
    picture.edges.push_back(
        {.from = edge.from,
         .to = edge.to,
         .text = Picture::Lines(edge.label.empty() ? 0 : 1, edge.label),
         .isBetweenTasks = edge.isBetweenTasks});
  return picture;
}

} // namespace pathverify
