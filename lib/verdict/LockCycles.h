// The order in which a program nests its locks, as a graph, and its cycles.
#pragma once

#include "transfer/Analysis.h"
#include "transfer/Locking.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

struct OrderEdge {
  /// Without identities, which mean nothing outside a summary.
  Nesting nesting;
  /// The analysis that has found it; null if an attribute declares it.
  Analysis *analysis = nullptr;
  Span declaration;
  /// The roots that have it, of those that no function in sight calls.
  llvm::SmallSetVector<FunctionId, 2> contexts;
  /// One of them is given both locks in the same way, and so may be given them
  /// the other way round.
  bool isSymmetric = false;
};

class LockCycles {
public:
  using Cycle = llvm::SmallVector<size_t, 4>;

  /// Returns its place among `edges`.
  size_t add(OrderEdge edge);

  /// The shortest that begins with that edge; empty if there is none. For one
  /// that is `sure`, each lock has to be known.
  Cycle cycleThrough(size_t edge, bool sure,
                     llvm::function_ref<bool(size_t)> isUsable) const;

  std::vector<OrderEdge> edges;

private:
  /// By the class of the lock that is held.
  llvm::MapVector<CellId, std::vector<size_t>> byHeld;
};

/// Whether both locks of a nesting are of one class.
bool staysInClass(const Nesting &nesting);

/// In quotes, by its declaration.
std::string describeLock(Program &program, const LockName &lock);

} // namespace pathverify
