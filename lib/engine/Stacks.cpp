#include "engine/Stacks.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Objects.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

using Symbols = std::vector<StackSymbol>;

static PushdownAutomaton &automatonOf(const Object &object) {
  return *object.acceptor->asPushdown();
}

bool isSummarised(const State &state, const Object &object) {
  return state.run->strategy.kind == Strategy::Summaries &&
         state.follows(object) && object.acceptor->asPushdown();
}

static Surplus *surplusAt(Object &object, size_t position) {
  auto *found = llvm::find_if(object.surpluses, [&](const Surplus &surplus) {
    return surplus.position == position;
  });
  return found == object.surpluses.end() ? nullptr : found;
}

static bool setStack(State &state, Object &object, unsigned control,
                     const Symbols &stack) {
  if (stack.size() > PushdownAutomaton::MaxDepth) {
    state.report(
        {.object = object, .text = "the nesting has no finite summary"});
    return false;
  }
  object.current = automatonOf(object).configuration(control, stack);
  object.ifAliased = {};
  return true;
}

namespace {

/// Takes one tuple through a number of equal events.
class Repeater {
public:
  Repeater(Terms &terms, size_t index, EventId event)
      : terms(terms), index(index), event(event) {}

  std::vector<State> run(State first, TermId times) {
    pending.emplace_back(std::move(first), terms.convert(times, Length));
    for (unsigned steps = 0; !pending.empty(); ++steps) {
      auto [state, left] = std::move(pending.back());
      pending.pop_back();
      if (State finished = state; assumeLess(finished, left, number(1)))
        done.push_back(std::move(finished));
      if (!assumeLess(state, number(0), left))
        continue;
      if (steps < MaxSteps)
        step(std::move(state), left);
      else
        state.reportLimit("it is not known how often an event happens");
    }
    return std::move(done);
  }

private:
  static constexpr ScalarType Length = ScalarType::offset();
  static constexpr int64_t MaxSpeltOut = 16;
  static constexpr unsigned MaxSteps = 4 * PushdownAutomaton::MaxDepth;

  TermId number(int64_t value) { return terms.constant(value, Length); }
  TermId minus(TermId a, TermId b) { return terms.binary(Op::Subtract, a, b); }
  bool assumeLess(State &state, TermId a, TermId b) {
    return state.assume(terms.binary(Op::Less, a, b), true);
  }

  void step(State state, TermId left) {
    Object &object = state.tuple.objects[index];
    PushdownAutomaton &automaton = automatonOf(object);
    Symbols stack = automaton.stackOf(object.current);
    if (stack.empty() && object.isCut &&
        automaton.looksAtStack(object.current, event)) {
      state.run->needsDeeperView = true;
      state.report(
          {.object = object,
           .text = "a recursion reaches deep into its callers' nesting"});
      return;
    }
    const StateDiagram::Edge *edge = automaton.edgeFor(object.current, event);
    if (!edge || edge->kind != Transition::Moves) {
      std::ignore = advance(state, object, event);
      return;
    }
    object.changed |= edge->from != edge->to || edge->pops || edge->pushed;
    const bool repeats =
        edge->from == edge->to && !(edge->pops && edge->pushed);
    const Surplus *surplus = surplusAt(object, stack.size() - 1);
    if (edge->pops && surplus) {
      shorten(std::move(state), *edge, repeats ? left : number(1), left);
      return;
    }
    if (edge->pops)
      stack.pop_back();
    push(std::move(state), *edge, stack, repeats && !edge->pops, left);
  }

  /// Pops up to `wanted` of the top symbol's surplus, and then pushes.
  void shorten(State state, const StateDiagram::Edge &edge, TermId wanted,
               TermId left) {
    const Object &object = state.tuple.objects[index];
    const Symbols stack = automatonOf(object).stackOf(object.current);
    const TermId length = object.surpluses.back().length;
    // `push` counts one event itself.
    if (State some = state; assumeLess(some, wanted, length)) {
      some.tuple.objects[index].surpluses.back().length = minus(length, wanted);
      push(std::move(some), edge, stack, false,
           minus(left, minus(wanted, number(1))));
    }
    if (state.assume(terms.binary(Op::Less, wanted, length), false)) {
      state.tuple.objects[index].surpluses.pop_back();
      const TermId popped = wanted == number(1) ? wanted : length;
      push(std::move(state), edge, stack, false,
           minus(left, minus(popped, number(1))));
    }
  }

  /// Does the rest of one event, and of all those left if it `repeats`.
  void push(State state, const StateDiagram::Edge &edge, Symbols stack,
            bool repeats, TermId left) {
    Object &object = state.tuple.objects[index];
    const bool isOnSame = !stack.empty() && stack.back() == edge.pushed;
    Surplus *surplus = isOnSame ? surplusAt(object, stack.size() - 1) : nullptr;
    const bool takesAll = repeats && (!edge.pushed || isOnSame) &&
                          (surplus || terms.constantValue(left).value_or(
                                          MaxSteps) >= MaxSpeltOut);
    const TermId count = takesAll ? left : number(1);
    if (surplus)
      surplus->length = terms.binary(Op::Add, surplus->length, count);
    else if (edge.pushed && takesAll)
      object.surpluses.push_back({stack.size() - 1, count});
    else if (edge.pushed)
      stack.push_back(edge.pushed);
    if (setStack(state, object, edge.to, stack))
      pending.emplace_back(std::move(state), minus(left, count));
  }

  Terms &terms;
  size_t index;
  EventId event;
  std::vector<std::pair<State, TermId>> pending;
  std::vector<State> done;
};

} // namespace

std::vector<State> advanceSummarised(State state, size_t object, EventId event,
                                     TermId times) {
  Terms &terms = state.analysis().terms;
  return Repeater(terms, object, event).run(std::move(state), times);
}

void mergeRuns(State &state) {
  Terms &terms = state.analysis().terms;
  for (Object &object : state.tuple.objects) {
    if (!isSummarised(state, object))
      continue;
    PushdownAutomaton &automaton = automatonOf(object);
    // What the root's caller pushed stays apart, to be compared at the end.
    const size_t floor =
        object.isCut ? 0 : automaton.stackOf(object.entry).size();
    Symbols merged;
    llvm::SmallVector<Surplus, 0> surpluses;
    const auto lengthen = [&](TermId more) {
      if (surpluses.empty() || surpluses.back().position + 1 != merged.size())
        surpluses.push_back({merged.size() - 1, more});
      else
        surpluses.back().length =
            terms.binary(Op::Add, surpluses.back().length, more);
    };
    const Symbols stack = automaton.stackOf(object.current);
    for (const auto [position, symbol] : llvm::enumerate(stack)) {
      if (merged.size() > floor && merged.back() == symbol)
        lengthen(terms.constant(1, ScalarType::offset()));
      else
        merged.push_back(symbol);
      if (const Surplus *surplus = surplusAt(object, position))
        lengthen(surplus->length);
    }
    object.surpluses = std::move(surpluses);
    setStack(state, object, PushdownAutomaton::stateIn(object.current), merged);
  }
}

std::vector<Object> cutStacks(State &state) {
  std::vector<Object> hidden;
  for (Object &object : state.tuple.objects) {
    if (!isSummarised(state, object))
      continue;
    const Symbols stack = automatonOf(object).stackOf(object.current);
    size_t cut =
        stack.size() -
        std::min<size_t>(stack.size(), state.run->strategy.visibleDepth);
    if (!object.surpluses.empty())
      cut = std::max(cut, object.surpluses.back().position + 1);
    if (cut == 0)
      continue;
    const unsigned control = PushdownAutomaton::stateIn(object.current);
    setStack(state, hidden.emplace_back(object), control,
             llvm::ArrayRef(stack).take_front(cut).vec());
    setStack(state, object, control,
             llvm::ArrayRef(stack).drop_front(cut).vec());
    object.surpluses.clear();
    object.isCut = true;
  }
  return hidden;
}

void restoreStacks(State &state, llvm::ArrayRef<Object> hidden) {
  for (const Object &below : hidden) {
    const auto index = findObject(state, below.protocol, below.identity);
    if (!index)
      continue;
    Object &object = state.tuple.objects[*index];
    Symbols stack = automatonOf(object).stackOf(below.current);
    for (Surplus &surplus : object.surpluses)
      surplus.position += stack.size();
    object.surpluses.insert(object.surpluses.begin(), below.surpluses.begin(),
                            below.surpluses.end());
    llvm::append_range(stack, automatonOf(object).stackOf(object.current));
    object.isCut = below.isCut;
    if (!setStack(state, object, PushdownAutomaton::stateIn(object.current),
                  stack))
      state.tuple.objects.erase(&object);
  }
}

} // namespace pathverify
