// Regular expressions over events, compiled by Thompson's construction, the
// subset construction and minimisation.
#pragma once

#include "automata/StateDiagram.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/Error.h"

namespace pathverify {

struct Regex {
  enum Kind : uint8_t { OneOf, Sequence, Choice, Repeat };
  static constexpr unsigned Unbounded = UINT32_MAX;

  Kind kind = Sequence;
  /// For `OneOf`, a bit for each event.
  llvm::SmallBitVector events;
  std::vector<Regex> operands;
  /// For `Repeat`.
  unsigned least = 0, most = Unbounded;
};

enum class Quantifier : uint8_t { All, None };

/// The minimal automaton of the runs that match (`All`) or do not (`None`).
/// Fails if it takes more than `FiniteAutomaton::MaxStates` states.
llvm::Expected<StateDiagram> compile(const Regex &regex, Quantifier quantifier,
                                     llvm::ArrayRef<std::string> eventNames);

} // namespace pathverify
