#include "transfer/Stepper.h"

#include "constraints/Arithmetic.h"
#include "transfer/Objects.h"

namespace pathverify {

/// More repeats than any automaton can tell apart.
constexpr unsigned MaxTimes = 4096, MaxUnknownTimes = 8;
/// Of different symbols in turn, and of those taken from a caller's stack.
constexpr size_t MaxRuns = 16;
constexpr int64_t MaxPopped = 12;
constexpr uint32_t RefutableStates = 64;

Stepper::Stepper(Transfer &at, Object &object)
    : at(at), terms(at.run->terms), object(object),
      automaton(at.run->analysis.automaton(object.variant)) {
  at.run->notes.set(Notes::UsesStack, automaton.pushdown != nullptr);
  at.run->notes.set(Notes::UsesGeneral,
                    automaton.acceptor->power() == Acceptor::Power::General);
}

TermId Stepper::number(int64_t value) {
  return terms.constant(value, Symbols::CountType);
}

TermId Stepper::minus(TermId left, TermId right) {
  return terms.binary(Op::Subtract, left, right);
}

bool Stepper::assumeLess(Case &each, TermId left, TermId right, bool holds) {
  const TermId test = terms.binary(Op::Less, left, right);
  if (const auto value = terms.constantValue(test))
    return (*value != 0) == holds;
  return each.guard.assume(terms, test, holds) &&
         Arithmetic(terms, each.guard, at.tuple.relations)
             .known.isSatisfiable();
}

bool Stepper::mayBeginIn(uint32_t state) const {
  return state >= RefutableStates || (object.refuted >> state & 1U) == 0;
}

void Stepper::giveUp(const Case &each, std::string why, bool isUnbounded) {
  if (++findings; !isDry)
    at.report({.object = object.identity,
               .variant = object.variant,
               .effect = each.effect,
               .guard = each.guard,
               .text = std::move(why),
               .site = origin ? origin->site : Site(),
               .place = origin ? origin->place : Span(),
               .isUnbounded = isUnbounded,
               .sources = {{source}}});
}

void Stepper::report(Finding::Kind kind, const Case &failing, EventId event) {
  const Effect &effect = failing.effect;
  if (++findings; isDry)
    return;
  Finding finding{kind,   object.identity, object.variant,
                  effect, event,           failing.guard};
  if (origin) {
    finding.site = origin->site;
    finding.place = origin->place;
    finding.sources.add(source);
  }
  if (effect.isKnown || at.isSearch() || at.run->isGiven(object.identity))
    at.report(finding);
  // A stack that no caller can name is taken to have what the path needs.
  if (effect.isKnown || at.isSearch() ||
      (terms.isLasting(object.identity) && at.run->isGiven(object.identity)) ||
      (automaton.pushdown && effect.pushed.empty() &&
       kind == Finding::BadEvent &&
       (!effect.popped.empty() ||
        automaton.pushdown->looksAtStack(effect.to, event))))
    return;
  if (effect.from < RefutableStates)
    object.refuted |= uint64_t{1} << effect.from;
  if (effect.from >= RefutableStates || isRefuted(automaton, object)) {
    finding.effect.isKnown = true;
    finding.object = {};
    at.report(std::move(finding));
  }
}

/// Moves an automaton without a stack.
void Stepper::move(Case each, EventId event, Cases &out) {
  Effect &effect = each.effect;
  const Transition next =
      automaton.acceptor->step(Configuration(effect.to), event);
  if (next.kind == Transition::Violates)
    return report(Finding::BadEvent, each, event);
  if (next.kind == Transition::ExceedsLimit)
    return giveUp(each, next.message.str());
  if (next.kind == Transition::Impossible) {
    metImpossible = true;
    // A state must not pass for a contract only because it rules out paths.
    if (!effect.isKnown && !effect.hasMoved)
      report(Finding::Vacuous, each, event);
    return;
  }
  if (effect.isDisowned && next.next.index != effect.to)
    return report(Finding::Taken, each, event);
  effect.to = next.next.index;
  effect.hasMoved |= effect.to != effect.from;
  if (effect.doubt == Doubt::Handed && accepts(effect))
    effect.doubt = Doubt::None;
  out.push_back(std::move(each));
}

bool Stepper::accepts(const Effect &effect) const {
  return pathverify::accepts(automaton, effect) == Acceptance::Accepts;
}

void Stepper::stepFlat(Case each, EventId event, TermId times, Cases &out) {
  if (times == number(1))
    return move(std::move(each), event, out);
  const unsigned limit =
      terms.constantValue(times) ? MaxTimes : MaxUnknownTimes;
  for (unsigned done = 0;; ++done) {
    if (Case ended = each; assumeLess(ended, number(done), times, false))
      out.push_back(std::move(ended));
    if (!assumeLess(each, number(done), times))
      return;
    if (done == limit)
      return giveUp(each, "it is not known how often an event happens");
    Cases next;
    move(each, event, next);
    if (next.empty())
      return;
    if (next.front().effect == each.effect)
      return out.push_back(std::move(each));
    each = std::move(next.front());
  }
}

void Stepper::push(Stack &stack, Symbols symbols) {
  if (!stack.empty() && stack.back().symbol == symbols.symbol)
    stack.back().count =
        terms.binary(Op::Add, stack.back().count, symbols.count);
  else
    stack.push_back(symbols);
}

/// Pushes, and forgets what that buries for good. A count is all of its stack.
void Stepper::cover(Effect &effect, Symbols symbols) {
  if (!at.run->analysis.property.isCounted &&
      automaton.pushdown->isFinal(symbols.symbol))
    effect.pushed = {{symbols.symbol, number(1)}};
  else
    push(effect.pushed, symbols);
}

bool Stepper::fits(const Case &each) {
  const Effect &effect = each.effect;
  int64_t popped = 0;
  for (const Symbols &run : effect.popped)
    popped += terms.constantValue(run.count).value_or(1);
  if (effect.pushed.size() <= MaxRuns && effect.popped.size() <= MaxRuns &&
      (popped <= MaxPopped || !at.run->isInCycle))
    return true;
  giveUp(each, "the nesting has no finite summary");
  return false;
}

/// Pops `wanted`, in each way that the stack can have it.
void Stepper::take(Case each, Symbols wanted, Cases &out) {
  Effect &effect = each.effect;
  if (effect.pushed.empty()) {
    if (effect.isGrounded)
      return;
    push(effect.popped, wanted);
    if (fits(each))
      out.push_back(std::move(each));
    return;
  }
  const Symbols top = effect.pushed.back();
  if (top.symbol != wanted.symbol)
    return;
  if (Case some = each; assumeLess(some, wanted.count, top.count)) {
    some.effect.pushed.back().count = minus(top.count, wanted.count);
    out.push_back(std::move(some));
  }
  if (!assumeLess(each, wanted.count, top.count, false))
    return;
  effect.pushed.pop_back();
  if (Case all = each; assumeLess(all, top.count, wanted.count, false))
    out.push_back(std::move(all));
  if (assumeLess(each, top.count, wanted.count))
    take(std::move(each), {wanted.symbol, minus(wanted.count, top.count)}, out);
}

/// Takes an edge that fits the top of the stack, as often as it can at once.
void Stepper::follow(Case each, const StateDiagram::Edge &edge, TermId times,
                     unsigned turns, Cases &out) {
  const bool moves = edge.from != edge.to || edge.pops || edge.pushed;
  if (each.effect.isDisowned && moves)
    return report(Finding::Taken, each, edge.event);
  const bool repeats =
      edge.from == edge.to &&
      (edge.pops ? !edge.pushed
                 : !edge.top || !edge.pushed || edge.top == edge.pushed);
  const auto goOn = [&](Case now, TermId count) {
    const Case before = now;
    Cases taken;
    if (edge.pops)
      take(std::move(now), {edge.top, count}, taken);
    else
      taken.push_back(std::move(now));
    for (Case &after : taken) {
      Effect &effect = after.effect;
      if (edge.pushed)
        cover(effect, {edge.pushed, count});
      effect.to = edge.to;
      effect.hasMoved |= moves;
      if (effect.doubt == Doubt::Handed && accepts(effect))
        effect.doubt = Doubt::None;
      if (!automaton.pushdown->isBalance() &&
          !isViable(terms, automaton, effect))
        report(Finding::BadEvent, before, edge.event);
      else if (fits(after))
        stepStack(std::move(after), edge.event, minus(times, count), turns + 1,
                  out);
    }
  };
  if (!repeats)
    return goOn(std::move(each), number(1));
  if (!edge.pops || each.effect.pushed.empty())
    return goOn(std::move(each), times);
  const TermId there = each.effect.pushed.back().count;
  if (Case enough = each; assumeLess(enough, there, times, false))
    goOn(std::move(enough), times);
  if (assumeLess(each, there, times))
    goOn(std::move(each), there);
}

/// The event looks at the caller's part of the stack.
void Stepper::reveal(const Case &each, EventId event, TermId times,
                     unsigned turns, Cases &out) {
  const PushdownAutomaton &machine = *automaton.pushdown;
  llvm::SmallVector<std::pair<StackSymbol, const StateDiagram::Edge *>, 2> ways;
  const size_t symbols = machine.diagram().symbols.size();
  for (size_t index = 0; index <= symbols; ++index) {
    const StackSymbol top =
        index < symbols ? StackSymbol(index) : StackSymbol();
    if (const auto *edge = machine.edgeFor(each.effect.to, top, event);
        edge && edge->kind == Transition::Moves)
      ways.emplace_back(top, edge);
  }
  // The caller checks this against what it has.
  if (ways.size() <= symbols)
    report(Finding::BadEvent, each, event);
  for (const auto &[top, edge] : ways) {
    Case known = each;
    if (ways.size() == 1 && edge->pops && !edge->pushed &&
        edge->from == edge->to && !terms.constantValue(times)) {
      const TermId fewer = at.fresh(Term::Symbol, Symbols::CountType);
      if (Case lacking = each; assumeLess(lacking, number(0), fewer) &&
                               assumeLess(lacking, fewer, times)) {
        push(lacking.effect.popped, {top, fewer});
        report(Finding::BadEvent, lacking, event);
      }
    } else if (top) {
      push(known.effect.popped, {top, number(1)});
      push(known.effect.pushed, {top, number(1)});
    } else {
      known.effect.isGrounded = true;
    }
    follow(std::move(known), *edge, times, turns, out);
  }
}

void Stepper::stepStack(Case each, EventId event, TermId times, unsigned turns,
                        Cases &out) {
  if (Case ended = each; assumeLess(ended, number(0), times, false))
    out.push_back(std::move(ended));
  if (!assumeLess(each, number(0), times))
    return;
  if (turns > PushdownAutomaton::MaxDepth ||
      (turns > MaxUnknownTimes && !terms.constantValue(times)))
    return giveUp(each, "it is not known how often an event happens");
  const Effect &effect = each.effect;
  const PushdownAutomaton &machine = *automaton.pushdown;
  if (effect.pushed.empty() && !effect.isGrounded &&
      machine.looksAtStack(effect.to, event))
    return reveal(each, event, times, turns, out);
  const StateDiagram::Edge *edge = machine.edgeFor(
      effect.to,
      effect.pushed.empty() ? StackSymbol() : effect.pushed.back().symbol,
      event);
  if (edge && edge->kind == Transition::Moves)
    return follow(std::move(each), *edge, times, turns, out);
  if (edge && edge->kind == Transition::ExceedsLimit)
    return giveUp(each, edge->message, false);
  if (!edge || edge->kind != Transition::Impossible)
    return report(Finding::BadEvent, each, event);
  metImpossible = true;
  if (!effect.isKnown && !effect.hasMoved)
    report(Finding::Vacuous, each, event);
}

bool Stepper::leavesAllStates(EventId event, TermId times) const {
  Acceptor &acceptor = *automaton.acceptor;
  return !at.isSearch() && acceptor.power() == Acceptor::Power::Finite &&
         terms.constantValue(times) == 1 &&
         llvm::all_of(automaton.entries, [&](uint32_t state) {
           const Transition move = acceptor.step(Configuration(state), event);
           return move.kind == Transition::Violates ||
                  (move.kind == Transition::Moves && move.next.index == state);
         });
}

void Stepper::step(Case before, EventId event, TermId times, Cases &out) {
  if (before.effect.isAbsent)
    return out.push_back(std::move(before));
  if (before.effect.isUntouched() && leavesAllStates(event, times)) {
    // One case stands for all the states that allow it.
    for (const uint32_t state : automaton.entries)
      if (Case wrong = before;
          mayBeginIn(state) &&
          automaton.acceptor->step(Configuration(state), event).kind ==
              Transition::Violates) {
        wrong.effect.from = wrong.effect.to = state;
        report(Finding::BadEvent, wrong, event);
      }
    return out.push_back(std::move(before));
  }
  if (before.effect.isUntouched()) {
    const auto found = at.run->subjects.find(object.identity);
    for (const uint32_t state : llvm::concat<const uint32_t>(
             automaton.entries, found == at.run->subjects.end()
                                    ? llvm::ArrayRef<uint32_t>()
                                    : llvm::ArrayRef(found->second.entries))) {
      before.effect.from = before.effect.to = state;
      if (mayBeginIn(state))
        step(before, event, times, out);
    }
    return;
  }
  // A size that has wrapped is large, and not negative.
  if (const auto size = terms.constantValue(times);
      size && *size < 0 && !terms[times].type.isSigned)
    times = number(INT32_MAX);
  times = terms.convert(times, Symbols::CountType);
  if (const auto value = before.guard.valuesOf(terms, times).single())
    times = number(static_cast<int64_t>(*value));
  if (automaton.pushdown)
    stepStack(std::move(before), event, times, 0, out);
  else
    stepFlat(std::move(before), event, times, out);
}

void Stepper::compose(Case before, const Effect &callee, Cases &out) {
  Effect &effect = before.effect;
  if (effect.isDisowned && callee.isDisowned)
    giveUp(before, "{} is taken over twice", false);
  if (effect.isAbsent || callee.isUntouched()) {
    effect.isTaken |= callee.isTaken && !effect.isAbsent;
    effect.isDisowned |= callee.isDisowned && !effect.isAbsent;
    return out.push_back(std::move(before));
  }
  if (effect.isUntouched() && mayBeginIn(callee.from))
    effect.from = effect.to = callee.from;
  if (effect.to != callee.from)
    return;
  if (effect.isDisowned && callee.hasMoved)
    return report(Finding::Taken, before);
  Cases matched{std::move(before)};
  for (const Symbols &run : callee.popped)
    for (Case &each : std::exchange(matched, {}))
      take(std::move(each), run, matched);
  for (Case &each : matched) {
    Effect &after = each.effect;
    if (callee.isGrounded && !after.pushed.empty())
      continue;
    after.isGrounded |= callee.isGrounded;
    after.to = callee.to;
    for (const Symbols &run : callee.pushed)
      cover(after, run);
    after.hasMoved |= callee.hasMoved;
    after.isTaken |= callee.isTaken;
    after.isDisowned |= callee.isDisowned;
    if (after.doubt == Doubt::Handed && accepts(after))
      after.doubt = Doubt::None;
    if (after.doubt == Doubt::None)
      std::tie(after.doubt, after.receiver) =
          std::pair(callee.doubt, callee.receiver);
    if (fits(each))
      out.push_back(std::move(each));
  }
}

void Stepper::recheck(Case before, const Effect &callee,
                      const Finding &finding) {
  if (before.effect.isAbsent)
    return;
  origin = &finding;
  if (callee.hasMoved || finding.kind == Finding::Gap ||
      before.effect.isUntouched())
    source = at.choices.callee;
  Cases reached;
  Cases ignored;
  compose(std::move(before), callee, reached);
  for (Case &each : reached) {
    if (finding.kind == Finding::Gap)
      giveUp(each, finding.text, finding.isUnbounded);
    else if (finding.event && finding.kind <= Finding::Vacuous)
      step(std::move(each), finding.event, number(1), ignored);
    else
      report(finding.kind, each, finding.event);
  }
  origin = nullptr;
  source = {};
}

} // namespace pathverify
