// A contract needs evidence. This asks who could complete the protocol, and
// what the other users of the same variable or field do.
#pragma once

#include "verdict/Judge.h"

namespace pathverify {

/// What is known of the other functions.
class Bench {
public:
  virtual ~Bench() = default;

  /// By its coarse summary.
  virtual const Proof &proofOf(FunctionId function) = 0;
  /// As if its threads had no events, and before its claims are weighed.
  virtual const Ruling &ownRulingOn(FunctionId function) = 0;
  /// Looks for paths that show the claim.
  virtual Confirmation accuse(FunctionId function, const Use &use,
                              const Accusation &accusation) = 0;
  virtual bool isRoot(FunctionId function) const = 0;
  virtual Root::Kind kindOf(FunctionId function) const = 0;
};

struct Weight {
  /// Empty, with no `doubt`, if the claim is meant.
  std::vector<Violation> violations;
  std::string doubt;
};

class Intent {
public:
  Intent(Analysis &analysis, Bench &bench)
      : analysis(analysis), program(analysis.program), bench(bench) {}

  /// `use` is one of the function's own ruling, and has a claim.
  const Weight &weigh(FunctionId function, const Use &use, Claim::Kind kind);
  /// Whether a function is there to finish work under a lock that `keeper`
  /// keeps.
  bool hasSecondHalf(FunctionId keeper, Declared kept);

private:
  /// One function's claim.
  struct Case {
    FunctionId function;
    const Use *use;
    Claim::Kind kind;

    auto key() const { return std::pair(use, unsigned{kind}); }
  };
  /// What the callers do.
  enum class Sequel : uint8_t { None, Unclear, Completes };

  const Proof &bestProofOf(FunctionId function);
  /// The claims of `function` that may be about the same object as `one`.
  llvm::SmallVector<Case, 1> sameClaims(FunctionId function, const Case &one);
  llvm::SmallVector<Case, 1> claimsOfCallees(const Case &one);

  bool isMeant(const Case &one);
  bool isWrapper(const Case &one);
  bool isDeclared(const Case &one) const;
  bool isPaired(const Case &one);
  Sequel sequelOf(const Case &one);
  Sequel sequelIn(FunctionId caller, const Case &one);

  /// Whether a function may do the other half of the protocol.
  bool hasPartner(const Case &one,
                  llvm::function_ref<bool(FunctionId, const Use &)> suits = {});
  /// Whether no code in another file can name the object.
  bool isPrivate(const Use &use) const;
  /// Whether it passes the object to a call that may take it.
  bool takesItself(const Case &one);
  /// Whether it keeps several locks of one declaration, which no one slip
  /// explains.
  bool keepsSeveral(const Case &one);
  /// Whether a caller can name the object, or call a partner.
  bool canBeCompleted(const Case &one);
  /// Whether a caller releases such a lock, and takes it in no other way.
  bool isReleasedByCaller(const Case &one);
  /// Whether a function that only unseen code calls does nothing but release
  /// such a lock, which it looks up.
  bool hasUnnamedReleaser(Declared declared);
  /// One that gives the object back, if most of its users do.
  FunctionId outnumberingPeer(const Case &one);
  std::optional<Accusation> accusationOf(const Case &one);

  Weight weighAnew(const Case &one);
  Weight prosecute(const Case &one, const Accusation &accusation);
  std::string withPlaceOf(const Case &one, std::string reason);

  Analysis &analysis;
  Program &program;
  Bench &bench;
  using Key = std::pair<const Use *, unsigned>;
  std::map<Key, Weight> weights;
  llvm::DenseMap<Key, Sequel> sequels;
  llvm::DenseMap<Key, bool> wrappers;
};

} // namespace pathverify
