// Loop insertion replaces one occurrence of a node in a path by one of its
// small loops. Every path arises in this way from one without repeated nodes.
#pragma once

#include "paths/Digraph.h"

namespace pathverify {

/// `loop` must be a small loop of `path[position]`.
NodePath insertLoop(llvm::ArrayRef<unsigned> path, size_t position,
                    llvm::ArrayRef<unsigned> loop);

struct Insertion {
  size_t position;
  NodePath loop;
};

struct Derivation {
  /// Has no repeated node.
  NodePath base;
  /// To be made in this order.
  std::vector<Insertion> insertions;
};

/// How a path arises, found by taking out each loop as soon as it closes. No
/// derivation has fewer insertions, unless a loop has several entries.
Derivation derive(llvm::ArrayRef<unsigned> path);

} // namespace pathverify
