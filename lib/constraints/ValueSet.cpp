#include "constraints/ValueSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace pathverify {

void ValueSet::append(const Interval &interval) {
  if (count == few.size())
    many.edit().assign(few.begin(), few.end());
  if (count < few.size())
    few[count] = interval;
  else
    many.edit().push_back(interval);
  ++count;
}

bool ValueSet::isWithin(const ValueSet &other) const {
  return llvm::all_of(parts(), [&](const Interval &inner) {
    return llvm::any_of(other.parts(), [&](const Interval &outer) {
      return outer.low <= inner.low && inner.high <= outer.high;
    });
  });
}

ValueSet ValueSet::operator&(const ValueSet &other) const {
  ValueSet both;
  for (const Interval &a : parts())
    for (const Interval &b : other.parts())
      if (a.low <= b.high && b.low <= a.high)
        both.append({std::max(a.low, b.low), std::min(a.high, b.high)});
  return both;
}

ValueSet ValueSet::operator|(const ValueSet &other) const {
  if (other.isWithin(*this))
    return *this;
  llvm::SmallVector<Interval, 4> all;
  std::ranges::merge(parts(), other.parts(), std::back_inserter(all), {},
                     &Interval::low, &Interval::low);
  ValueSet either;
  Interval last = all.front();
  for (const Interval &next : all) {
    if (next.low <= last.high + 1)
      last.high = std::max(last.high, next.high);
    else
      either.append(std::exchange(last, next));
  }
  either.append(last);
  return either;
}

ValueSet ValueSet::without(Wide value) const {
  ValueSet rest;
  for (const auto &[low, high] : parts()) {
    if (low < value)
      rest.append({low, std::min(high, value - 1)});
    if (value < high)
      rest.append({std::max(low, value + 1), high});
  }
  return rest;
}

ValueSet ValueSet::moved(Wide distance) const {
  ValueSet moved;
  for (const auto &[low, high] : parts())
    moved.append({low + distance, high + distance});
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
  for (const Interval &interval : parts())
    code = mixHash(mixHash(code + 1, static_cast<uint64_t>(interval.low)),
                   static_cast<uint64_t>(interval.high));
  return code;
}

} // namespace pathverify
