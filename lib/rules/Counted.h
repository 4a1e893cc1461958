// The body `counted`: an automaton whose stack has a symbol for each reference
// that a function holds.
#pragma once

#include "rules/ParseBody.h"
#include "rules/RuleSet.h"

namespace pathverify {

namespace counted {

enum State : uint8_t {
  /// The references on the stack are all that keeps the object alive.
  Owned,
  /// Something else has one too.
  Lent,
  Dead,
};

enum Symbol : uint8_t {
  /// The lowest reference, and each of the others.
  Last,
  More,
  /// Below the references to an object that is only borrowed.
  Floor,
};

/// From after the keyword. The patterns that make an object, and those of
/// `takes`, get events of their own, which come after the declared ones.
std::shared_ptr<Acceptor> parse(TokenReader &in, const BodyScope &scope,
                                Protocol &protocol);

/// Moves those patterns to these events, once no more can be added.
void sortPatterns(Protocol &protocol);

} // namespace counted

} // namespace pathverify
