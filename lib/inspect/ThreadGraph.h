// The trace-flow graph of a root and its threads, and their runs.
#pragma once

#include "inspect/PathListing.h"
#include "threads/ExplicitTfg.h"
#include "transfer/Analysis.h"
#include "unfold/Unfold.h"

namespace pathverify {

class ThreadGraph {
public:
  /// None if no thread but the root's own has events. Of several objects, the
  /// first with events in another thread is shown.
  static llvm::Expected<std::optional<ThreadGraph>> of(Analysis &analysis,
                                                       const Root &root);

  const FlowGraph &flow() const { return shown; }
  /// The runs that end, with up to `insertions + 1` times as many events as
  /// there are nodes with one.
  llvm::Expected<PathListing> listRuns(unsigned insertions) const;

private:
  ThreadGraph(Analysis &analysis, threads::Unfolding unfolding,
              threads::Question question, const threads::ExplicitTfg &graph);
  FlowGraph::Node describe(const threads::ExplicitTfg::Node &node);
  PathVerdict judge(const NodePath &run) const;

  Analysis *analysis;
  threads::Unfolding unfolding;
  threads::Question question;
  FlowGraph shown;
  llvm::DenseMap<threads::TaskId, unsigned> groups;
  /// The edge of each node of `shown` that is an event.
  llvm::DenseMap<unsigned, threads::EdgeId> events;
};

} // namespace pathverify
