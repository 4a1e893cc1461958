#include "engine/State.h"

#include "constraints/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

TermId withoutOrdinals(Terms &terms, TermId identity) {
  if (!identity || !terms.hasOrdinals(identity))
    return identity;
  return terms.substitute(identity, [&](TermId id) {
    return terms.leaf(terms[id].kind, terms[id].value, terms[id].type);
  });
}

State::State(Run &run, const Context &context, NodeId node, const Tuple &before,
             VisitId visit)
    : Evaluator(run.analysis.program, run.analysis.terms), run(&run),
      context(&context), node(node), tuple(before), move{.from = visit},
      before(&before) {}

void State::report(Finding finding) {
  finding.function = context->function;
  finding.node = node;
  // At a callee's entry, no move has been made but the call.
  finding.move = move.from ? move : context->entry;
  if (tuple.doubt != Doubt::None)
    finding.doubt = tuple.doubt;
  if (analysis().alphabet.constraints().keepsArguments) {
    finding.arguments = tuple.facts;
    finding.arguments.forget([&](const Fact &fact) {
      return !terms->isStable(fact.term) ||
             terms->readsInitialMemory(fact.term);
    });
  }
  if (analysis().guide)
    analysis().guide->meets(*this, finding);
  run->report(std::move(finding));
}

void State::giveUp(std::string why, const Object &object) {
  run->gaveUpPath = true;
  if (run->strategy.kind != Strategy::Testing)
    report({.object = object, .text = std::move(why)});
}

Object *State::created() {
  auto *found = llvm::find_if(tuple.objects, [&](const Object &object) {
    return follows(object) && object.kind == Object::Created;
  });
  return found == tuple.objects.end() ? nullptr : found;
}

TermId State::fresh(Term::Kind kind, ScalarType type, Origin origin) {
  for (uint32_t ordinal = 0;; ++ordinal) {
    const TermId leaf = terms->leaf(kind, origin.code, type, ordinal);
    bool isUsed = llvm::is_contained(freshLeaves, leaf) ||
                  llvm::is_contained(context->pinned, leaf);
    const auto look = [&](TermId term) {
      isUsed |= llvm::is_contained(terms->leaves(term), leaf);
    };
    tuple.forEachTerm(look);
    if (!isUsed && tuple != *before)
      before->forEachTerm(look);
    if (!isUsed) {
      freshLeaves.push_back(leaf);
      return leaf;
    }
  }
}

TermId State::localAddress(CellId variable) {
  return terms->leaf(Term::Local, variable.index, ScalarType::pointer(),
                     (*program)[variable].inMemory ? context->activation : 0);
}

// Private storage is out of reach of unknown addresses, so this must stay
// known.
TermId State::somewhereIn(TermId pointer) {
  if (!(*terms)[terms->address(pointer).base].isPrivate() || !matters(pointer))
    return {};
  guessedIndex = true;
  missedValue |= carries(pointer);
  return terms->binary(Op::Add, pointer, unknown(ScalarType::offset()));
}

void State::noteTraits(TermId object, uint32_t traits) {
  uint32_t &known = analysis().traits[withoutOrdinals(*terms, object)];
  run->isOutdated |= (known | traits) != known;
  known |= traits;
}

void State::demand(ExprId expr) {
  run->isOutdated |= analysis().alphabet.addIdentitiesOf(expr);
}

TermId State::valueOf(ExprId expr) {
  missedValue = guessedIndex = false;
  const TermId value = evaluate(expr);
  if (missedValue)
    demand(expr);
  return value;
}

void State::assumeUsable(TermId address) {
  const TermId base = terms->address(address).base;
  if (Facts facts = tuple.facts;
      facts.assume(*terms, terms->isZero(base), false))
    tuple.facts = std::move(facts);
}

bool State::assume(TermId condition, bool holds) {
  if (const auto value = terms->constantValue(condition))
    return (*value != 0) == holds;
  return tuple.facts.assume(*terms, condition, holds) &&
         (run->strategy.kind != Strategy::Summaries ||
          Arithmetic(*terms, tuple.facts, tuple.relations)
              .known.isSatisfiable());
}

bool State::pass(const Assume &test) {
  const TermId condition = valueOf(test.condition);
  if (!condition)
    return true;
  const VariableConstraints &constraints = analysis().alphabet.constraints();
  // A change to the way to an object is not always noted, unless a constraint
  // asks for that.
  if (readInitialValue && terms->constantValue(condition) &&
      !constraints.tests.contains(test.condition))
    return true;
  if (constraints.solvedTests.contains(test.condition) &&
      !analysis().solver.allows(tuple.facts, condition, test.holds))
    return false;
  Object *object = created();
  const bool testsObject =
      object && llvm::is_contained(terms->leaves(condition), object->identity);
  // Code that looks at the output of a failed call knows what to expect there.
  if (testsObject && object->isUnwritten)
    return false;
  const Term &term = (*terms)[condition];
  // It lives on under the other name.
  if (testsObject && test.holds && term.is(Op::Equal) &&
      !terms->constantValue(term.right))
    object->escaped = true;
  const auto isInSubject = [&](TermId side) {
    return !terms->constantValue(side) &&
           terms->contains(run->subject, withoutOrdinals(*terms, side));
  };
  // It may give the subject another name.
  const bool equatesSubject =
      test.holds && run->subject && term.is(Op::Equal) &&
      !((*terms)[term.left].type.isPointer &&
        terms->constantValue(term.right)) &&
      (isInSubject(term.left) || isInSubject(term.right));
  if (testsObject || equatesSubject ||
      constraints.tests.contains(test.condition))
    return assume(condition, test.holds);
  return tuple.facts.allows(*terms, condition, test.holds);
}

} // namespace pathverify
