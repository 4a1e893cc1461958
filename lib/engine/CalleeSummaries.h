// What is known of callees that have been judged by themselves, so that their
// callers need not search them again.
#pragma once

#include "model/Program.h"

namespace pathverify {

/// Where an object lies or is kept, as far as that looks the same from every
/// function: in which global, if in any, and at which offset.
using ObjectKind = uint64_t;

/// What judging a function by itself shows of its effect on its callers.
struct Footprint {
  /// Of the objects from outside that it has events on. Sorted.
  std::vector<ObjectKind> kinds;
  /// It is proved to need each of those in its usual state and to leave it so,
  /// gets none as an argument, and leaves no object of its own behind.
  bool isSelfContained = false;
  /// The number of tuples that were visited.
  size_t cost = 0;
};

class CalleeSummaries {
public:
  virtual ~CalleeSummaries() = default;

  /// Whether the callee's events are its own business, unless it is given the
  /// followed object or `mayMeet` that.
  virtual bool passesOver(FunctionId caller, FunctionId callee) = 0;
  virtual bool mayMeet(FunctionId callee, ObjectKind kind) = 0;
  /// Threads are unfolded without summaries, and so with all that they reach.
  virtual bool isTooLargeToUnfold(FunctionId root) = 0;
};

} // namespace pathverify
