#include "constraints/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr int64_t MaxMultiplier = 1024;

static bool isComparison(const Terms &terms, const Term &term) {
  return (term.is(Op::Less) || term.is(Op::Equal)) &&
         isNumber(terms[term.left].type);
}

Arithmetic::Arithmetic(Terms &terms, const Facts &facts,
                       const Relations &relations)
    : known(relations), terms(terms), facts(facts) {
  for (const TermId id : relations.atoms())
    atom(id);
  // Terms are sorted by age, so a test comes after those that bound its parts.
  for (const Fact &fact : facts.all()) {
    const Term &term = terms[fact.term];
    if (isComparison(terms, term)) {
      addComparison(term, !fact.values.contains(0));
    } else if (isNumber(term.type)) {
      const LinearForm form = formOf(fact.term);
      known.requireNonNegative(form + -fact.values.min());
      known.requireNonNegative((form * -1) + fact.values.max());
    }
  }
  for (const Fact &fact : facts.all()) {
    const Term &term = terms[fact.term];
    const auto parts = fact.values.parts();
    if (isComparison(terms, term) && term.op == Op::Equal &&
        fact.values.contains(0))
      avoid(formOf(term.left) - formOf(term.right), 0, 0);
    else if (isNumber(term.type))
      for (const auto [below, above] : llvm::zip(parts, parts.drop_front()))
        avoid(formOf(fact.term), below.high + 1, above.low - 1);
  }
}

void Arithmetic::avoid(const LinearForm &form, Wide low, Wide high) {
  if (known.impliesNonNegative(form + -low))
    known.requireNonNegative(form + (-high - 1));
  else if (known.impliesNonNegative((form * -1) + high))
    known.requireNonNegative((form * -1) + (low - 1));
}

void Arithmetic::addComparison(const Term &term, bool holds) {
  const LinearForm excess = formOf(term.left) - formOf(term.right);
  if (term.op == Op::Less)
    known.requireNonNegative(holds ? (excess * -1) + Wide{-1} : excess);
  else if (holds)
    known.requireZero(excess);
}

LinearForm Arithmetic::atom(TermId id) {
  LinearForm form = LinearForm::of(id);
  if (bounded.insert(id).second)
    if (const ValueSet values = facts.valuesOf(terms, id); !values.empty()) {
      known.requireNonNegative(form + -values.min());
      known.requireNonNegative((form * -1) + values.max());
    }
  return form;
}

std::optional<LinearForm> Arithmetic::takeApart(const Term &term) {
  if (term.kind != Term::Operation || !isNumber(terms[term.left].type))
    return std::nullopt;
  // Adding the largest unsigned number subtracts one.
  std::optional<int64_t> constant = terms.constantValue(term.right);
  if (constant)
    constant = ScalarType{term.type.bits, true}.wrap(*constant);
  switch (term.op) {
  case Op::Convert:
    return formOf(term.left);
  case Op::Add:
    return formOf(term.left) +
           (constant ? LinearForm::number(*constant) : formOf(term.right));
  case Op::Subtract:
    return formOf(term.left) - formOf(term.right);
  case Op::Multiply:
    if (constant && *constant >= -MaxMultiplier && *constant <= MaxMultiplier)
      return formOf(term.left) * *constant;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

LinearForm Arithmetic::formOf(TermId id) {
  const Term &term = terms[id];
  if (term.kind == Term::Constant)
    return LinearForm::number(numberOf(term.value, term.type));
  const std::optional<LinearForm> form = takeApart(term);
  if (!form)
    return atom(id);
  const ScalarType from = terms[term.left].type;
  const ValueSet all = ValueSet::allOf(term.type);
  const bool cannotWrap =
      term.op == Op::Convert
          ? (ValueSet::allOf(from) & all) == ValueSet::allOf(from)
          : term.type.isSigned;
  if (cannotWrap || (known.impliesNonNegative(*form + -all.min()) &&
                     known.impliesNonNegative((*form * -1) + all.max())))
    return *form;
  return atom(id);
}

} // namespace pathverify
