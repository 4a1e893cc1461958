// The findings on one object, from a proof or from a search, and what they mean
// for a root whose callers are not known. The engine knows nothing of intent.
#pragma once

#include "report/Result.h"
#include "transfer/Analysis.h"

namespace pathverify {

/// An event that a function is declared to have on an object.
struct Promise {
  EventId event;
  /// The results with which it happens.
  ValueSet results;
  /// The body has its events on another object, which this one is made of.
  bool isOnStandIn = false;
};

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
  llvm::ArrayRef<Promise> promises;
  /// Whether it is a value in memory that the function may set. May be null.
  llvm::function_ref<bool(TermId)> isOwnFlag;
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
    /// `main` leaves it so, and `reason` says why that is wrong.
    Unexplained,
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

/// A part of a contract that may be meant or may be the bug.
struct Claim {
  enum Kind : uint8_t {
    /// It leaves an object unfinished that was not.
    Keeps,
    /// It needs a lock held.
    Needs,
    /// It finishes an object on some paths, or as its arguments say.
    Varies,
    /// From here on, it is about a field or a global that holds a handle. This
    /// one is overwritten or freed.
    Drops,
    /// The handle is released, and stays there for the next call.
    Dangles,
    /// A new one is left there.
    Parks,
  };
  Kind kind = Keeps;
  /// The exit; for `Needs`, what goes wrong without the lock.
  Instanced main;
  /// An exit that leaves it otherwise, if one bears on it.
  Instanced other;
  /// A caller cannot tell the two apart.
  bool isConfusing = false;
  /// This is an early exit, and the function's last gives the object back.
  bool isEarly = false;
  /// The function changes nothing if its caller has done the same before.
  bool mayBeIdle = false;
};

/// Why a claim is taken for a defect.
struct Accusation {
  Claim::Kind kind = Claim::Keeps;
  /// For an exit with none to hold against it. With `{}` for the object's name,
  /// and perhaps `{state}`.
  std::string message;
  /// May be empty.
  TraceStep note;
  /// Only exits for which this holds are meant, if it is set.
  bool Claim::*restsOn = nullptr;
  /// No code in another file can name the object.
  bool isOutOfReach = false;
};

struct Opinion {
  std::vector<Charge> charges;
  std::vector<Claim> claims;
  /// Some exit finishes what was unfinished; and another leaves it untouched.
  bool releases = false, releasesAtWill = false;
  /// The state that suits all paths; none if that depends on the arguments.
  Configuration entry;
  /// Some other state does not.
  bool isNeeded = false;
  /// How the paths leave it from there.
  std::vector<Instanced> outcomes;
};

} // namespace pathverify
