#include "inspect/PathListing.h"

#include "paths/SmallLoops.h"
#include "paths/TestPaths.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr size_t SearchSteps = 1'000'000;

size_t PathListing::count(PathVerdict::Kind kind) const {
  return llvm::count_if(
      paths, [&](const Entry &entry) { return entry.verdict.kind == kind; });
}

/// The order in which the method builds them: by their last nodes, the later
/// one first.
static bool comesFirst(const NodePath &a, const NodePath &b) {
  return std::lexicographical_compare(b.rbegin(), b.rend(), a.rbegin(),
                                      a.rend());
}

static PathSets worthShowing(std::optional<PathSets> sets) {
  size_t total = 0;
  if (sets)
    for (std::vector<NodePath> &set : *sets) {
      llvm::sort(set, comesFirst);
      total += set.size();
    }
  return sets && total <= PathListing::MaxPathsInSets ? std::move(*sets)
                                                      : PathSets();
}

static void addLoops(const Digraph &graph, PathListing &listing) {
  SearchBudget budget(SearchSteps);
  listing.hasMoreLoops =
      forEachSmallLoop(graph, budget, [&](llvm::ArrayRef<unsigned> loop) {
        if (listing.loops.size() == PathListing::MaxLoops)
          return false;
        listing.loops.push_back(loop.vec());
        return true;
      }) != SearchEnd::Complete;
  llvm::sort(listing.loops);
  for (const NodePath &loop : listing.loops) {
    if (listing.sets.empty() || (!listing.loopSets.empty() &&
                                 listing.loopSets.back().first == loop.front()))
      continue;
    listing.loopSets.emplace_back(
        loop.front(), worthShowing(loopSets(graph, loop.front(), budget)));
  }
}

/// Lets a path stop where a loop without a way out turns back.
static Digraph withWaysOut(Digraph graph) {
  const std::vector<unsigned> distances = graph.distancesTo(FlowGraph::End);
  for (unsigned node = FlowGraph::End + 1; node < graph.size(); ++node)
    if (distances[node] == Digraph::Unreachable &&
        llvm::any_of(graph.successors(node),
                     [&](unsigned next) { return next <= node; }))
      graph.addEdge(node, FlowGraph::End);
  return graph;
}

PathListing listPathsOfTask(FlowGraph flow, unsigned insertions) {
  const Digraph graph = flow.digraph();
  SearchBudget budget(SearchSteps);
  PathListing listing{std::move(flow),
                      worthShowing(pathSets(graph, FlowGraph::Start, budget))};
  addLoops(graph, listing);
  const TestSummary summary = forEachTestPath(
      withWaysOut(graph), {FlowGraph::Start, FlowGraph::End},
      {.paths = PathListing::MaxPaths, .insertions = insertions},
      [&](llvm::ArrayRef<unsigned> path, unsigned inserted) {
        listing.paths.push_back(
            {path.vec(), inserted,
             !graph.hasEdge(path[path.size() - 2], FlowGraph::End)});
        return true;
      });
  listing.hasMorePaths = summary.end != SearchEnd::Complete;
  llvm::sort(listing.paths, [](const auto &a, const auto &b) {
    return a.insertions != b.insertions ? a.insertions < b.insertions
                                        : comesFirst(a.path, b.path);
  });
  return listing;
}

} // namespace pathverify
