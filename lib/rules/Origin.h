#pragma once

#include "support/Position.h"

namespace pathverify {

/// Whether the rule written at `position` is part of a built-in pack.
inline bool isFromPack(const Position &position) {
  return position.file.starts_with("<pack ");
}

} // namespace pathverify
