// Chooses constraints from spurious paths. A path that cannot run names the
// variables and tests that show so, and those join the next propagation.
#pragma once

#include "constraints/PathCondition.h"
#include "engine/Analysis.h"

namespace pathverify {

struct Feasibility {
  enum Kind : uint8_t {
    Possible,
    /// It cannot run, and new constraints should drop it.
    Spurious,
    /// Neither shown to run nor likely to be dropped; `reason` says why.
    Undecided,
  };
  Kind kind = Possible;
  std::string reason;
};

class Refinement {
public:
  Refinement(Analysis &analysis, FunctionId root, VariableConstraints first,
             unsigned maxUnrolling)
      : analysis(analysis), root(root), maxUnrolling(maxUnrolling),
        current(first), next(std::move(first)) {}

  const VariableConstraints &constraints() const { return current; }
  /// Puts in force what was learnt. False if that is nothing.
  bool advance();
  /// Sets out to find the violations that an undecided path may hide. False if
  /// that cannot help.
  bool turnOptimistic();

  /// Whether a counter kept some path from being decided.
  bool blamesCounter() const { return blamedCounter; }

  /// Only a path that may be shown to the user is worth the solver's time.
  Feasibility examine(const PathCondition &condition, bool usesSolver);
  /// Tells more turns apart of the path's loops with constant bounds. False if
  /// it has none, or that has been tried.
  bool unroll(const PathCondition &condition);
  /// Tracks the constants that a caller passes and a callee's branch on the
  /// path contradicts, to shrink a search. False if there is none.
  bool prune(const PathCondition &condition);
  /// Tracks what `tests` rest on to the end of the root. False if it did so.
  bool keepArguments(const PathCondition &condition,
                     llvm::ArrayRef<size_t> tests);
  /// Enters the callees that a possible path passes over, yet depends on. False
  /// if there is none.
  bool deepen(const Path &path, const PathCondition &condition);

private:
  bool learn(const Blame &blame);
  bool enter(FunctionId function);
  Feasibility escalate(const Blame &blame, bool needsSolver);

  Analysis &analysis;
  FunctionId root;
  unsigned maxUnrolling;
  VariableConstraints current, next;
  bool hasNews = false;
  bool blamedMemory = false;
  bool blamedCounter = false;
};

} // namespace pathverify
