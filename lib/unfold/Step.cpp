#include "unfold/Step.h"

#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify::threads {

/// The turns that are followed one by one of a loop whose bound is not known.
constexpr unsigned OpenTurns = 3;

Step::Step(Surroundings &around, ThreadState state, Loops loops,
           Choices &choices)
    : Evaluator(around.slice.program, around.terms), state(std::move(state)),
      loops(std::move(loops)), around(around), slice(around.slice),
      names(around.names), sharing(around.sharing), builder(around.builder),
      choices(choices) {}

const Body &Step::bodyOf(FrameId frame) const {
  return program->body(names[frame].function);
}

bool Step::isInLibrary(FrameId frame) const {
  return (*program)[names[frame].function].inSystemHeader;
}

unsigned Step::choose(unsigned count) {
  if (count > 1 && isInHelper)
    stop(Outcome::Impossible);
  return count > 1 && goesOn() ? choices.choose(count) : 0;
}

void Step::run() {
  advance();
  if (goesOn())
    settle();
}

void Step::advance() {
  around.limits.spend(1);
  const llvm::ArrayRef<Way> ways =
      slice.waysOn(names[state.frame].function, state.after,
                   std::exchange(state.isUnwinding, false),
                   !isInLibrary(state.frame) && isUnderHandler());
  if (ways.empty())
    return stop(Outcome::Halts);
  const Way way = ways[choose(ways.size())];
  if (way.isAbrupt) {
    doubt("a bad path exists only if unseen code throws or jumps");
    state.exception = {};
  }
  state.after = way.node;
  if (way.head && !isInHelper)
    goRound(way.head);
  if (!goesOn())
    return;
  if (current().as<Assume>())
    branch(way);
  else
    execute(current());
}

void Step::goRound(NodeId head) {
  using enum ThreadState::NamedTurn;
  Loops::Loop &loop =
      loops.goRound({state.frame, head},
                    slice.flowOf(names[state.frame].function).rankOf(head));
  // Tests of a lost value against ever others would pile up.
  if (loop.turns > 1)
    state.facts.forget([&](const Fact &fact) {
      return names.isVague(fact.term) && !fact.values.single() &&
             fact.values.parts().size() > 1;
    });
  const bool isCounted = loop.isCounted.value_or(false);
  const unsigned limit = isCounted ? around.limits.countedTurns : OpenTurns;
  if (loop.turns >= limit && loop.previous) {
    const std::vector<TermId> lost =
        widen(state, *loop.previous, *terms, names);
    for (const TermId value : lost)
      publish(value);
    builder.result.cutsCountedLoop |= isCounted && !lost.empty();
    if (state.turn == Now)
      state.turn = Past;
    else if (state.turn == ToCome && state.crowded.size() != 0 &&
             choose(2) == 1)
      state.turn = Now;
  }
  if (loop.turns + 1 >= limit)
    loop.previous = std::make_shared<ThreadState>(state);
  if (loop.turns < limit)
    loop.isCounted.reset();
}

void Step::branch(const Way &way) {
  const Assume &first = *current().as<Assume>();
  const TermId condition = valueOf(first.condition);
  const bool isKnown = terms->constantValue(condition).has_value();
  loops.noteTest(state.frame, isKnown);
  if (!way.otherArm)
    return require(condition, first.holds);
  if (decide(condition) != first.holds)
    state.after = way.otherArm;
  if ((!isKnown || hasReadShared) && !isInLibrary(state.frame)) {
    emit({});
    edges.back().site.wording = current().as<Assume>()->wording;
  }
}

void Step::execute(const Node &node) {
  if (const auto *assignment = node.as<Assign>()) {
    assign(*assignment);
  } else if (const auto *action = node.as<Overwrite>()) {
    overwrite(*action);
  } else if (const auto *called = node.as<Call>()) {
    call(*called);
  } else if (const auto *scope = node.as<EndScope>()) {
    const TermId variable = localAddress(scope->variable);
    endStorage([&](TermId base) { return base == variable; });
  } else if (const auto *thrown = node.as<Throw>()) {
    state.exception = thrown->type ? thrown->type : state.exception;
  } else if (const auto *handler = node.as<Catch>()) {
    catchOrPass(*handler);
  } else if (const auto *exit = node.as<Exit>()) {
    leave(*exit);
  } else if (const auto *unmodelled = node.as<Unmodelled>()) {
    giveUp(unmodelled->what + " is not modelled");
  }
}

void Step::catchOrPass(const Catch &handler) {
  const auto catches = [&](TypeId type) {
    return program->source().catches(type, state.exception);
  };
  if (state.exception && (llvm::any_of(handler.earlier, catches) ||
                          (handler.type && !catches(handler.type))))
    stop(Outcome::Impossible);
  // Unseen code throws only into a visible handler.
  if (!state.exception && handler.passesOn && !handler.hasHandler &&
      !isUnderHandler())
    stop(Outcome::Impossible);
}

/// Whether ranges alone tell all about it.
static bool isSimple(const Terms &terms, TermId id) {
  const Term &term = terms[terms.unconverted(id)];
  if (term.kind != Term::Operation)
    return true;
  if (!term.is(Op::Equal) && !term.is(Op::Less))
    return false;
  return (terms.constantValue(term.left) && isSimple(terms, term.right)) ||
         (terms.constantValue(term.right) && isSimple(terms, term.left));
}

bool Step::needsSolver(TermId condition) const {
  if (terms->constantValue(condition) || names.isVague(condition))
    return false;
  return llvm::any_of(state.facts.all(), [&](const Fact &fact) {
    return !(isSimple(*terms, condition) && isSimple(*terms, fact.term)) &&
           shareUnknowns(*terms, condition, fact.term);
  });
}

bool Step::decide(TermId condition) {
  const ValueSet values = state.facts.valuesOf(*terms, condition);
  if (values.single() || values.empty())
    return values.contains(1);
  const bool isIntricate = needsSolver(condition);
  const bool asks = isIntricate && around.queriesLeft > 0;
  if (asks) {
    --around.queriesLeft;
    for (const bool holds : {true, false})
      if (!around.solver.allows(state.facts, condition, holds))
        return !holds;
  }
  const bool holds = choose(2) == 0;
  require(condition, holds);
  noteGuess(condition, holds);
  if (isIntricate && !asks)
    doubt("a bad path depends on tests that are too many to compare");
  return holds;
}

void Step::require(TermId condition, bool holds) {
  if (!state.facts.assume(*terms, condition, holds))
    stop(Outcome::Impossible);
}

// All threads that test one unknown value have to get one answer.
void Step::noteGuess(TermId condition, bool holds) {
  if (!goesOn())
    return;
  if (names.isVague(condition))
    return doubt("a bad path depends on a value that is not followed");
  while ((*terms)[condition].is(Op::Equal)) {
    const Term &test = (*terms)[condition];
    const TermId inner = terms->unconverted(test.left);
    const std::optional<int64_t> value = terms->constantValue(test.right);
    if (!value || (*terms)[inner].type != ScalarType::boolean())
      break;
    condition = inner;
    holds = holds == (*value != 0);
  }
  const llvm::ArrayRef<TermId> leaves = terms->leaves(condition);
  builder.result.testsInputs |= llvm::any_of(
      leaves, [&](TermId leaf) { return (*terms)[leaf].kind == Term::Input; });
  if (!state.hasCompany || names.isAnonymous(condition) ||
      !llvm::all_of(leaves, [&](TermId leaf) { return isShared(leaf); }))
    return;
  sharing.noteGuess(state.thread, condition);
  if (sharing.isGuessedByOthers(state.thread, condition))
    emit({.kind = Action::Decide,
          .resource = builder.resource(Resource::Condition, condition),
          .value = holds ? 1 : 2});
  else if (sharing.isRelatedToOthersGuess(state.thread, condition))
    doubt("a bad path depends on how two threads test one value");
}

// The innermost call in the user's code stands for all that it leads to.
Site Step::site() const {
  FrameId frame = state.frame;
  NodeId node = state.after;
  const auto isUsers = [&] {
    return node && !isInLibrary(frame) && bodyOf(frame)[node].span != Span();
  };
  while (!isUsers() && names[frame].caller) {
    node = names[frame].call;
    frame = names[frame].caller;
  }
  const FunctionId function = names[frame].function;
  return {.span =
              isUsers() ? bodyOf(frame)[node].span : (*program)[function].span,
          .function = function};
}

void Step::emit(Action action, Span name) {
  Edge &edge = edges.emplace_back(Edge{.action = action, .site = site()});
  edge.site.name = isInLibrary(state.frame) ? Span() : name;
  // What follows a halt never happens.
  if (!goesOn())
    edge.action = {};
}

DoubtId Step::doubtAbout(llvm::StringRef reason) {
  const Position place = program->source().position(site().span);
  return builder.doubt(fmt::format("{} ({}:{})", reason.str(),
                                   llvm::sys::path::filename(place.file).str(),
                                   place.line));
}

void Step::doubt(llvm::StringRef reason) {
  emit({});
  edges.back().doubt = doubtAbout(reason);
}

void Step::giveUp(llvm::StringRef reason) {
  emit({Action::Lost});
  edges.back().doubt = doubtAbout(reason);
  stop(Outcome::Halts);
}

/// Drops dead variables, so that paths which differ only in those can merge.
void Step::settle() {
  const Flow &flow = slice.flowOf(names[state.frame].function);
  const auto next = state.after ? current().allSuccessors()
                                : llvm::SmallVector<NodeId, 4>{Body::entry()};
  state.memory.erase([&](const Slot &slot) {
    const Cell &cell = (*program)[slot.cell];
    // An object is not lost before its variable is.
    if (cell.inMemory || (!cell.isTemporary &&
                          state.owned.contains(terms->unconverted(slot.value))))
      return false;
    return slot.address == localAddress(slot.cell) &&
           llvm::none_of(
               next, [&](NodeId node) { return flow.isLive(slot.cell, node); });
  });
  state.tidy(*terms);
  state.owned.eraseIf([&](TermId object) {
    const bool isLost = !state.holds(*terms, object, false);
    if (isLost)
      renew(object);
    return isLost;
  });
}

} // namespace pathverify::threads
