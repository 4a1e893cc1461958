// What is asked of a system of tasks about one object.
#pragma once

#include "threads/TaskSystem.h"

namespace pathverify::threads {

/// A constraint of the user's: the runs that it rejects cannot happen.
struct Environment {
  ProtocolId protocol;
  Acceptor *acceptor = nullptr;
  /// It may be in any of these at first.
  std::vector<Configuration> starts;
};

struct Question {
  ObjectId object;
  Acceptor *acceptor = nullptr;
  Configuration start;
  /// Whether the state has to accept once all tasks have ended, and when `main`
  /// returns.
  bool judgesEnd = true;
  std::vector<Environment> environments;

  /// Whether the edge is in the alphabet, or takes part in synchronisation.
  bool concerns(const Edge &edge) const;
};

/// How a run goes wrong.
struct Fault {
  enum Kind : uint8_t {
    BadEvent,
    Unfinished,
    /// It reaches what is not modelled.
    Lost,
    /// It takes the property's automaton past a limit.
    TooDeep,
  };
  Kind kind = BadEvent;
  /// Of the property, before the last step.
  Configuration configuration;
  /// The rule's own words, or the limit.
  llvm::StringRef message;
};

/// The property's and the environments' automata as they follow one run.
class Monitor {
public:
  enum Outcome : uint8_t { GoesOn, Dropped, Fails };

  /// `states` has the property's configuration, then each environment's.
  Monitor(const Question &question, llvm::MutableArrayRef<uint32_t> states)
      : question(question), states(states) {}

  Outcome follow(const Action &action);
  /// At the end of all tasks, or of the process.
  Outcome finish() { return question.judgesEnd ? requireAcceptance() : GoesOn; }

  /// Set by the outcome `Fails`.
  Fault fault;

private:
  Configuration current() const { return Configuration(states.front()); }
  Outcome fail(Fault::Kind kind, llvm::StringRef message = {});
  Outcome requireAcceptance();
  Outcome followEnvironment(const Action &action);

  const Question &question;
  llvm::MutableArrayRef<uint32_t> states;
};

} // namespace pathverify::threads
