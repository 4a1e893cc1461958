// What is shown of one task: some vertices of its expanded graph, the stops,
// lettered in the order of the source.
#pragma once

#include "engine/ExpandedCfg.h"
#include "inspect/FlowGraph.h"

namespace pathverify {

class TaskGraph {
public:
  enum class Detail : uint8_t { Statements, Events };

  TaskGraph(Analysis &analysis, const ExpandedCfg &cfg, Detail detail);

  const ExpandedCfg &cfg() const { return expanded; }
  const FlowGraph &flow() const { return shown; }
  /// The stops of a node of `flow`: one, or an event and the test after it.
  llvm::ArrayRef<Vertex> stopsOf(unsigned node) const { return stops[node]; }
  /// For each vertex, the first stop that control reaches, which may be itself.
  llvm::ArrayRef<Vertex> nextStops() const { return next; }
  /// Gives each node the letter that its stop has in `refined`, or none.
  void takeLettersFrom(const TaskGraph &refined);

private:
  bool isWanted(Vertex vertex, Detail detail);
  std::vector<Vertex> stopsInSourceOrder();
  std::optional<Vertex> testAfter(Vertex stop, llvm::ArrayRef<Vertex> order);
  void addNode(Vertex stop);
  void addEdges(unsigned node);

  Analysis &analysis;
  const ExpandedCfg &expanded;
  std::vector<Vertex> next;
  FlowGraph shown;
  std::vector<llvm::SmallVector<Vertex, 2>> stops{{ExpandedCfg::Start},
                                                  {ExpandedCfg::End}};
  llvm::DenseMap<Vertex, unsigned> nodes{{ExpandedCfg::Start, FlowGraph::Start},
                                         {ExpandedCfg::End, FlowGraph::End}};
};

} // namespace pathverify
