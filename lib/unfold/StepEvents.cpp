// The events of a call, and the objects that they happen to.
#include "unfold/Step.h"

namespace pathverify::threads {

constexpr int64_t MaxTimes = 4096;

llvm::SmallVector<const Binding *, 2> Step::bindingsOf(const Calling &calling) {
  llvm::SmallVector<const Binding *, 2> found;
  for (const FunctionId function : {calling.call.namedAs, calling.id}) {
    if (!function || !found.empty())
      continue;
    for (const Binding &binding : (*program)[function].bindings)
      if (slice.concerns(binding) && binding.effect != Binding::Borrows &&
          appliesTo(*program, binding, calling.call))
        found.push_back(&binding);
  }
  return found;
}

TermId Step::operand(ExprId part, const Calling &calling) {
  const TermId value = evaluate(part, &calling.values);
  return value ? value : vague((*program)[part].type);
}

Span Step::spellingOf(ExprId part, const Calling &calling) const {
  Span span;
  program->walk(part, [&](const Expr &expr) {
    if (expr.op == Op::Argument &&
        static_cast<size_t>(expr.value) < calling.call.arguments.size())
      span = calling.call.arguments[expr.value].span;
  });
  return span;
}

bool Step::happens(const Binding &binding, const Calling &calling) {
  if (binding.condition && !decide(operand(binding.condition, calling)))
    return false;
  if (!binding.assumed)
    return true;
  const TermId succeeds = operand(binding.assumed, calling);
  if (isResultTested() && !isInLibrary(state.frame))
    return decide(succeeds);
  builder.result.assumesSuccess = true;
  require(succeeds, true);
  return true;
}

std::optional<int32_t> Step::timesOf(const Binding &binding,
                                     const Calling &calling) {
  if (!binding.times)
    return 1;
  const std::optional<Wide> times =
      state.facts.valuesOf(*terms, operand(binding.times, calling)).single();
  if (!times || *times > MaxTimes)
    return std::nullopt;
  return static_cast<int32_t>(std::max<Wide>(*times, 0));
}

bool Step::isDefinite(TermId identity) const {
  if (names.isVague(identity))
    return false;
  const Address address = terms->address(identity);
  const Term &base = (*terms)[address.base];
  return !address.hasIndex() &&
         (base.kind != Term::Initial || isDefinite(base.left));
}

void Step::renew(TermId identity) {
  emit({.kind = Action::Renew, .object = builder.object(identity)});
}

TermId Step::create(const Binding &binding, Calling &calling) {
  const bool isReturned = binding.place == Binding::Returned;
  const TermId object =
      fresh(Name::Object, isReturned ? (*terms)[calling.values.result].type
                                     : binding.outputType);
  if (!names.isAnonymous(object))
    state.owned.insert(object);
  if (isReturned) {
    calling.values.result = object;
    return object;
  }
  store(operand(binding.object, calling), object,
        program->pointeeCell(binding.outputType));
  // Copies of it are not looked for, so it must not be taken for lost.
  escape(object);
  return object;
}

void Step::emitEvent(const Binding &binding, const Calling &calling,
                     TermId identity) {
  if (identity && names.isAnonymous(baseOf(identity)))
    return;
  if (identity &&
      (!isDefinite(identity) || (!(*terms)[identity].type.isPointer &&
                                 (*terms)[identity].kind == Term::Operation &&
                                 !terms->isStable(identity))))
    return giveUp("it is not known which object an event happens to");
  if (binding.effect == Binding::Takes)
    return escape(identity);
  const std::optional<int32_t> times = timesOf(binding, calling);
  if (!times)
    return giveUp("it is not known how often an event happens");

  const ObjectId object = builder.object(identity);
  Subject &subject = builder[object];
  const Span name = spellingOf(binding.object, calling);
  subject.events.resize(slice.rules[slice.property].events.size());
  subject.events.set(binding.event.index);
  if (subject.spelling == Span() && !isInLibrary(state.frame))
    subject.spelling = name;
  if (identity && (*terms)[baseOf(identity)].isPrivate())
    sharing.note(sharing.residents, std::pair(baseOf(identity), identity));
  // The name of an object from outside is not to be given to another.
  for (const TermId leaf :
       identity ? terms->leaves(identity) : llvm::ArrayRef<TermId>())
    if (names.is(leaf, Name::Value) && state.published.insert(leaf))
      sharing.note(sharing.publishers, state.thread);
  for (int32_t time = 0; time < *times; ++time)
    emit({.kind = Action::Event, .object = object, .event = binding.event},
         name);
}

void Step::emitEvents(Calling &calling,
                      llvm::ArrayRef<const Binding *> bindings) {
  llvm::SmallDenseMap<ExprId, TermId, 2> outputs;
  TermId returned;
  llvm::SmallDenseSet<std::tuple<ProtocolId, EventId, TermId>, 2> emitted;
  for (const Binding *binding : bindings) {
    const bool isOwn = binding->protocol == slice.property;
    if (!goesOn() || !calling.values.result)
      calling.values.result = vague(ScalarType::integer());
    if (!isOwn && binding->place != Binding::NoObject) {
      doubt("a constraint on objects is not applied across threads");
      continue;
    }
    TermId identity;
    CallValues forIgnoring = calling.values;
    if (binding->place == Binding::Passed) {
      identity = terms->unconverted(operand(binding->object, calling));
    } else if (binding->place != Binding::NoObject) {
      TermId &object = binding->place == Binding::Returned
                           ? returned
                           : outputs[binding->object];
      forIgnoring.result = identity = object =
          object ? object : create(*binding, calling);
    }
    const TermId ignored =
        binding->ignored ? evaluate(binding->ignored, &forIgnoring) : TermId();
    const std::tuple key{binding->protocol, binding->event, identity};
    if ((identity && isNull(identity)) || emitted.contains(key))
      continue;
    if (ignored && binding->place == Binding::Passed &&
        !state.facts.allows(*terms, ignored, false))
      continue;
    if (!happens(*binding, calling))
      continue;
    if (ignored && names.is(identity, Name::Object) && decide(ignored))
      continue;
    emitted.insert(key);
    if (isOwn)
      emitEvent(*binding, calling, identity);
    else
      emit({.kind = Action::Constrained,
            .event = binding->event,
            .constraint = binding->protocol});
  }
}

} // namespace pathverify::threads
