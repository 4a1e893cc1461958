#include "constraints/ValueSet.h"

#include "support/SharedList.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

Wide numberOf(int64_t bits, ScalarType type) {
  return type.isSigned ? Wide{bits} : Wide{static_cast<uint64_t>(bits)};
}

ValueSet::ValueSet(Wide low, Wide high) {
  if (low <= high)
    intervals.push_back({low, high});
}

ValueSet ValueSet::allOf(ScalarType type) {
  const Wide count = Wide{1} << type.bits;
  return type.isSigned ? ValueSet(-count / 2, count / 2 - 1)
                       : ValueSet(0, count - 1);
}

std::optional<Wide> ValueSet::single() const {
  if (!empty() && min() == max())
    return min();
  return std::nullopt;
}

bool ValueSet::contains(Wide value) const {
  return llvm::any_of(intervals, [&](const Interval &interval) {
    return interval.low <= value && value <= interval.high;
  });
}

ValueSet ValueSet::operator&(const ValueSet &other) const {
  ValueSet both;
  for (const Interval &a : intervals)
    for (const Interval &b : other.intervals)
      if (a.low <= b.high && b.low <= a.high)
        both.intervals.push_back(
            {std::max(a.low, b.low), std::min(a.high, b.high)});
  return both;
}

ValueSet ValueSet::operator|(const ValueSet &other) const {
  auto all = intervals;
  llvm::append_range(all, other.intervals);
  llvm::sort(all, [](const auto &a, const auto &b) { return a.low < b.low; });
  ValueSet either;
  for (const Interval &next : all) {
    if (!either.empty() && next.low <= either.max() + 1)
      either.intervals.back().high = std::max(either.max(), next.high);
    else
      either.intervals.push_back(next);
  }
  return either;
}

ValueSet ValueSet::without(Wide value) const {
  if (!contains(value))
    return *this;
  return *this & (ValueSet(min(), value - 1) | ValueSet(value + 1, max()));
}

ValueSet ValueSet::moved(Wide distance) const {
  ValueSet moved = *this;
  for (Interval &interval : moved.intervals)
    interval = {interval.low + distance, interval.high + distance};
  return moved;
}

ValueSet ValueSet::shifted(Wide amount, ScalarType type) const {
  return type.isSigned ? moved(amount) & allOf(type)
                       : moved(amount).wrapped(type);
}

ValueSet ValueSet::wrapped(ScalarType type) const {
  const Wide count = Wide{1} << type.bits;
  const ValueSet all = allOf(type);
  return (moved(-count) & all) | (*this & all) | (moved(count) & all);
}

llvm::hash_code ValueSet::hash() const {
  uint64_t code = 0;
  for (const Interval &interval : intervals)
    code = mixHash(mixHash(code + 1, static_cast<uint64_t>(interval.low)),
                   static_cast<uint64_t>(interval.high));
  return code;
}

} // namespace pathverify
