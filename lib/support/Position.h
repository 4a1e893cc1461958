#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace pathverify {

/// A place in a source or rule file. Lines and columns count from 1.
struct Position {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The front's own name for the place (a raw `clang::SourceLocation`), or 0.
  uint32_t handle = 0;

  auto operator<=>(const Position &) const = default;
};

} // namespace pathverify
