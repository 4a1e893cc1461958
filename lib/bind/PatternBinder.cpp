#include "bind/PatternBinder.h"

#include "bind/BindingExprs.h"
#include "llvm/ADT/STLExtras.h"
#include <list>

namespace pathverify::binding {
namespace {

auto subjectOf(const Binding &binding) {
  return std::tie(binding.protocol, binding.effect, binding.event,
                  binding.place, binding.object);
}

} // namespace

bool canPlay(Role role, const Signature &signature) {
  if (role == Role::Allocates || role == Role::AllocatesZeroed)
    return signature.result.isPointer;
  const auto takesPointerAnd = [&](size_t more) {
    return signature.parameters.size() > more &&
           signature.parameters.front().type.isPointer;
  };
  if (role == Role::Frees || role == Role::RunsAtExit)
    return takesPointerAnd(0);
  if (role == Role::Reallocates)
    return takesPointerAnd(1) && signature.result.isPointer;
  if (role == Role::Zeroes)
    return takesPointerAnd(1);
  if (role == Role::Copies || role == Role::Fills)
    return takesPointerAnd(2) &&
           signature.parameters[1].type.isPointer == (role == Role::Copies);
  return true;
}

bool wantsUntyped(const CallPattern &pattern) {
  return pattern.given && pattern.given->contains([](const Condition &part) {
    return part.kind == Condition::IsUntyped;
  });
}

std::vector<PatternUse> PatternBinder::patternUses() const {
  std::vector<PatternUse> uses;
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
    for (const auto [number, event] : llvm::enumerate(protocol.events)) {
      if (event.boundByAnnotation && event.patterns.empty() &&
          !isFromPack(protocol.position))
        uses.push_back(
            {protocol.name, event.name, "", protocol.position,
             annotatedEvents.contains({ProtocolId(index), EventId(number)})});
      for (const CallPattern &pattern : event.patterns)
        if (!isFromPack(pattern.name.position))
          uses.push_back({protocol.name, event.name, pattern.name.text,
                          pattern.name.position,
                          matchedPatterns.contains(&pattern)});
    }
  return uses;
}

void PatternBinder::normalise(Function &function) {
  llvm::copy_if(function.bindings, std::back_inserter(function.operations),
                [](const Binding &binding) { return !binding.protocol; });
  std::erase_if(function.bindings,
                [](const Binding &binding) { return !binding.protocol; });
  observed.addTo(function, matchedPatterns);
  normalise(function.bindings);
  normalise(function.operations);
}

void PatternBinder::normalise(std::vector<Binding> &bindings) {
  // A list sorts stably, which lets the first pattern win.
  std::list<Binding> ordered(bindings.begin(), bindings.end());
  ordered.sort([](const Binding &a, const Binding &b) {
    return std::tie(a.protocol, a.effect, a.event) <
           std::tie(b.protocol, b.effect, b.event);
  });
  BindingExprs build(program);
  std::vector<Binding> kept;
  for (Binding &binding : ordered) {
    bool isCovered = false;
    for (Binding &earlier : kept) {
      // One call may switch several interrupts.
      const bool isOtherInterrupt = !binding.protocol &&
                                    binding.operation() > Sync::Fork &&
                                    earlier.times != binding.times;
      if (isCovered || isOtherInterrupt ||
          subjectOf(earlier) != subjectOf(binding))
        continue;
      const bool isAlike =
          std::tie(earlier.assumed, earlier.ignored, earlier.times) ==
          std::tie(binding.assumed, binding.ignored, binding.times);
      isCovered = isAlike || !earlier.condition;
      if (!isCovered)
        binding.condition =
            build.both(binding.condition, build.isFalse(earlier.condition));
      else if (earlier.condition && binding.condition)
        earlier.condition = build.either(earlier.condition, binding.condition);
      else
        earlier.condition = {};
    }
    if (!isCovered)
      kept.push_back(binding);
  }
  bindings = std::move(kept);
}

} // namespace pathverify::binding
