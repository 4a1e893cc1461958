#pragma once

#include <cstdint>
#include <string>

namespace pathverify {

struct PathVerdict {
  enum Kind : uint8_t { Accepted, Rejected, Dropped, Undecided };
  Kind kind = Accepted;
  /// In turn: the contract, the warning, the constraint, the reason.
  std::string detail;
};

} // namespace pathverify
