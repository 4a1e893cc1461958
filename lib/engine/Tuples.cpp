#include "engine/Tuples.h"

#include "engine/Distance.h"
#include "engine/Renaming.h"
#include "engine/Trim.h"
#include "transfer/Lifetimes.h"

namespace pathverify {

/// The turns of a loop with constant bounds that are followed one by one,
/// for each of the first few tuples that enter it.
constexpr unsigned MaxCountedTurns = 12, MaxCountingTuples = 4;
/// The values of a state machine's variables are worth more room than others.
constexpr size_t MaxFlagTuples = 1024;
/// A tuple that still grows after this many joins loses what it has written to
/// outside memory, and then its facts.
constexpr unsigned MaxRoundsWithWrites = 3, MaxRoundsWithFacts = 8;
constexpr size_t MaxPeriod = 3;

static void shedWrites(Transfer &at) {
  at.ordinal = at.run->nextOrdinal;
  trim(at, 0);
  collect(at);
}

static void forgetFacts(Tuple &tuple) {
  tuple.facts = {};
  tuple.relations = {};
  for (Object &object : tuple.objects.edit())
    for (Case &each : object.cases.edit())
      each.guard = {};
}

void Tuples::add(Transfer &&at, const Policy &policy) {
  Run &run = *at.run;
  const bool isFine = run.precision != Precision::Coarse;
  const bool isCounting =
      policy.widens && std::exchange(at.tuple.isCounting, false) &&
      countedTurns++ < std::min(entering, MaxCountingTuples) * MaxCountedTurns;
  entering += policy.isEntry ? 1 : 0;
  Entry *nearest = nullptr;
  Distance least;
  const auto rankOf = [&](const Distance &distance) {
    return std::tuple(distance.movesObjects, distance.differsInEffect,
                      distance.differsInFlag, distance.cost);
  };
  // Of two that are as near, the later is the more general.
  for (Entry &entry : llvm::reverse(entries)) {
    if (entry.tuple == at.tuple)
      return;
    const Distance distance =
        distanceBetween(run, entry.tuple, at.tuple, policy.isFlag);
    hasSeenEffectsDiffer |= distance.differsInEffect;
    if (!distance.isInfinite && (!nearest || rankOf(distance) < rankOf(least)))
      std::tie(nearest, least) = std::pair(&entry, distance);
  }
  const size_t weight =
      at.tuple.memory.all().size() + (2 * at.tuple.objects.size());
  const size_t values =
      at.tuple.variables.all().size() + at.tuple.facts.all().size();
  run.steps += entries.size() * (weight + (values / 4) + 1) / 8;
  const bool holdsObjects = llvm::any_of(
      at.tuple.objects, [](const Object &one) { return !one.isNeutral(); });
  const bool staysApart =
      least.movesObjects ||
      (isFine &&
       (policy.widens ? least.differsInEffect || least.differsInFlag ||
                            (policy.isEntry && least.cost != 0 && holdsObjects)
                      : least.cost != 0));
  const bool hasRoom = entries.size() < policy.limit ||
                       (isFine && policy.widens && !least.movesObjects &&
                        least.differsInFlag && entries.size() < MaxFlagTuples);
  if (!nearest || isCounting || (staysApart && hasRoom)) {
    entries.push_back({std::move(at.tuple)});
    return;
  }

  run.notes.set(Notes::IsInexact,
                least.cost != 0 ||
                    (!isFine && at.tuple.facts != nearest->tuple.facts &&
                     at.tuple.objects != nearest->tuple.objects));
  run.hasJoinedFacts |= !isFine && at.tuple.facts != nearest->tuple.facts;
  run.steps += 1 + (isFine ? 4 * weight : weight / 2);
  const bool shedsWrites =
      policy.widens && nearest->rounds > MaxRoundsWithWrites;
  if (shedsWrites)
    shedWrites(at);
  const Tuple arrived = run.isPressed() ? at.tuple : Tuple();
  if (run.isPressed())
    shedDifferences(at, nearest->tuple);
  Tuple added = std::exchange(at.tuple, nearest->tuple);
  if (run.isPressed())
    shedDifferences(at, arrived);
  if (shedsWrites)
    shedWrites(at);
  Tuple joined =
      join(std::move(at), std::move(added),
           {policy.widens ? std::optional(nearest->rounds) : std::nullopt,
            policy.bounds,
            isFine && policy.widens && run.notes.has(Notes::UsesStack) &&
                hasSeenEffectsDiffer});
  if (policy.widens && nearest->rounds > MaxRoundsWithFacts)
    forgetFacts(joined);
  // A join may spell the same in another way, and the next one spell it back.
  const auto isAsBefore = [&](const Tuple &before) {
    return differOnlyInNames(run.terms, before, joined);
  };
  if (joined == nearest->tuple ||
      (policy.widens && (isAsBefore(nearest->tuple) ||
                         llvm::any_of(nearest->earlier, isAsBefore))))
    return;
  if (policy.widens && nearest->rounds >= MaxRoundsWithWrites) {
    if (nearest->earlier.size() == MaxPeriod)
      nearest->earlier.erase(nearest->earlier.begin());
    nearest->earlier.push_back(nearest->tuple);
  }
  nearest->tuple = std::move(joined);
  nearest->rounds += nearest->isChanged ? 0 : 1;
  nearest->isChanged = true;
}

llvm::SmallVector<Tuple, 2> Tuples::takeChanged() {
  llvm::SmallVector<Tuple, 2> changed;
  for (Entry &entry : entries)
    if (std::exchange(entry.isChanged, false))
      changed.push_back(entry.tuple);
  return changed;
}

llvm::SmallVector<Tuple, 2> Tuples::takeAll() {
  llvm::SmallVector<Tuple, 2> all;
  for (Entry &entry : entries)
    all.push_back(std::move(entry.tuple));
  *this = {};
  return all;
}

void Tuples::restore(Tuple tuple, unsigned rounds) {
  entries.push_back({std::move(tuple), rounds, false});
}

bool Tuples::hasChanged() const {
  return llvm::any_of(entries, [](const Entry &one) { return one.isChanged; });
}

} // namespace pathverify
