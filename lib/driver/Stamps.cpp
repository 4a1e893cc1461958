#include "driver/Stamps.h"

namespace pathverify {

Digest StampTable::put(uint32_t index, Digest stamp) {
  // The map keeps the largest keys for itself.
  stamp >>= 1U;
  while (stamp == 0 || !indices.try_emplace(stamp, index).second)
    stamp = digestOf(stamp) >> 1U;
  if (index >= stamps.size())
    stamps.resize(index + 1);
  return stamps[index] = stamp;
}

void StampTable::describe(Archive &archive, uint32_t &index) const {
  bool exists = !archive.isReading() && index != CellId::None;
  archive.number(exists);
  if (!exists)
    return;
  Digest stamp = archive.isReading() ? 0 : (*this)[index];
  archive.digest(stamp);
  if (stamp == 0)
    return archive.fail();
  if (!archive.isReading())
    return;
  if (const auto found = indices.find(stamp); found != indices.end())
    index = found->second;
  else
    archive.fail();
}

static Digest digestOfBits(const llvm::SmallBitVector &bits) {
  Digest all = 0;
  for (const unsigned bit : bits.set_bits())
    all = digestOf(all, bit);
  return all;
}

static Digest digestOfReach(const Reach &reach) {
  const auto &[events, otherBindings, takesObjects, makesObjects, startsThread,
               cancelsThread, throws, throwsUnseen, jumps, halts,
               callsKnownUnseen, skipsBody, unseen] = reach;
  // Which functions are unseen matters only to the words of a result.
  return digestOf(digestOfBits(events), otherBindings, takesObjects,
                  makesObjects, startsThread, cancelsThread, throws,
                  throwsUnseen, jumps, halts, unseen.empty());
}

Digest GraphDigester::of(FunctionId function) {
  const Reach &reach = calls.reach(function);
  const llvm::SmallBitVector &ledTo = calls.eventsLedTo(function);
  cycles.try_emplace(&reach, names.nameOf(function));
  cycles.try_emplace(&ledTo, names.nameOf(function));
  return digestOf(digestOfReach(reach), digestOfBits(ledTo),
                  calls.areTangled(function, function),
                  calls.cycleOf(function).empty() ? 0 : cycles.lookup(&reach),
                  ledTo.any() ? cycles.lookup(&ledTo) : 0);
}

} // namespace pathverify
