// Sets of integers as sorted intervals: all that cheap reasoning knows of one
// value.
#pragma once

#include "model/Expr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace pathverify {

/// Holds every signed and unsigned 64-bit value, and their sums.
using Wide = __int128;

/// The number that the constant `bits` of `type` stands for.
Wide numberOf(int64_t bits, ScalarType type);

class ValueSet {
public:
  struct Interval {
    Wide low, high;
    bool operator==(const Interval &) const = default;
  };

  ValueSet() = default;
  /// Empty if `high < low`.
  ValueSet(Wide low, Wide high);
  static ValueSet only(Wide value) { return {value, value}; }
  static ValueSet allOf(ScalarType type);

  bool empty() const { return intervals.empty(); }
  Wide min() const { return intervals.front().low; }
  Wide max() const { return intervals.back().high; }
  llvm::ArrayRef<Interval> parts() const { return intervals; }
  std::optional<Wide> single() const;
  bool contains(Wide value) const;

  ValueSet operator&(const ValueSet &other) const;
  ValueSet operator|(const ValueSet &other) const;
  ValueSet without(Wide value) const;
  /// Each value plus `amount` in the arithmetic of `type`: an unsigned sum
  /// wraps, and a signed one that would overflow is left out.
  ValueSet shifted(Wide amount, ScalarType type) const;
  /// Each value in `type`. None may be more than one turn out of its range.
  ValueSet wrapped(ScalarType type) const;

  bool operator==(const ValueSet &) const = default;
  llvm::hash_code hash() const;

private:
  ValueSet moved(Wide distance) const;

  llvm::SmallVector<Interval, 2> intervals;
};

} // namespace pathverify
