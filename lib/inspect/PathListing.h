// The paths of a graph, each with its verdict, and their text.
#pragma once

#include "inspect/FlowGraph.h"
#include "inspect/PathVerdict.h"
#include "paths/PathSets.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

struct PathListing {
  static constexpr size_t MaxPaths = 1000;
  static constexpr unsigned MaxInsertions = 64;
  static constexpr size_t MaxLoops = 200;
  /// Larger sets would bury the paths.
  static constexpr size_t MaxPathsInSets = 200;

  struct Entry {
    NodePath path;
    unsigned insertions = 0;
    /// It stops inside a loop that has no way out.
    bool goesOn = false;
    PathVerdict verdict;
  };

  FlowGraph graph;
  /// The sets L; empty if they are too large.
  PathSets sets;
  /// Each cycle once, as a small loop of its first node.
  std::vector<NodePath> loops;
  bool hasMoreLoops = false;
  /// The sets X, as seen from those nodes; empty if they are too large.
  std::vector<std::pair<unsigned, PathSets>> loopSets;
  std::vector<Entry> paths;
  bool hasMorePaths = false;
  /// The verdict on the whole root.
  Picture::Lines conclusion;
  /// It may be so on a path with more loops than are listed.
  bool isViolated = false;

  size_t count(PathVerdict::Kind kind) const;
};

/// The paths of one task with up to `insertions` loops, not yet judged.
PathListing listPathsOfTask(FlowGraph graph, unsigned insertions);

void print(const PathListing &listing, llvm::raw_ostream &out);

} // namespace pathverify
