// Properties, constraints and extensions, from their names on.
#pragma once

#include "rules/RuleSet.h"
#include "rules/TokenReader.h"

namespace pathverify {

Protocol parseProtocol(TokenReader &in, bool isConstraint,
                       llvm::ArrayRef<Trait> traits);

/// What an `extend` adds. Its protocol may be declared later.
struct Extension {
  /// With no body, and only the events that get patterns.
  Protocol additions;
  std::vector<Position> eventPositions;
};

Extension parseExtension(TokenReader &in, llvm::ArrayRef<Trait> traits);

llvm::Error extend(Protocol &protocol, Extension extension);

} // namespace pathverify
