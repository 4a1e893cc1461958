// What a root's summary proves, and which objects it leaves under suspicion.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

/// A root's object that a caller can name.
struct GivenObject {
  /// In the summary.
  size_t subject = 0;
  /// The state that all its events leave as it is, if there is one.
  Configuration restsIn;
};

/// What a function does with one object, as far as intent is concerned.
struct Use {
  /// In the summary; none if no caller can name it.
  std::optional<size_t> subject;
  Declared declared;
  /// The field or global that a handle is in.
  CellId holder;
  /// Of its claims.
  llvm::SmallVector<Claim::Kind, 2> kinds;
  /// As in `Opinion`.
  bool releases = false, releasesAtWill = false;
  /// All the exits that keep it hand it back.
  bool handsBack = false;
  /// As for some `Claim`.
  bool isConfusing = false, isEarly = false, mayBeIdle = false;
  /// Some exit gives it back; and one that comes after an exit that keeps it,
  /// or that looks the same.
  bool givesBack = false, givesBackLast = false;
  /// A new handle takes the place of what a global may have held.
  bool mayReplace = false;
  /// It is a parameter; it is reached from a static variable of the function.
  bool isParameter = false, isOutOfReach = false;
  /// The function begins or finishes it, and not only a callee that does both.
  bool isMovedHere = false;
  /// It is left moved in a way that the summary does not settle.
  bool isUnclear = false;
  /// It is left unfinished, and no caller can name it.
  bool isKeptUnnamed = false;
  std::string name, contract;
  /// Of the first claim.
  Position place;

  bool claims(Claim::Kind kind) const {
    return llvm::is_contained(kinds, kind);
  }
};

/// Objects that some path may break the property for.
struct Suspect {
  /// None for all those that no caller can name.
  std::optional<size_t> subject;
  /// Of its errors and gaps; of the errors alone that rest on no doubt.
  Sources sources, sourcesOfErrors;
  /// Nothing is wrong but a claim, which a finer pass may find to be void.
  bool isOnlyClaimed = false;
  /// Without `subject`: of the subjects that stand for many objects.
  std::vector<Declared> elements;
};

struct Proof {
  const Summary *summary = nullptr;
  std::vector<GivenObject> objects;
  std::vector<Use> uses;
  std::vector<Suspect> suspects;
  /// Why nothing is proved, even if no suspicion holds.
  std::string gap;
  /// Where the first suspicion lies.
  Position suspicion;
  /// A gap has to do with how often something repeats.
  bool isUnbounded = false;
  std::string contract;

  /// If its claims are meant.
  bool holds() const {
    return gap.empty() && llvm::all_of(suspects, [](const Suspect &one) {
             return one.isOnlyClaimed;
           });
  }
  bool isSettled() const { return suspects.empty() && gap.empty(); }
  bool hasClaims() const {
    return llvm::any_of(uses,
                        [](const Use &use) { return !use.kinds.empty(); });
  }
  Sources sources() const;
};

/// A callee is judged by itself, although its callers are known.
Proof readProof(Analysis &analysis, const Root &root, bool isCallee,
                const Summary &summary);

} // namespace pathverify
