// The state of the variable constraints: what the tests on a path have shown.
// For a boolean this is the method's automaton, with no fact for `unknown` and
// a refused `assume` for the violation state. Ranges extend it to integers.
#pragma once

#include "constraints/Terms.h"
#include "constraints/ValueSet.h"
#include "support/SharedList.h"

namespace pathverify {

struct Fact {
  TermId term;
  ValueSet values;
  bool operator==(const Fact &) const = default;
};

/// A boolean term that says the same.
TermId asCondition(Terms &terms, const Fact &fact);

class Facts {
public:
  /// Records that the boolean `condition` equals `holds`. False if that is
  /// impossible; true does not promise that it is possible.
  [[nodiscard]] bool assume(Terms &terms, TermId condition, bool holds);
  /// Likewise, that `term` is one of `values`.
  [[nodiscard]] bool restrict(Terms &terms, TermId term,
                              const ValueSet &values);

  /// At least the values that `term` can have.
  ValueSet valuesOf(Terms &terms, TermId term) const;
  bool allows(Terms &terms, TermId condition, bool holds) const {
    return valuesOf(terms, condition).contains(holds);
  }

  /// Adds all of `other`. False if that is impossible.
  [[nodiscard]] bool meet(Terms &terms, const Facts &other);
  /// What holds here and in `other`. A range that `other` stretches is opened
  /// on that side if its term `keepsGrowing`.
  Facts join(Terms &terms, const Facts &other,
             llvm::function_ref<bool(TermId)> keepsGrowing = {}) const;
  /// Those that `known` does not have.
  Facts without(const Facts &known) const;
  /// Keeps `size` facts. The oldest tests are the least likely to be made
  /// again, so those go first, unless they are precious.
  void shorten(size_t size, llvm::function_ref<bool(const Fact &)> isPrecious);
  /// Sets the values of a term, with no reasoning.
  void put(TermId term, const ValueSet &values);
  const ValueSet *recorded(TermId term) const {
    const Fact *found = facts.find(&Fact::term, term);
    return found ? &found->values : nullptr;
  }
  bool empty() const { return all().empty(); }

  template <class Predicate> void forget(Predicate predicate) {
    facts.erase(predicate);
  }
  llvm::ArrayRef<Fact> all() const { return facts.all(); }
  bool operator==(const Facts &) const = default;
  llvm::hash_code hash() const;

private:
  bool record(Terms &terms, TermId term, const ValueSet &values);
  ValueSet derive(Terms &terms, TermId id, unsigned depth) const;
  ValueSet deriveOperation(Terms &terms, const Term &term,
                           unsigned depth) const;
  ValueSet compare(Terms &terms, const Term &term, const ValueSet &left,
                   const ValueSet &right) const;

  /// Sorted by term.
  SharedList<Fact> facts;
};

} // namespace pathverify
