// State propagation: a worklist fixpoint that gives each node of the trace-flow
// graph the tuples that paths to it can have. A callee is searched once for
// each tuple that it is entered with, and its endings serve every such call,
// which makes recursion part of the same fixpoint.
#pragma once

#include "engine/Events.h"
#include "engine/Frames.h"
#include "engine/Targets.h"
#include "engine/Trail.h"
#include "engine/TuplePool.h"
#include "engine/Turns.h"
#include <map>
#include <set>

namespace pathverify {

class StatePropagation {
public:
  explicit StatePropagation(Run &run) : run(run), analysis(run.analysis) {}

  /// Leaves its findings in the run. False if it stopped at `budget` visits; it
  /// can then go on with a larger one.
  bool propagate(size_t budget);
  /// A few of the paths that were extended last.
  std::vector<Path> latestPaths() const;
  size_t callCount() const { return summaries.size(); }
  size_t visitCount() const { return trail.visits.size(); }

  std::optional<Path> pathTo(const Finding &finding) const {
    return trail.pathTo(finding.move, analysis);
  }
  /// The property's states once a node of the root has run.
  std::set<Configuration> statesAfter(NodeId node) const;

private:
  struct Caller {
    VisitId visit;
    Choices choices;
    Frame frame;
  };
  struct Summary : Context {
    std::vector<Caller> callers;
    std::vector<EndingId> endings;
  };
  using SummaryKey = std::tuple<FunctionId, const Tuple *, std::vector<TermId>,
                                uint32_t, bool, bool>;

  void begin();
  void visit(VisitId id);
  /// False if no path leads on from the node.
  bool execute(State &state, const Node &node);
  void flow(State &&state, NodeId via);
  void flowOn(State &&state);

  void call(State &&state, const Call &call);
  void passOver(Calling &&calling, const Call &call, FunctionId callee);
  void endAbruptly(const State &state, const Call &call, FunctionId callee);
  void unwind(State &&state, const Call &call);
  void enter(Calling &&calling, const Call &call, const Target &target);
  void leave(State &&state, bool isAbrupt);
  void resume(const Summary &callee, const Caller &caller, EndingId ending);

  Run &run;
  Analysis &analysis;
  Trail trail;
  Turns turns{run};
  TuplePool tuples;
  llvm::DenseSet<std::tuple<const Context *, NodeId, const Tuple *>> seen;
  llvm::DenseMap<std::pair<FunctionId, NodeId>, unsigned> crowds;
  size_t nextVisit = 0;
  /// The visit at which a run that has to be repeated stops.
  size_t lastOutdatedVisit = SIZE_MAX;
  Context rootContext;
  std::map<SummaryKey, Summary> summaries;
  llvm::DenseMap<const Context *, Summary *> summaryOf;
  /// Returns that are due, kept here so that none runs inside another.
  std::deque<std::tuple<const Summary *, size_t, EndingId>> returns;
};

} // namespace pathverify
