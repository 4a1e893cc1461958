#pragma once

#include "support/Position.h"
#include <string>

namespace pathverify {

/// Whether one of the user's own patterns fitted anything in the program. One
/// that never does is usually misspelt, and its property then proves nothing.
struct PatternUse {
  std::string property;
  std::string event;
  /// The name in the pattern; empty for an event that annotations should bind.
  std::string name;
  Position position;
  bool matched = false;
};

} // namespace pathverify
