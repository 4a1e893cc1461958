// One propagation: one property, one root, one object, one set of constraints.
#pragma once

#include "constraints/Path.h"
#include "engine/Analysis.h"
#include "engine/Tuple.h"
#include "llvm/ADT/MapVector.h"

namespace pathverify {

using VisitId = Id<struct VisitTag>;
using EndingId = Id<struct EndingTag>;

/// The step from a visit to the next, from which paths are put together again.
struct Move {
  /// None at a function's entry.
  VisitId from;
  /// The successor taken in the unrefined graph, and the refined graph that
  /// knows the way on from there.
  NodeId via;
  const RefinedCfg *graph = nullptr;
  Choices choices;
  /// For a call that was entered, how the callee ended.
  EndingId calleeEnding;
};

/// Something that a path ran into, and that the judge has to look at.
struct Finding {
  enum Kind : uint8_t {
    /// The automaton refuses an event.
    BadEvent,
    /// The last reference to an unfinished object goes.
    Lost,
    /// The object's life, or the run, ends in a state that does not accept.
    Unfinished,
    /// How an object was left; with no object, that the path never met it.
    /// Wrong only if another path disagrees.
    Outcome,
    /// The analysis can say nothing past here; `text` says why.
    Limit,
  };
  Kind kind = Limit;
  Object object;
  EventId event;
  /// For a bad event, the sink that it leads to, if the automaton names one.
  Configuration sink;
  /// The event cannot happen in the state that was guessed for the object.
  bool refutesGuess = false;
  /// For a bad event, the rule's own words.
  std::string text;
  Doubt doubt = Doubt::None;
  /// What is known of the root's arguments.
  Facts arguments;
  FunctionId function;
  NodeId node;
  Move move;

  bool isError() const { return kind <= Unfinished; }
};

/// An object that events were seen on, and that needs a run of its own.
struct Sighting {
  llvm::SmallBitVector events;
  Object::Kind kind = Object::Outside;
  Acceptor *acceptor = nullptr;
  /// As the user wrote it.
  Span name;
  llvm::SmallDenseSet<FunctionId, 2> scenes;
};

/// How a run deals with the loops and recursions that have events.
struct Strategy {
  enum Kind : uint8_t {
    /// Goes round until no new tuple arises, if that happens soon.
    Fixpoint,
    /// Refuses to go round.
    FinitePaths,
    /// Goes round `insertions` times on each path, and no further.
    Testing,
    /// Summarises stacks, and shows a recursion `visibleDepth` symbols.
    Summaries,
  };
  Kind kind = Fixpoint;
  unsigned insertions = 0;
  unsigned visibleDepth = 0;
};

struct Run {
  Run(Analysis &analysis, const Root &root, TermId subject)
      : analysis(analysis), root(root), subject(subject) {}

  /// Keeps a few of each kind at each node.
  void report(Finding finding);

  Analysis &analysis;
  const Root &root;
  /// The identity to follow, without ordinals. None stands for any one object
  /// that an event creates, or for the automaton of a property without objects.
  TermId subject;
  /// How the subject was first seen, if there is one.
  Sighting subjectSighting;
  Strategy strategy;

  std::vector<Finding> findings;
  llvm::MapVector<TermId, Sighting> sightings;
  /// For a balance: the stacks to try beside the empty one. Judging adds to
  /// them.
  std::vector<Configuration> deeperStates;
  /// Whether events on the subject were seen in a function or its callees.
  llvm::DenseMap<FunctionId, bool> concerns;
  /// The global arrays that some path writes under an unknown index.
  llvm::DenseSet<TermId> tablesWritten;
  /// The states that the subject was tried in.
  std::vector<Configuration> entryStates;

  /// The alphabet lacked something, so nothing found here counts.
  bool isOutdated = false;
  bool ranOutOfBudget = false;
  bool metEvent = false;
  /// An object that the root made may outlive it.
  bool leavesObject = false;
  /// The most powerful automaton that met an event.
  Acceptor::Power power = Acceptor::Power::Finite;
  /// Some path went round a loop or a recursion that has events.
  bool wentRound = false;
  /// Some path was given up, because there seemed to be no end of its kind.
  bool gaveUpPath = false;
  bool needsDeeperView = false;
  size_t completePaths = 0;
  /// Some path ends, or goes on for ever.
  bool hasCompletePath = false;
  bool usedUserConstraint = false;
  bool assumedDistinct = false;
  bool assumedStablePath = false;
  bool assumedSuccess = false;

private:
  llvm::DenseMap<std::pair<FunctionId, NodeId>, std::vector<size_t>> byNode;
};

} // namespace pathverify
