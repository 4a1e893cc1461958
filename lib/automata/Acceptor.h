// The one interface through which the engines see a property's automaton.
#pragma once

#include "support/Id.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace pathverify {

/// The position of an event in its protocol's list of events.
using EventId = Id<struct EventTag>;

/// All that an acceptor remembers of the events so far: a state, a state and a
/// stack, or the whole word. Equal ids mean equal futures.
using Configuration = Id<struct ConfigurationTag>;

struct Transition {
  enum Kind : uint8_t {
    Moves,
    /// No continuation can be accepted any more.
    Violates,
    /// The event cannot happen here, as a trylock cannot take a held mutex.
    Impossible,
    /// The next configuration is past a limit of the acceptor.
    ExceedsLimit,
  };
  Kind kind = Moves;
  /// For `Violates`, the sink that was entered, if the automaton names one.
  Configuration next;
  /// The rule's own words for a violation, or the limit; may be empty.
  llvm::StringRef message;
};

enum class Acceptance : uint8_t { Accepts, Rejects, Undecided };

class PushdownAutomaton;

/// A deterministic reader of events. Configurations are made on demand, so
/// one acceptor serves one thread.
class Acceptor {
public:
  enum class Power : uint8_t { Finite, Pushdown, General };

  virtual ~Acceptor() = default;

  virtual Power power() const = 0;
  /// Only the built-in kind can be proved by stack summaries.
  virtual PushdownAutomaton *asPushdown() { return nullptr; }
  virtual Configuration start() = 0;
  virtual Transition step(Configuration from, EventId event) = 0;
  virtual Acceptance acceptance(Configuration at) = 0;

  /// What an unknown caller may have left behind: the start first, then the
  /// others by their distance from it, and none that is already violated.
  /// Complete for a finite automaton, a few shallow ones otherwise.
  virtual std::vector<Configuration> entryCandidates() = 0;

  /// A few words that can follow an object's name: "held", "after 'open'".
  virtual std::string describe(Configuration at) = 0;

  /// The rule's own words for ending in `at`; may be empty.
  virtual llvm::StringRef unfinishedMessage(Configuration /*at*/) { return {}; }
};

} // namespace pathverify
