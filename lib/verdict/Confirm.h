// From a suspicion to a warning: only a path that a search has run, and that
// the solver finds possible, is shown.
#pragma once

#include "engine/Search.h"
#include "report/Result.h"
#include "verdict/Proof.h"

namespace pathverify {

/// The callees that last moved the object of a violation, and then returned.
struct Cause {
  Position position;
  /// The innermost first.
  std::vector<FunctionId> functions;
  /// Set if the fault is only that an exit keeps this, which it has looked up.
  Declared kept;
  /// If the path ends in its first event, the callees that this lies in.
  std::vector<FunctionId> around;
};

struct Confirmation {
  std::vector<Violation> violations;
  std::vector<Cause> causes;
  /// Why a possible path is no more than a suspicion.
  std::string doubt;
  std::vector<TraceStep> doubtfulPath;
  /// The solver ruled out a path that ranges let through.
  bool neededSolver = false;
  /// Some paths were not followed.
  bool isIncomplete = false;
  bool ranOutOfBudget = false;
  /// A callee was not looked into, since its own ruling was dear.
  bool skipsCallee = false;
  size_t work = 0;
};

/// A thread's routine is taken to get only what its starters are seen to pass.
void assumeStarters(Search &search);

/// Adds what a search that has been run shows.
void judgeSearch(Search &search, bool isCallee, Confirmation &confirmation);

/// Searches for each object that the proof suspects.
Confirmation confirm(Analysis &analysis, const Root &root, bool isCallee,
                     const Proof &proof, Treatments treatmentOf);

class Searches {
public:
  virtual ~Searches() = default;

  /// Returns what the function of that name would, perhaps from an earlier run.
  virtual Confirmation confirm(Analysis &analysis, const Root &root,
                               bool isCallee, const Proof &proof,
                               Treatments treatmentOf) = 0;
};

/// Searches for paths that show a claim of `summary`.
Confirmation accuse(Analysis &analysis, const Root &root, bool isCallee,
                    const Summary &summary, const Use &use,
                    const Accusation &accusation, Treatments treatmentOf);

/// Searches for paths that lose what an unseen function is learned to open.
Confirmation confirmLossesOfLearned(Analysis &analysis, const Root &root,
                                    Treatments treatmentOf);

} // namespace pathverify
