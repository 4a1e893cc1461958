// Roots that can get no warning, told without analysing them.
#pragma once

#include "verdict/Brackets.h"

namespace pathverify {

/// Whether all its events leave an object in the start state if they find it
/// there. There is then nothing to prove.
bool staysAtStart(Analysis &analysis, FunctionId root);

class Harmless {
public:
  explicit Harmless(Analysis &analysis);

  /// Whether one state suits all that it does. Its proof would only say which
  /// objects it needs in that state.
  bool contains(const Root &root);

private:
  /// As bits, by their places in `states`.
  using States = uint64_t;

  /// Those in which any object may be when it is called, and is afterwards.
  States restingStates(FunctionId function, unsigned depth = 0);
  /// Whether it, or a callee, may lose a handle that it only uses.
  bool leadsToDrop(FunctionId root);
  bool pairsUp(FunctionId function);
  States restingStatesOfEvents(const Reach &reach) const;
  States restingStatesOfSummary(FunctionId function) const;

  Analysis &analysis;
  Acceptor &acceptor;
  /// The start first.
  std::vector<Configuration> states;
  /// For each of the property's bodies; empty if its objects are handles.
  std::deque<Brackets> brackets;
  llvm::DenseMap<FunctionId, States> known;
  std::optional<llvm::DenseSet<FunctionId>> droppers;
};

} // namespace pathverify
