#include "constraints/Facts.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Terms share operands, so following them all the way would be exponential.
constexpr unsigned MaxDerivationDepth = 8;

/// A new block or stream is no older one, unless both are null.
static bool isNewerThan(const Terms &terms, TermId made, TermId other) {
  const TermId base = terms.address(made).base;
  const TermId otherBase = terms.address(other).base;
  return terms.isNew(base) && terms[base].type.isPointer && otherBase != base &&
         (terms.isStable(otherBase) || terms.isNew(otherBase)) &&
         terms[otherBase].kind != Term::Constant;
}

ValueSet Facts::compare(Terms &terms, const Term &term, const ValueSet &left,
                        const ValueSet &right) const {
  const auto isKnown = [&](Op op, TermId first, TermId second) {
    const ValueSet *values = recorded(terms.binary(op, first, second));
    return values && !values->contains(0);
  };
  if (term.op == Op::Equal && (left & right).empty())
    return ValueSet::only(0);
  if (term.op == Op::Equal && !(left.contains(0) && right.contains(0)) &&
      (isNewerThan(terms, term.left, term.right) ||
       isNewerThan(terms, term.right, term.left)))
    return ValueSet::only(0);
  if (term.op == Op::Less && left.max() < right.min())
    return ValueSet::only(1);
  if (term.op == Op::Less && left.min() >= right.max())
    return ValueSet::only(0);
  // Making the terms to look for costs more than seeing that there are none.
  const auto mayRelateThem = [&](const Fact &fact) {
    const Term &known = terms[fact.term];
    return (known.is(Op::Less) || known.is(Op::Equal)) &&
           !terms.constantValue(known.right);
  };
  const bool isRelation = !terms.constantValue(term.left) &&
                          !terms.constantValue(term.right) &&
                          llvm::any_of(all(), mayRelateThem);
  const Op other = term.op == Op::Less ? Op::Equal : Op::Less;
  if (isRelation && (isKnown(Op::Less, term.right, term.left) ||
                     isKnown(other, term.left, term.right)))
    return ValueSet::only(0);
  return {0, 1};
}

ValueSet Facts::deriveOperation(Terms &terms, const Term &term,
                                unsigned depth) const {
  ValueSet all = ValueSet::allOf(term.type);
  if (term.op == Op::Opaque || depth == 0)
    return all;
  ValueSet left = derive(terms, term.left, depth - 1);
  if (left.empty())
    return left;
  if (term.op == Op::Convert) {
    if (const auto value = left.single())
      return ValueSet::only(
          numberOf(term.type.wrap(static_cast<int64_t>(*value)), term.type));
    if (left.isWithin(all))
      return left;
    return terms[term.left].type.bits <= term.type.bits
               ? left.wrapped(term.type)
               : all;
  }
  ValueSet right = derive(terms, term.right, depth - 1);
  if (right.empty())
    return right;
  const auto first = left.single();
  const auto second = right.single();
  if (first && second)
    if (const auto value =
            fold(term.op, terms[term.left].type, static_cast<int64_t>(*first),
                 static_cast<int64_t>(*second)))
      return ValueSet::only(numberOf(*value, term.type));

  // Signed arithmetic does not overflow, and other arithmetic wraps.
  const auto within = [&](Wide low, Wide high) {
    const ValueSet range(low, high);
    return term.type.isSigned || range.isWithin(all) ? range & all : all;
  };
  switch (term.op) {
  case Op::Equal:
  case Op::Less:
    return compare(terms, term, left, right);
  case Op::Add:
    if (term.type.isPointer)
      return left.contains(0) ? all : all.without(0);
    if (second)
      return left.shifted(*second, term.type);
    return within(left.min() + right.min(), left.max() + right.max());
  case Op::Subtract:
    return within(left.min() - right.max(), left.max() - right.min());
  case Op::Multiply:
    return second && *second > 0 && *second <= INT32_MAX
               ? within(left.min() * *second, left.max() * *second)
               : all;
  case Op::And:
    if (left.min() >= 0 && right.min() >= 0)
      return {0, std::min(left.max(), right.max())};
    return right.min() >= 0 ? ValueSet(0, right.max()) : all;
  case Op::Or:
    return left.contains(0) && right.contains(0) ? all : all.without(0);
  case Op::Remainder:
    return left.min() >= 0 && right.min() > 0 ? ValueSet(0, right.max() - 1)
                                              : all;
  default:
    return all;
  }
}

ValueSet Facts::derive(Terms &terms, TermId id, unsigned depth) const {
  const Term &term = terms[id];
  ValueSet values;
  switch (term.kind) {
  case Term::Constant:
    return ValueSet::only(numberOf(term.value, term.type));
  case Term::Global:
  case Term::Function:
  case Term::Local:
    return {1, LastAddress};
  case Term::Allocation:
    values = {0, LastAddress};
    break;
  case Term::Operation:
    values = deriveOperation(terms, term, depth);
    break;
  default:
    const ValueSet *known = recorded(id);
    return known ? *known : ValueSet::allOf(term.type);
  }
  const ValueSet *known = recorded(id);
  return known ? values & *known : values;
}

ValueSet Facts::valuesOf(Terms &terms, TermId term) const {
  return derive(terms, term, MaxDerivationDepth);
}

void Facts::put(TermId term, const ValueSet &values) {
  const size_t at = facts.lowerBound(&Fact::term, term);
  std::vector<Fact> &own = facts.edit();
  if (at != own.size() && own[at].term == term)
    own[at].values = values;
  else
    own.insert(own.begin() + static_cast<ptrdiff_t>(at), {term, values});
}

bool Facts::record(Terms &terms, TermId term, const ValueSet &values) {
  put(term, values);
  // What is known of an operand may contradict what was known of the whole.
  return llvm::none_of(
      all().drop_front(facts.lowerBound(&Fact::term, term) + 1),
      [&](const Fact &fact) {
        return terms[fact.term].kind == Term::Operation &&
               terms[fact.term].op != Op::Opaque &&
               terms.contains(fact.term, term) &&
               valuesOf(terms, fact.term).empty();
      });
}

bool Facts::restrict(Terms &terms, TermId id, const ValueSet &values) {
  if (const ValueSet *known = recorded(id);
      known && !known->empty() && known->isWithin(values))
    return true;
  const ValueSet before = valuesOf(terms, id);
  const ValueSet after = before & values;
  if (after.empty() || after == before)
    return !after.empty();
  const Term &term = terms[id];
  if (term.type == ScalarType::boolean())
    return assume(terms, id, after.contains(1));
  if (term.is(Op::Convert) && valuesOf(terms, term.left) == before &&
      before.isWithin(ValueSet::allOf(terms[term.left].type)) &&
      terms[term.left].type.bits <= term.type.bits)
    return restrict(terms, term.left, after);
  if (term.is(Op::Add) && !term.type.isPointer)
    if (const auto addend = terms.constantValue(term.right))
      return restrict(terms, term.left,
                      after.shifted(-numberOf(*addend, term.type), term.type));
  return record(terms, id, after);
}

bool Facts::assume(Terms &terms, TermId condition, bool holds) {
  const ValueSet possible = valuesOf(terms, condition);
  if (!possible.contains(holds) || !possible.contains(!holds))
    return possible.contains(holds);

  const Term &term = terms[condition];
  if (term.is(holds ? Op::And : Op::Or))
    return assume(terms, term.left, holds) && assume(terms, term.right, holds);
  if (term.is(Op::Equal) || term.is(Op::Less)) {
    const ScalarType type = terms[term.left].type;
    const ValueSet all = ValueSet::allOf(type);
    if (const auto bits = terms.constantValue(term.right)) {
      const Wide bound = numberOf(*bits, type);
      if (term.op == Op::Equal)
        return restrict(terms, term.left,
                        holds ? ValueSet::only(bound) : all.without(bound));
      return restrict(terms, term.left,
                      holds ? ValueSet(all.min(), bound - 1)
                            : ValueSet(bound, all.max()));
    }
    if (const auto bits = terms.constantValue(term.left)) {
      const Wide bound = numberOf(*bits, type);
      return restrict(terms, term.right,
                      holds ? ValueSet(bound + 1, all.max())
                            : ValueSet(all.min(), bound));
    }
  }
  if (term.is(Op::Equal) && holds) {
    const ValueSet both =
        valuesOf(terms, term.left) & valuesOf(terms, term.right);
    if (!restrict(terms, term.left, both) || !restrict(terms, term.right, both))
      return false;
  }
  return record(terms, condition, ValueSet::only(holds));
}

bool Facts::meet(Terms &terms, const Facts &other) {
  return llvm::all_of(other.all(), [&](const Fact &fact) {
    return restrict(terms, fact.term, fact.values);
  });
}

/// `now` has grown from `before`. Signs are kept, since most tests are of them.
static ValueSet widened(const ValueSet &before, const ValueSet &now,
                        const ValueSet &all) {
  const Wide low = now.min() == before.min() ? now.min()
                   : now.min() >= 0          ? std::min<Wide>(now.min(), 1)
                                             : all.min();
  const Wide high = now.max() == before.max() ? now.max()
                    : now.max() <= 0          ? std::max<Wide>(now.max(), -1)
                                              : all.max();
  const ValueSet range(low, high);
  return now.contains(0) ? range : range.without(0);
}

Facts Facts::join(Terms &terms, const Facts &other,
                  llvm::function_ref<bool(TermId)> keepsGrowing) const {
  if (*this == other)
    return *this;
  Facts joined;
  for (const Fact &fact : all()) {
    const ValueSet *theirs = other.recorded(fact.term);
    if (!theirs && terms[fact.term].kind != Term::Operation)
      continue;
    const ValueSet every = ValueSet::allOf(terms[fact.term].type);
    ValueSet values =
        fact.values | (theirs ? *theirs : other.valuesOf(terms, fact.term));
    if (keepsGrowing && values != fact.values && keepsGrowing(fact.term))
      values = widened(fact.values, values, every);
    // Both outcomes of `flags & 4` say nothing, and would crowd out what does.
    const bool isIdle =
        values == every ||
        (values != fact.values && terms[fact.term].kind == Term::Operation &&
         Facts().valuesOf(terms, fact.term).isWithin(values));
    if (!isIdle)
      joined.facts.edit().push_back({fact.term, std::move(values)});
  }
  return joined;
}

Facts Facts::without(const Facts &known) const {
  Facts rest;
  if (*this == known)
    return rest;
  for (const Fact &fact : all())
    if (const ValueSet *values = known.recorded(fact.term);
        !values || *values != fact.values)
      rest.facts.edit().push_back(fact);
  return rest;
}

void Facts::shorten(size_t size,
                    llvm::function_ref<bool(const Fact &)> isPrecious) {
  size_t surplus = all().size() - std::min(size, all().size());
  for (const bool spares : {true, false})
    forget([&](const Fact &fact) {
      if (surplus == 0 || (spares && isPrecious(fact)))
        return false;
      --surplus;
      return true;
    });
}

TermId asCondition(Terms &terms, const Fact &fact) {
  const ScalarType type = terms[fact.term].type;
  const ValueSet all = ValueSet::allOf(type);
  const auto number = [&](Wide value) {
    return terms.constant(static_cast<int64_t>(value), type);
  };
  TermId inside = terms.truth(false);
  for (const auto [low, high] : fact.values.parts()) {
    TermId outside = terms.truth(false);
    if (low == high)
      outside = terms.negate(terms.binary(Op::Equal, fact.term, number(low)));
    if (low != high && low != all.min())
      outside = terms.binary(Op::Less, fact.term, number(low));
    if (low != high && high != all.max())
      outside = terms.binary(Op::Or, outside,
                             terms.binary(Op::Less, number(high), fact.term));
    inside = terms.binary(Op::Or, inside, terms.negate(outside));
  }
  return inside;
}

llvm::hash_code Facts::hash() const {
  return facts.hash([](const Fact &fact) {
    return mixHash(fact.values.hash(), fact.term.index);
  });
}

} // namespace pathverify
