#include "engine/Invariants.h"

#include "constraints/Arithmetic.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Elimination takes a power of this.
constexpr size_t MaxNumbers = 12;

using Numbers = llvm::SmallSetVector<TermId, 8>;

static void addGuesses(const Relations &known, const Numbers &numbers,
                       const Numbers &changing, llvm::ArrayRef<int64_t> bounds,
                       Relations &relations) {
  const auto guess = [&](const LinearForm &difference) {
    for (const LinearForm &form : {difference, difference * -1})
      for (const Wide slack : {-1, 0, 1})
        if (known.impliesNonNegative(form + slack)) {
          relations.requireNonNegative(form + slack);
          break;
        }
  };
  for (const LinearForm &form : relations.equalities().vec()) {
    relations.requireNonNegative(form);
    relations.requireNonNegative(form * -1);
  }
  for (const TermId number : changing) {
    const LinearForm form = LinearForm::of(number);
    guess(form);
    for (const int64_t bound : bounds)
      guess(form + -Wide{bound});
    for (const TermId other : numbers)
      if (!changing.contains(other) || other < number)
        guess(form - LinearForm::of(other));
  }
}

Relations invariantsOf(Terms &terms, const Tuple &tuple,
                       llvm::ArrayRef<std::pair<TermId, TermId>> equations,
                       llvm::ArrayRef<TermId> depths,
                       llvm::ArrayRef<int64_t> bounds, bool guessesBounds) {
  Arithmetic arithmetic(terms, tuple.facts, tuple.relations);
  Numbers numbers;
  Numbers changing;
  const auto add = [&](TermId value) {
    if (isNumber(terms[value].type) && numbers.size() < MaxNumbers)
      for (const auto &[atom, factor] : arithmetic.formOf(value).parts)
        numbers.insert(atom);
  };
  for (const Object &object : tuple.objects)
    for (const Case &each : object.cases)
      for (const Symbols &run :
           llvm::concat<const Symbols>(each.effect.popped, each.effect.pushed))
        add(run.count);
  for (const Slot &slot :
       llvm::concat<const Slot>(tuple.variables.all(), tuple.memory.all()))
    add(slot.value);
  for (const TermId atom : arithmetic.known.atoms())
    if (terms.isLasting(atom))
      add(atom);
  for (const auto &[number, value] : equations)
    if (numbers.contains(number)) {
      changing.insert(number);
      const LinearForm form = arithmetic.formOf(value);
      arithmetic.known.requireZero(LinearForm::of(number) - form);
    }
  for (const TermId depth : depths)
    arithmetic.known.requireNonNegative(LinearForm::of(depth) + Wide{-1});
  Relations relations = arithmetic.known.projected(
      [&](TermId atom) { return numbers.contains(atom); });
  if (guessesBounds)
    addGuesses(Relations(relations), numbers, changing, bounds, relations);
  return relations;
}

} // namespace pathverify
