#include "transfer/Constraints.h"

#include "transfer/Owners.h"

namespace pathverify {

constexpr ScalarType StateType = ScalarType::integer();

static TermId stateAddress(Terms &terms, TermId protocol, TermId object) {
  return terms.make(Form::Ghost, protocol, object, ScalarType::pointer());
}

static const Protocol &protocolAt(const Transfer &at, TermId address) {
  const Terms &terms = at.run->terms;
  return at.run->analysis.rules[ProtocolId(terms[terms[address].left].value)];
}

TermId readConstraint(Transfer &at, TermId address) {
  Terms &terms = at.run->terms;
  if (const Slot *slot = at.tuple.variables.find(address))
    return slot->value;
  if (isLink(terms, address))
    return terms.constant(0, ScalarType::pointer());
  const bool hasObject = bool(terms[address].right);
  if (terms.constantValue(terms[address].left) < 0 ||
      (hasObject &&
       at.tuple.variables.find(stateAddress(terms, terms[address].left, {}))))
    return at.fresh(Term::Symbol, StateType);
  if (!hasObject && at.run->kind != Root::Callable &&
      !protocolAt(at, address).hasObject())
    return terms.constant(protocolAt(at, address).acceptor->start().index,
                          StateType);
  const TermId state = terms.initial(address, StateType);
  at.run->cells.try_emplace(state);
  const TermId preset = at.run->presets.lookup(state);
  return preset ? preset : state;
}

void writeConstraint(Transfer &at, TermId address, TermId state) {
  Terms &terms = at.run->terms;
  // Any other object of the constraint may be this one. The slot without an
  // object says that none is as the caller left it.
  if (!isLink(terms, address) && protocolAt(at, address).hasObject()) {
    at.tuple.variables.erase([&](const Slot &slot) {
      return !slot.cell && terms[slot.address].left == terms[address].left;
    });
    at.tuple.variables.put({stateAddress(terms, terms[address].left, {}),
                            terms.constant(0, StateType)});
  }
  at.tuple.variables.put({address, state});
}

void constrain(Transfer &&at, const Binding &binding, TermId object,
               Transfer::Sink sink) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  Acceptor &acceptor = *run.analysis.rules[binding.protocol].acceptor;
  const TermId address =
      stateAddress(terms, terms.constant(binding.protocol.index, StateType),
                   object ? identityOf(terms, object) : object);
  const TermId state =
      binding.makesObject() && !at.tuple.variables.find(address)
          ? terms.constant(acceptor.start().index, StateType)
          : readConstraint(at, address);
  std::vector<Configuration> states;
  if (const auto known = at.tuple.facts.valuesOf(terms, state).single())
    states.emplace_back(static_cast<size_t>(*known));
  else if (acceptor.power() == Acceptor::Power::Finite)
    states = acceptor.entryCandidates();
  const auto forget = [&](Transfer &&next) {
    writeConstraint(next, address, next.fresh(Term::Symbol, StateType));
    sink(std::move(next));
  };
  // With only some of its states tried, a constraint would drop real runs.
  if (states.empty()) {
    run.wishFor(state);
    return forget(std::move(at));
  }
  for (const Configuration from : states) {
    Transfer next = at;
    if (!next.restrict(state, ValueSet::only(from.index)))
      continue;
    const Transition move = acceptor.step(from, binding.event);
    if (move.kind == Transition::ExceedsLimit) {
      forget(std::move(next));
    } else if (move.kind == Transition::Moves) {
      writeConstraint(next, address,
                      terms.constant(move.next.index, StateType));
      sink(std::move(next));
    } else {
      run.notes.set(Notes::UsesConstraint);
      run.droppedBy = binding.protocol;
    }
  }
}

} // namespace pathverify
