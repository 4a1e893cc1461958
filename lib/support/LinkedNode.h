// A node that knows its own successors, as LLVM's graph algorithms want it.
#pragma once

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SmallVector.h"

namespace pathverify {

struct LinkedNode {
  llvm::SmallVector<const LinkedNode *, 2> successors;
};

} // namespace pathverify

// NOLINTBEGIN(readability-identifier-naming): LLVM looks for these names.
template <> struct llvm::GraphTraits<const pathverify::LinkedNode *> {
  using NodeRef = const pathverify::LinkedNode *;
  using ChildIteratorType = const NodeRef *;

  static NodeRef getEntryNode(NodeRef node) { return node; }
  static auto child_begin(NodeRef node) { return node->successors.begin(); }
  static auto child_end(NodeRef node) { return node->successors.end(); }
};
// NOLINTEND(readability-identifier-naming)
