// Sets of integers as sorted intervals: all that cheap reasoning knows of one
// value.
#pragma once

#include "model/Expr.h"
#include "support/SharedList.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <optional>

namespace pathverify {

/// Holds every signed and unsigned 64-bit value, and their sums.
using Wide = __int128;

/// The number that the constant `bits` of `type` stands for.
inline Wide numberOf(int64_t bits, ScalarType type) {
  return type.isSigned ? Wide{bits} : Wide{static_cast<uint64_t>(bits)};
}

class ValueSet {
public:
  struct Interval {
    Wide low, high;
    bool operator==(const Interval &) const = default;
  };

  ValueSet() = default;
  /// Empty if `high < low`.
  ValueSet(Wide low, Wide high)
      : few{{{low, high}}}, count(low <= high ? 1 : 0) {}
  static ValueSet only(Wide value) { return {value, value}; }
  static ValueSet allOf(ScalarType type) {
    const Wide half = Wide{1} << type.bits >> 1;
    return type.isSigned ? ValueSet(-half, half - 1)
                         : ValueSet(0, (Wide{1} << type.bits) - 1);
  }

  bool empty() const { return count == 0; }
  Wide min() const { return few.front().low; }
  Wide max() const { return parts().back().high; }
  llvm::ArrayRef<Interval> parts() const {
    return count > few.size() ? many.all() : llvm::ArrayRef(few.data(), count);
  }
  std::optional<Wide> single() const {
    return count == 1 && min() == max() ? std::optional(min()) : std::nullopt;
  }
  bool contains(Wide value) const {
    return llvm::any_of(parts(), [&](const Interval &interval) {
      return interval.low <= value && value <= interval.high;
    });
  }
  bool isWithin(const ValueSet &other) const;

  ValueSet operator&(const ValueSet &other) const;
  ValueSet operator|(const ValueSet &other) const;
  ValueSet without(Wide value) const;
  /// Each value plus `amount` in the arithmetic of `type`: an unsigned sum
  /// wraps, and a signed one that would overflow is left out.
  ValueSet shifted(Wide amount, ScalarType type) const;
  /// Each value in `type`. None may be more than one turn out of its range.
  ValueSet wrapped(ScalarType type) const;

  bool operator==(const ValueSet &other) const {
    return parts() == other.parts();
  }
  llvm::hash_code hash() const;

private:
  ValueSet moved(Wide distance) const;

  /// It must lie past the others.
  void append(const Interval &interval);

  /// The first intervals. Nearly all sets have no more, and are cheap to copy.
  std::array<Interval, 2> few{};
  uint32_t count = 0;
  /// All of them, if there are more.
  SharedList<Interval> many;
};

} // namespace pathverify
