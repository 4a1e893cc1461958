#include "verdict/Counts.h"

#include "constraints/Values.h"
#include "model/MemberNames.h"
#include "rules/Counted.h"
#include "transfer/Objects.h"
#include "verdict/Keepers.h"

namespace pathverify {

namespace {

constexpr const char *GivesTooMuch =
    "a reference to {} is given up, but the function owns none";

constexpr const char *KeepsTooMuch =
    "a reference to {} is neither released, stored nor returned";

class CountJudge {
public:
  explicit CountJudge(const Evidence &evidence)
      : evidence(evidence), automaton(*evidence.automaton.pushdown),
        given(automaton.configuration(counted::Owned,
                                      StackSymbol(counted::Last))) {}

  Opinion judge() {
    opinion.entry = automaton.start();
    for (const Finding *finding : evidence.findings) {
      const Effect &effect = finding->effect;
      if (!beginsAsGiven(*finding))
        continue;
      const Instanced seen{finding, finding->kind,
                           effect.isKnown ? automaton.start() : given,
                           stateAfter(effect)};
      if (finding->kind == Finding::Gap)
        charge(Charge::Open, seen, finding->text);
      else if (!evidence.arePossible(finding))
        continue;
      else if (finding->kind == Finding::Outcome)
        judgeExit(seen);
      else if (finding->kind == Finding::Lost)
        charge(Charge::Unexplained, seen, "a reference to {} is lost");
      else if (finding->kind == Finding::Taken)
        charge(Charge::Unexplained, seen, GivesTooMuch);
      else if (finding->kind != Finding::BadEvent)
        charge(Charge::Error, seen, "");
      else if (automaton.step(seen.state, finding->event).kind !=
               Transition::Moves)
        judgeEvent(seen);
    }
    return std::move(opinion);
  }

private:
  /// What a function is given has one reference, which is its caller's.
  bool beginsAsGiven(const Finding &finding) const {
    const Effect &effect = finding.effect;
    return effect.isKnown || effect.isUntouched() ||
           (effect.from == counted::Owned &&
            (effect.popped.empty()
                 ? !effect.isGrounded
                 : effect.popped.size() == 1 &&
                       effect.popped.front().symbol.index == counted::Last));
  }

  Configuration stateAfter(const Effect &effect) const {
    if (effect.isUntouched())
      return given;
    std::vector<StackSymbol> stack = automaton.stackOf(
        configurationAfter(evidence.terms, evidence.automaton, effect));
    if (!effect.isKnown && effect.popped.empty())
      stack.insert(stack.begin(), StackSymbol(counted::Last));
    return automaton.configuration(effect.to, stack);
  }

  void charge(Charge::Kind kind, const Instanced &seen, std::string reason) {
    opinion.charges.push_back(
        {.kind = kind, .main = seen, .reason = std::move(reason)});
  }

  /// A helper's callers may have more references than one.
  void judgeEvent(const Instanced &seen) {
    if (evidence.isCallee && !seen.finding->effect.isKnown)
      return;
    charge(Charge::Error, seen, "");
  }

  /// Whether another exit has gained a reference too, and is left with none.
  bool hasEvenExit() const {
    return llvm::any_of(evidence.findings, [&](const Finding *other) {
      return other->kind == Finding::Outcome && other->parting->surplus == 0 &&
             other->effect.hasMoved && beginsAsGiven(*other);
    });
  }

  void judgeExit(const Instanced &seen) {
    const Effect &effect = seen.finding->effect;
    const Parting &parting = *seen.finding->parting;
    const bool isBorrowed = llvm::any_of(effect.pushed, [](const Symbols &run) {
      return run.symbol.index == counted::Floor;
    });
    if (effect.to == counted::Dead && (parting.isStored || parting.isReturned))
      return charge(
          Charge::Unexplained, seen,
          parting.isStored
              ? "{} stays stored after its last reference is released"
              : "{} is returned after its last reference is released");
    if (parting.surplus > 0 &&
        (effect.isKnown || isBorrowed || parting.isStored ||
         parting.isReturned || hasEvenExit()))
      return charge(Charge::Unexplained, seen, KeepsTooMuch);
    if (parting.surplus < 0 && !effect.popped.empty() &&
        (parting.isLent ||
         (parting.isRetained && parting.holder && !parting.isDropped &&
          effect.to == counted::Dead) ||
         (parting.holder && parting.isReturned && isBorrowed)))
      return charge(Charge::Unexplained, seen, GivesTooMuch);
    if (parting.isAbandoned) {
      const bool owns = effect.doubt == Doubt::None && parting.holder &&
                        fillerOf(evidence.analysis, parting.holder);
      return charge(
          owns ? Charge::Unexplained : Charge::Open, seen,
          "{} is overwritten or freed, and its reference is not released");
    }
    if (parting.surplus > 0 && parting.holder && parting.isRetained &&
        keepsInVain(evidence.analysis, evidence.root.function, parting.holder))
      return charge(Charge::Unexplained, seen, KeepsTooMuch);
    const bool endsHolder =
        parting.holder &&
        isDestructor(evidence.analysis.program[evidence.root.function].name);
    if (parting.surplus == 0 || endsHolder ||
        (evidence.isCallee && !effect.isKnown))
      return;
    charge(
        Charge::Open, seen,
        parting.surplus > 0
            ? "a reference to {} is left to the caller, which no rule declares"
        : parting.isStored ? "{} is stored without a reference of its own"
        : parting.holder   ? "{} is released, and stays where it was"
                           : "a reference to {} is given up, and no rule says "
                             "that the function has one");
  }

  const Evidence &evidence;
  PushdownAutomaton &automaton;
  Configuration given;
  Opinion opinion;
};

} // namespace

Opinion judgeCounts(const Evidence &evidence) {
  return CountJudge(evidence).judge();
}

} // namespace pathverify
