#include "transfer/Effect.h"

namespace pathverify {

static auto flagsOf(const Effect &effect) {
  return std::tuple(effect.from, effect.to, effect.isGrounded, effect.isKnown,
                    effect.isAbsent, effect.hasMoved, effect.isTaken,
                    effect.isDisowned, effect.isKept, effect.doubt);
}

bool Effect::hasShapeOf(const Effect &other) const {
  const auto areAlike = [](const Symbols &a, const Symbols &b) {
    return a.symbol == b.symbol;
  };
  return flagsOf(*this) == flagsOf(other) &&
         std::ranges::equal(popped, other.popped, areAlike) &&
         std::ranges::equal(pushed, other.pushed, areAlike);
}

uint64_t Effect::hash(const Terms &terms) const {
  uint64_t code = popped.size();
  std::apply(
      [&](auto... part) {
        ((code = mixHash(code, static_cast<uint64_t>(part))), ...);
      },
      flagsOf(*this));
  for (const Symbols &run : llvm::concat<const Symbols>(popped, pushed))
    code = mixHash(mixHash(code, run.symbol.index), terms.shape(run.count));
  return code;
}

void addCase(Terms &terms, Cases &cases, Case added) {
  for (Case &known : cases)
    if (known.effect == added.effect) {
      known.guard = known.guard.join(terms, added.guard);
      return;
    }
  cases.push_back(std::move(added));
}

static bool hasOnlyNumbers(const Effect &effect) {
  return effect.popped.empty() && effect.pushed.empty();
}

void Object::setCases(Cases all, bool exact) {
  const bool areAllNeutral = llvm::all_of(
      all, [](const Case &each) { return each.effect.isNeutral(); });
  const bool isFunction = llvm::all_of(all, [&](const Case &each) {
    return hasOnlyNumbers(each.effect) &&
           llvm::none_of(all, [&](const Case &other) {
             return &other != &each && (other.effect.from == each.effect.from ||
                                        other.effect.from == Effect::Untouched);
           });
  });
  if (areAllNeutral || (isFunction && !exact))
    for (Case &each : all)
      each.guard = {};
  if (!llvm::equal(cases, all)) {
    cases = {};
    cases.edit().assign(std::make_move_iterator(all.begin()),
                        std::make_move_iterator(all.end()));
  }
}

} // namespace pathverify
