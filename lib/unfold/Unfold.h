// From a program to a system of tasks. Each thread is run symbolically with its
// calls inlined, and what it does to objects and to other threads becomes the
// edges of its graph.
#pragma once

#include "graph/CallGraph.h"
#include "threads/TaskSystem.h"
#include "llvm/ADT/SmallBitVector.h"

namespace pathverify::threads {

/// An object of the property.
struct SharedObject {
  /// It may be in any state at first.
  bool isFromOutside = false;
  /// Code that is not followed may finish its protocol.
  bool isHandedOn = false;
  /// As in `Analysis::automaton`.
  uint8_t variant = 0;
  llvm::SmallBitVector events;
  /// Where it is first spelt out, or else the name of its variable.
  Span spelling;
  std::string variable;
};

struct Unfolding {
  TaskSystem system;
  /// By `ObjectId`.
  std::vector<SharedObject> subjects;
  /// The system is of no use.
  bool ranOutOfBudget = false;
  /// A loop with a known bound goes round more often than was followed.
  bool cutsCountedLoop = false;
  /// What the root does depends on its arguments.
  bool testsInputs = false;
  bool assumesSuccess = false;
};

struct UnfoldingLimits {
  /// The turns of a loop with a known bound that are followed one by one.
  unsigned countedTurns = 0;
  size_t stepsLeft = 0;
  /// In one call of its function.
  size_t statesPerNode = SIZE_MAX;

  void spend(size_t steps) { stepsLeft -= std::min(stepsLeft, steps); }
};

class Slice;

Unfolding unfold(Slice &slice, const Root &root, UnfoldingLimits &limits);

} // namespace pathverify::threads
