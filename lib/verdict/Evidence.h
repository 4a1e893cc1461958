// The findings on one object, from a proof or from a search, and what they mean
// for a root whose callers are not known. The engine knows nothing of intent.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

struct Evidence {
  Analysis &analysis;
  Terms &terms;
  Root root;
  /// It is judged by itself, although its callers are known.
  bool isCallee;
  const Automaton &automaton;
  std::vector<const Finding *> findings;
  /// Whether the paths can all run, on the same arguments.
  llvm::function_ref<bool(llvm::ArrayRef<const Finding *>)> arePossible;
  llvm::function_ref<bool(const Finding &)> isDoubtful;
  /// How many events the path has.
  llvm::function_ref<size_t(const Finding &)> eventsOf;
};

/// A finding, for an object that began in one configuration.
struct Instanced {
  const Finding *finding = nullptr;
  /// An outcome may be an error.
  Finding::Kind kind = Finding::Gap;
  Configuration entry, state;
};

/// What is wrong, if its paths are real.
struct Charge {
  enum Kind : uint8_t {
    Error,
    /// `main` leaves the object otherwise than `other` does.
    Accident,
    /// It cannot be decided, for `reason`.
    Open,
  };
  Kind kind = Error;
  Instanced main, other;
  /// The errors under the other states on entry.
  std::vector<const Finding *> grounds;
  /// With `{}` for the object's name.
  std::string reason;
};

struct Opinion {
  std::vector<Charge> charges;
  /// The state that suits all paths; none if that depends on the arguments.
  Configuration entry;
  /// Some other state does not.
  bool isNeeded = false;
  /// How the paths leave it from there.
  std::vector<Instanced> outcomes;
};

} // namespace pathverify
