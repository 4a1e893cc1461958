// Graphs and paths written with the letters A, B, C... for the nodes.
#pragma once

#include "paths/Digraph.h"
#include "llvm/ADT/StringExtras.h"
#include <string>

namespace pathverify {

inline NodePath pathOf(llvm::StringRef letters) {
  NodePath path;
  for (const char letter : letters)
    path.push_back(letter - 'A');
  return path;
}

inline std::string spell(llvm::ArrayRef<unsigned> path) {
  std::string letters;
  for (const unsigned node : path)
    letters += static_cast<char>('A' + node);
  return letters;
}

inline std::vector<std::string> spellAll(llvm::ArrayRef<NodePath> paths) {
  std::vector<std::string> words;
  for (const NodePath &path : paths)
    words.push_back(spell(path));
  return words;
}

/// From edges such as "AB BC".
inline Digraph graphOf(llvm::StringRef edges) {
  Digraph graph;
  for (const llvm::StringRef edge : llvm::split(edges, ' ')) {
    const NodePath ends = pathOf(edge);
    while (graph.size() <= std::max(ends[0], ends[1]))
      graph.addNode();
    graph.addEdge(ends[0], ends[1]);
  }
  return graph;
}

} // namespace pathverify
