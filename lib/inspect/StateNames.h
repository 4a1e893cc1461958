// Sets of states as they are written on a node.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

class StateNames {
public:
  StateNames(const Protocol &property, Acceptor &acceptor);

  /// "{1,3} shut | error" for a finite automaton, whose picture has the same
  /// numbers; else the names alone. None stands for the error state.
  std::string describe(std::vector<Configuration> states) const;

private:
  size_t rankOf(Configuration state) const;

  Acceptor &acceptor;
  /// Empty unless the automaton is finite.
  std::vector<Configuration> numbered;
};

} // namespace pathverify
