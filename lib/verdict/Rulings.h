// The rulings on one property's roots, and on the callees of undecided ones.
#pragma once

#include "verdict/Intent.h"

namespace pathverify {

/// From outlines alone. Any other root needs no ruling.
bool mayReachEvents(Analysis &analysis, FunctionId root);
/// The same, with the handlers that may interrupt it.
bool mayReachEvents(Analysis &analysis, const Root &root);

/// With the names of the property and the root.
Result named(Analysis &analysis, const Root &root, Result result);

class Rulings final : private Bench {
public:
  explicit Rulings(Analysis &analysis);

  /// None if the root reaches no event.
  std::optional<Result> judge(const Root &root);
  /// Adds what no summary of the root shows: a function that breaks what is
  /// declared of it, one that may lose what an unseen opener gives it, and one
  /// that ends a structure whose fields own references.
  void addFaultsBeside(FunctionId root, std::optional<Result> &result);
  /// The functions that surely do the half of a protocol which `function`
  /// leaves to others.
  std::vector<FunctionId> otherHalvesOf(FunctionId function);

private:
  /// A ruling, and whether it has asked about other functions than its callees.
  struct Remembered {
    Ruling ruling;
    bool hasAsked = false;
  };
  struct Fault {
    Weight weight;
    llvm::DenseSet<FunctionId> reachedFrom;
  };

  const Proof &proofOf(FunctionId function) override;
  const Ruling &ownRulingOn(FunctionId function) override;
  Confirmation accuse(FunctionId function, const Use &use,
                      const Accusation &accusation) override;
  bool isRoot(FunctionId function) const override {
    return roots.contains(function);
  }
  Root::Kind kindOf(FunctionId function) const override {
    const auto found = roots.find(function);
    return found == roots.end() ? Root::Callable : found->second;
  }

  Sources doubtedCalleesOf(FunctionId function);
  const Ruling &recall(const Remembered &known);
  /// With its threads, and with its claims weighed.
  const Ruling &rulingOn(FunctionId function);
  /// The callee's own violations that the path of a warning passes.
  std::vector<Violation> faultsOnPath(FunctionId callee, const Result &result,
                                      const Position &warning);
  void blameCallees(Ruling &ruling);
  void excuseHalves(FunctionId function, Ruling &ruling);
  Treatment treatmentOf(FunctionId root, FunctionId callee);
  void addViolationsOfCallees(const Ruling &ruling, Result &result);
  void addFault(FunctionId function, Weight weight);
  void findLossesOfLearned();

  Analysis &analysis;
  Intent intent;
  llvm::DenseMap<FunctionId, Root::Kind> roots;
  std::map<FunctionId, Proof> proofs;
  /// Those of the proofs that have asked about other functions.
  llvm::DenseSet<FunctionId> askingProofs;
  std::map<FunctionId, Remembered> ownRulings, rulings;
  std::vector<Fault> faults;
  size_t checkedPromises = 0;
  bool hasLearned = false;
};

} // namespace pathverify
