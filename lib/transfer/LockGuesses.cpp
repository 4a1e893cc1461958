#include "transfer/LockGuesses.h"

#include "constraints/Values.h"
#include "transfer/Analysis.h"
#include "transfer/Objects.h"

namespace pathverify {

static bool followsLock(const Transfer &at) {
  const Analysis &analysis = at.run->analysis;
  return at.isSearch() && analysis.property.hasObject() &&
         (analysis.property.perThread || !analysis.hasHandles);
}

void guessTaking(Transfer &at, FunctionId receiver) {
  // A function that takes a guard's lock has an attribute that says so.
  if (followsLock(at) && !at.run->analysis.property.observesLocks &&
      !(receiver && at.run->program[receiver].inSystemHeader))
    at.tuple.mayBeTaken = true;
}

void noteFailedLock(Transfer &at, TermId lock) {
  at.run->hasFailedLock |= at.isSearch() && at.run->analysis.property.perThread;
  if (followsLock(at) && identityOf(at.run->terms, lock) == at.followed)
    at.tuple.hasFailedLock = true;
}

void guessAboutUnseen(Transfer &at) {
  // Without an object, nothing needs to be handed to it. Its result would tell.
  const Protocol &property = at.run->analysis.property;
  at.tuple.mayBeTaken |= at.isSearch() && property.perThread &&
                         !property.hasObject() && !property.neutral &&
                         !property.observesLocks &&
                         at.current().as<Call>()->result;
  if (at.tuple.hasFailedLock && at.doubt == Doubt::None)
    at.doubt = Doubt::FailureHandler;
}

int gainOf(const Automaton &automaton, const Effect &effect) {
  if (effect.from == Effect::Untouched)
    return 0;
  if (automaton.pushdown)
    return static_cast<int>(effect.pushed.size() - effect.popped.size());
  const auto isHeld = [&](uint32_t state) {
    return automaton.acceptor->acceptance(Configuration(state)) ==
                   Acceptance::Accepts
               ? 0
               : 1;
  };
  return isHeld(effect.to) - isHeld(effect.from);
}

void settleGuesses(Transfer &at) {
  const auto has = [&](BindingOutcome::Kind kind) {
    return llvm::any_of(
        at.choices.outcomes, [&](const BindingOutcome &outcome) {
          return outcome.kind == kind && outcome.object == at.followed &&
                 outcome.binding->effect == Binding::Emits;
        });
  };
  if (!has(BindingOutcome::Happens) || has(BindingOutcome::Fails))
    return;
  if (const Object *lock = at.tuple.find(at.followed);
      lock && at.tuple.mayBeTaken)
    at.tuple.hasReleasedTaken |=
        llvm::any_of(lock->cases, [&](const Case &each) {
          return gainOf(at.run->analysis.automaton(lock->variant),
                        each.effect) < 0;
        });
  at.tuple.mayBeTaken = at.tuple.hasFailedLock = false;
}

/// Whether `other` may be the same lock, and the path has moved it the other
/// way.
static bool undoes(Transfer &at, const Object &other, TermId lock,
                   bool isHeld) {
  Run &run = *at.run;
  const auto blockOf = [&](TermId identity) -> const Term & {
    return run.terms[run.terms.address(identity).base];
  };
  const Automaton &automaton = run.analysis.automaton(other.variant);
  // An attribute says which lock is meant.
  if (run.analysis.property.observesLocks && run.terms.isLasting(lock) &&
      run.terms.isLasting(other.identity))
    return false;
  return other.identity != lock &&
         !(blockOf(lock).isStorage() && blockOf(other.identity).isStorage()) &&
         run.declaredOf(lock).mayBe(run.declaredOf(other.identity)) &&
         llvm::all_of(other.cases, [&](const Case &each) {
           const int gain = gainOf(automaton, each.effect);
           return isHeld ? gain < 0 : gain > 0;
         });
}

void rememberAlias(Transfer &at, const Object &gone) {
  if (!followsLock(at) || !at.followed || gone.cases.empty())
    return;
  at.tuple.mayBeTaken |= undoes(at, gone, at.followed, false);
  if (const Object *lock = at.tuple.find(at.followed);
      lock && undoes(at, gone, at.followed, true))
    changeEffects(at, *lock, [&](Effect &effect) {
      if (gainOf(at.run->analysis.automaton(lock->variant), effect) > 0)
        effect.doubt = Doubt::Aliased;
    });
}

Doubt doubtAboutLock(Transfer &at, const Finding &finding) {
  if (finding.kind == Finding::Outcome && at.tuple.hasReleasedTaken)
    return Doubt::Taken;
  if ((!followsLock(at) && !at.tuple.mayBeTaken) || !finding.object ||
      finding.effect.from == Effect::Untouched)
    return Doubt::None;
  const Automaton &automaton = at.run->analysis.automaton(finding.variant);
  const bool isHeld = accepts(automaton, finding.effect) != Acceptance::Accepts;
  if (!isHeld && finding.effect.to != automaton.entries.front())
    return Doubt::None;
  if (finding.kind == Finding::BadEvent && !isHeld && at.tuple.mayBeTaken)
    return Doubt::Taken;
  return llvm::any_of(at.tuple.objects,
                      [&](const Object &other) {
                        return undoes(at, other, finding.object, isHeld);
                      })
             ? Doubt::Aliased
             : Doubt::None;
}

} // namespace pathverify
