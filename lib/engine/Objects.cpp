#include "engine/Objects.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Footprints.h"
#include "engine/Stacks.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr llvm::StringLiteral Indistinct =
    "{} cannot be told from another object, and it matters "
    "whether they are the same";

static Object::Kind kindOf(const State &state, ProtocolId protocol,
                           TermId identity) {
  const bool isWholeRun = state.run->root.kind != Root::Callable;
  if (!identity)
    return isWholeRun ? Object::Static : Object::Outside;
  // A constraint's objects are forgotten freely, and so may be in any state.
  if (protocol != state.analysis().propertyId)
    return Object::Outside;
  const Terms &terms = state.analysis().terms;
  const Term &base = terms[terms.address(identity).base];
  if (base.isPrivate())
    return Object::Private;
  return base.kind == Term::Global && isWholeRun ? Object::Static
                                                 : Object::Outside;
}

static Acceptor *acceptorFor(const State &state, ProtocolId id,
                             TermId identity) {
  const Protocol &protocol = state.analysis().rules[id];
  if (identity && !protocol.variants.empty()) {
    const uint32_t traits = state.analysis().traits.lookup(
        withoutOrdinals(state.analysis().terms, identity));
    for (const Protocol::Variant &variant : protocol.variants)
      if ((traits >> variant.trait.index & 1U) != 0)
        return variant.acceptor.get();
  }
  return protocol.acceptor.get();
}

/// Where the user last spelled `identity` out, on the way to the event.
static Span nameOf(const State &state, TermId identity, Span atEvent) {
  Program &program = state.analysis().program;
  Span name =
      program[state.context->function].inSystemHeader ? Span() : atEvent;
  for (const Context *context = state.context; context->parent;
       context = context->parent) {
    if (program[context->parent->function].inSystemHeader)
      continue;
    for (const auto [argument, value] :
         llvm::zip(context->call->arguments, context->values.arguments))
      if (value == identity && argument.span != Span())
        name = argument.span;
  }
  return name;
}

TermId resolveAlias(State &state, TermId identity) {
  Terms &terms = state.analysis().terms;
  const TermId subject = state.run->subject;
  if (!subject || !terms.isStable(subject))
    return identity;
  for (const Fact &fact : state.tuple.facts.all()) {
    const Term &term = terms[fact.term];
    const auto value = fact.values.single();
    if (!value)
      continue;
    const bool isEquality = term.is(Op::Equal) && *value == 1;
    const TermId first = isEquality ? term.left : fact.term;
    const TermId second =
        isEquality ? term.right
                   : terms.constant(static_cast<int64_t>(*value), term.type);
    if (terms.replace(subject, first, second) ==
        terms.replace(identity, first, second))
      return subject;
  }
  return identity;
}

bool sight(State &state, TermId identity, EventId event, Span name) {
  Analysis &analysis = state.analysis();
  const Term &base = analysis.terms[analysis.terms.address(identity).base];
  if (base.kind == Term::Local)
    state.run->isOutdated |= analysis.alphabet.addHolder(base.cell());
  const TermId key = withoutOrdinals(analysis.terms, identity);
  // The callee has been judged on its other objects.
  if (key != state.run->subject && isWithinSummarised(state))
    return false;
  Sighting &sighting = state.run->sightings[key];
  if (!sighting.acceptor) {
    sighting.events.resize(analysis.property.events.size());
    sighting.kind = kindOf(state, analysis.propertyId, identity);
    sighting.acceptor = acceptorFor(state, analysis.propertyId, identity);
  }
  sighting.scenes.insert(state.context->function);
  if (sighting.name == Span())
    sighting.name = nameOf(state, identity, name);
  if (event)
    sighting.events.set(event.index);
  return key == state.run->subject;
}

std::optional<size_t> findObject(const State &state, ProtocolId protocol,
                                 TermId identity) {
  for (const auto [index, object] : llvm::enumerate(state.tuple.objects))
    if (object.protocol == protocol && object.identity == identity)
      return index;
  return std::nullopt;
}

Object inStartState(State &state, ProtocolId protocol, TermId identity,
                    Object::Kind kind) {
  Acceptor *acceptor = acceptorFor(state, protocol, identity);
  const Configuration start = acceptor->start();
  return {protocol, acceptor, identity, kind, start, start, start};
}

llvm::SmallVector<Object, 4> firstStates(State &state, ProtocolId protocol,
                                         TermId identity) {
  Object object = inStartState(state, protocol, identity,
                               kindOf(state, protocol, identity));
  if (object.kind != Object::Outside)
    return {object};
  llvm::SmallVector<Object, 4> guesses;
  std::vector<Configuration> states{object.entry};
  const PushdownAutomaton *automaton = object.acceptor->asPushdown();
  if (automaton && automaton->isBalance())
    llvm::append_range(states, state.run->deeperStates);
  else
    states = object.acceptor->entryCandidates();
  for (const Configuration guess : states) {
    object.entry = object.current = object.ifAliased = guess;
    guesses.push_back(object);
  }
  if (state.follows(object))
    state.run->entryStates = states;
  return guesses;
}

Configuration restingState(Acceptor &acceptor,
                           const llvm::SmallBitVector &events) {
  for (const Configuration state : acceptor.entryCandidates())
    if (llvm::all_of(events.set_bits(), [&](unsigned event) {
          const Transition move = acceptor.step(state, EventId(event));
          return move.kind == Transition::Moves && move.next == state;
        }))
      return state;
  return {};
}

void addStaticObjects(State &state) {
  if (state.run->root.kind == Root::Callable)
    return;
  Analysis &analysis = state.analysis();
  for (const auto [index, protocol] : llvm::enumerate(analysis.rules.protocols))
    if (!protocol.hasObject() &&
        (protocol.isConstraint || ProtocolId(index) == analysis.propertyId))
      state.tuple.objects.push_back(
          inStartState(state, ProtocolId(index), {}, Object::Static));
  const TermId subject = state.run->subject;
  if (subject && analysis.terms.isStable(subject) &&
      state.run->subjectSighting.kind == Object::Static)
    state.tuple.objects.push_back(
        inStartState(state, analysis.propertyId, subject, Object::Static));
}

static Doubt doubtAboutEvent(const Object &object, bool isRightIfAliased) {
  if (object.handed && !object.accepts())
    return Doubt::Handed;
  if (object.replaced)
    return Doubt::Replaced;
  if (object.blurred)
    return Doubt::Blurred;
  return isRightIfAliased ? Doubt::Aliased : Doubt::None;
}

static bool advanceConstraint(State &state, Object &object, EventId event) {
  const Transition transition = object.acceptor->step(object.current, event);
  if (transition.kind == Transition::Moves)
    object.current = transition.next;
  else if (transition.kind == Transition::ExceedsLimit)
    state.reportLimit(transition.message.str());
  else {
    state.run->usedUserConstraint = true;
    if (Guide *guide = state.analysis().guide)
      guide->isDroppedBy(object.protocol);
  }
  return transition.kind == Transition::Moves;
}

bool advance(State &state, Object &object, EventId event) {
  if (!state.follows(object))
    return advanceConstraint(state, object, event);
  const Transition transition = object.acceptor->step(object.current, event);
  const Transition shadow = object.ifAliased
                                ? object.acceptor->step(object.ifAliased, event)
                                : Transition{Transition::Violates};
  const bool isRightIfAliased = shadow.kind == Transition::Moves;
  if (transition.kind == Transition::ExceedsLimit) {
    state.giveUp(transition.message.str(), object);
    return false;
  }
  if (transition.kind != Transition::Moves) {
    // A guess must not pass for a contract only because it rules out paths.
    const bool isImpossible = transition.kind == Transition::Impossible;
    if (!isImpossible || (object.kind == Object::Outside && !object.changed))
      state.report({.kind = Finding::BadEvent,
                    .object = object,
                    .event = event,
                    .sink = transition.next,
                    .refutesGuess = isImpossible,
                    .text = transition.message.str(),
                    .doubt = doubtAboutEvent(object, isRightIfAliased)});
    return false;
  }
  if (object.blurred && object.ifAliased && !isRightIfAliased)
    state.report({.object = object,
                  .text = std::string(Indistinct),
                  .doubt = Doubt::Blurred});
  if (object.kind == Object::Outside && !object.isCertain &&
      object.acceptor->power() == Acceptor::Power::Finite)
    object.isCertain =
        llvm::all_of(state.run->entryStates, [&](Configuration other) {
          const Transition move = object.acceptor->step(other, event);
          return move.kind != Transition::Moves || move.next == transition.next;
        });
  object.current = transition.next;
  object.ifAliased = isRightIfAliased ? shadow.next : Configuration();
  object.changed |= object.current != object.entry;
  object.handed &= !object.accepts();
  object.replaced = false;
  return true;
}

bool allowForAliases(State &state, TermId other, EventId event) {
  Terms &terms = state.analysis().terms;
  bool mayBeSame = false;
  for (Object &object : state.tuple.objects) {
    if (!state.follows(object) || object.identity == other ||
        terms[object.identity].type != terms[other].type ||
        !(object.blurred ||
          state.tuple.facts.allows(
              terms, terms.binary(Op::Equal, object.identity, other), true)))
      continue;
    const Address mine = terms.address(object.identity);
    const Address theirs = terms.address(other);
    const bool isInOneArray = mine.base == theirs.base || object.blurred;
    const bool isComputed =
        object.kind == Object::Outside && mine.offset == theirs.offset &&
        !(terms.isStable(object.identity) && terms.isStable(other));
    state.run->assumedDistinct |= object.kind != Object::Created;
    if (isInOneArray && isSummarised(state, object))
      state.report({.object = object, .text = std::string(Indistinct)});
    if (!(isInOneArray || isComputed) || !object.ifAliased)
      continue;
    mayBeSame = true;
    const Transition shadow = object.acceptor->step(object.ifAliased, event);
    if (shadow.kind == Transition::Impossible)
      continue;
    if (shadow.kind != Transition::Moves && isInOneArray)
      state.report({.object = object,
                    .text = std::string(Indistinct),
                    .doubt = Doubt::Blurred});
    object.ifAliased =
        shadow.kind == Transition::Moves ? shadow.next : Configuration();
  }
  return mayBeSame;
}

} // namespace pathverify
