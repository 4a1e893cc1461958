// Takes the cases of one object through events, and through what callees do.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// The guards of all cases here include the tuple's facts.
class Stepper {
public:
  Stepper(Transfer &at, Object &object);

  void step(Case before, EventId event, TermId times, Cases &out);
  void compose(Case before, const Effect &callee, Cases &out);
  /// Reports a callee's finding, if the case meets its conditions.
  void recheck(Case before, const Effect &callee, const Finding &finding);
  void report(Finding::Kind kind, const Case &failing, EventId event = {});

  /// Counts findings, and reports none.
  bool isDry = false;
  unsigned findings = 0;
  /// Some case was dropped because the event cannot happen.
  bool metImpossible = false;

private:
  bool mayBeginIn(uint32_t state) const;
  /// Whether the event is wrong, or changes nothing, in each state.
  bool leavesAllStates(EventId event, TermId times) const;
  bool assumeLess(Case &each, TermId left, TermId right, bool holds = true);
  TermId number(int64_t value);
  TermId minus(TermId left, TermId right);
  bool accepts(const Effect &effect) const;
  void move(Case each, EventId event, Cases &out);
  void stepFlat(Case each, EventId event, TermId times, Cases &out);
  void stepStack(Case each, EventId event, TermId times, unsigned turns,
                 Cases &out);
  void reveal(const Case &each, EventId event, TermId times, unsigned turns,
              Cases &out);
  void follow(Case each, const StateDiagram::Edge &edge, TermId times,
              unsigned turns, Cases &out);
  void take(Case each, Symbols wanted, Cases &out);
  void push(Stack &stack, Symbols symbols);
  void cover(Effect &effect, Symbols symbols);
  bool fits(const Case &each);
  void giveUp(const Case &each, std::string why, bool isUnbounded = true);

  Transfer &at;
  Terms &terms;
  Object &object;
  const Automaton &automaton;
  /// For `recheck`: the callee's finding, and the callee if the caller has no
  /// part in it.
  const Finding *origin = nullptr;
  FunctionId source;
};

} // namespace pathverify
