// What all the functions share for one property.
#pragma once

#include "automata/PushdownAutomaton.h"
#include "graph/CallGraph.h"
#include "graph/TraceFlowGraph.h"
#include "graph/Users.h"
#include "rules/Options.h"
#include "transfer/Habits.h"
#include "transfer/Summary.h"

namespace pathverify {

struct Analysis;
struct Run;
class Searches;

/// One of the bodies of a property.
struct Automaton {
  explicit Automaton(Acceptor &acceptor);

  Acceptor *acceptor;
  /// Null if an effect's states are whole configurations.
  PushdownAutomaton *pushdown;
  /// The states that a caller may leave an object in; the start first.
  std::vector<uint32_t> entries;
};

struct SummaryKey {
  FunctionId function;
  /// None for a function whose summary is the same for every property.
  ProtocolId property;
  Precision precision = Precision::Coarse;
  Context context;
};

class Summaries {
public:
  virtual ~Summaries() = default;

  /// Null if the caller is to stop, and be analysed again later.
  virtual const Summary *find(Run &caller, const SummaryKey &key) = 0;
  /// For use outside all summaries.
  virtual const Summary &summaryOf(Analysis &analysis,
                                   const SummaryKey &key) = 0;
};

struct Analysis {
  Analysis(Program &program, const RuleSet &rules, const Options &options,
           ProtocolId property, TraceFlowGraph &graph, Summaries &summaries);

  /// Whether a call of the function can matter to this property more than to
  /// any other.
  bool isEventful(FunctionId function);
  /// Whether a call has events, or leads to some.
  bool isEventful(const Call &call);
  /// The nodes of the function from which such a call, or one that hands on a
  /// function, can be reached.
  const llvm::BitVector &eventsAhead(FunctionId function);
  const Automaton &automaton(uint8_t variant);

  Program &program;
  const RuleSet &rules;
  const Options &options;
  ProtocolId propertyId;
  const Protocol &property;
  /// Its objects are handles that calls return. Any other, such as a variable,
  /// is known to begin in the start state.
  bool hasHandles;
  /// Its summaries say which locks are taken inside which.
  bool followsLocking;
  /// The state in which an object is left can be wrong.
  bool judgesEnds;
  /// Some property's events depend on which literal is passed.
  bool followsTexts;
  /// The event with the pattern `[[dereferences]]`, if there is one.
  EventId dereference;
  CallGraph calls;
  Users users{program, calls, true};
  /// For what nearly every file asks, which must not pay for its headers.
  Users ownUsers{program, calls, false};
  Habits habits{*this};
  TraceFlowGraph &graph;
  Summaries &summaries;
  /// If set, it may know the outcome of a search already.
  Searches *searches = nullptr;

private:
  std::vector<Automaton> automata;
  llvm::DenseMap<FunctionId, llvm::BitVector> aheadOfEvents;
};

} // namespace pathverify
