#include "engine/Invariants.h"

#include "constraints/Arithmetic.h"
#include "engine/Stacks.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr size_t MaxShapes = 512;

namespace {

/// Splits a tuple into its shape and relations between numbers.
class Abstraction {
public:
  Abstraction(State &state, NodeId head, const LoopShape &loop)
      : state(state), terms(state.analysis().terms), loop(loop), head(head),
        facts(state.tuple.facts),
        arithmetic(terms, facts, state.tuple.relations) {
    replaceNumbers();
    findRigidLeaves();
    dropNumericFacts();
  }

  /// Over the variables and the rigid atoms.
  Relations relations() const {
    return arithmetic.known.projected([&](TermId atom) {
      return llvm::is_contained(variables, atom) || isRigid(atom);
    });
  }
  bool isSatisfiable() const { return arithmetic.known.isSatisfiable(); }

  /// Adds the bounds that hold now and that a later turn might keep.
  void addGuesses(Relations &relations) const {
    const auto guess = [&](const LinearForm &difference) {
      for (const LinearForm &form : {difference, difference * -1})
        for (const Wide slack : {-1, 0, 1})
          if (arithmetic.known.impliesNonNegative(form + slack)) {
            relations.requireNonNegative(form + slack);
            break;
          }
    };
    for (const LinearForm &form : relations.equalities().vec()) {
      relations.requireNonNegative(form);
      relations.requireNonNegative(form * -1);
    }
    for (const auto [index, variable] : llvm::enumerate(variables)) {
      const LinearForm form = LinearForm::of(variable);
      guess(form);
      for (const int64_t bound : loop.constantBounds)
        guess(form + -Wide{bound});
      for (const LinearForm &bound : bounds)
        guess(form - bound);
      for (const TermId other : llvm::drop_begin(variables, index + 1))
        guess(form - LinearForm::of(other));
    }
  }

  /// Gives the variables names of their own, which no rigid leaf has.
  void instantiate(const Relations &relations) {
    llvm::SmallDenseMap<TermId, TermId> names;
    uint32_t ordinal = 0;
    for (const TermId variable : variables)
      do
        names[variable] = terms.leaf(
            Term::Symbol, Origin::ofNode(state.context->function, head).code,
            terms[variable].type, FirstOrdinal + ordinal++);
      while (rigid.contains(names[variable]));
    const auto rename = [&](TermId term) {
      return names.contains(term) ? names.lookup(term) : term;
    };
    Tuple &tuple = state.tuple;
    for (Slot slot : tuple.memory.all().vec()) {
      slot.value = rename(slot.value);
      tuple.memory.put(slot);
    }
    for (Object &object : tuple.objects)
      for (Surplus &surplus : object.surpluses)
        surplus.length = rename(surplus.length);
    tuple.relations = relations.renamed(rename);
  }

private:
  /// Keeps these apart from the values that the head node itself may make.
  static constexpr uint32_t FirstOrdinal = 1U << 16U;

  /// The same placeholder for the same place in every tuple of one shape.
  TermId variableFor(TermId value) {
    const TermId variable =
        terms.leaf(Term::Symbol, Origin::ofPlaceholder().code,
                   terms[value].type, variables.size());
    variables.push_back(variable);
    arithmetic.known.requireZero(LinearForm::of(variable) -
                                 arithmetic.formOf(value));
    return variable;
  }

  void replaceNumbers() {
    Tuple &tuple = state.tuple;
    for (Slot slot : tuple.memory.all().vec()) {
      if (!isNumber(terms[slot.value].type) || state.matters(slot.value) ||
          state.isPartOfIdentity(slot.value))
        continue;
      // A callee may count in memory that the loop itself never writes.
      if (loop.counters.contains(slot.cell) ||
          (state.analysis().program[slot.cell].inMemory && slot.history > 0))
        tuple.memory.put({slot.address, variableFor(slot.value), slot.cell, 1});
      else if (loop.bounds.contains(slot.cell))
        bounds.push_back(arithmetic.formOf(slot.value));
    }
    for (Object &object : tuple.objects)
      for (Surplus &surplus : object.surpluses) {
        surplus.length = variableFor(surplus.length);
        arithmetic.known.requireNonNegative(LinearForm::of(surplus.length) +
                                            Wide{-1});
      }
    tuple.relations = {};
  }

  void findRigidLeaves() {
    rigid.insert(state.context->pinned.begin(), state.context->pinned.end());
    state.tuple.facts = {};
    state.tuple.forEachTerm([&](TermId term) {
      if (!llvm::is_contained(variables, term))
        rigid.insert(terms.leaves(term).begin(), terms.leaves(term).end());
    });
  }

  bool isRigid(TermId term) const {
    const bool keepsInputs =
        state.analysis().alphabet.constraints().keepsArguments;
    return llvm::all_of(terms.leaves(term), [&](TermId leaf) {
      return rigid.contains(leaf) ||
             (keepsInputs && terms[leaf].kind == Term::Input);
    });
  }

  /// Each turn shows more of a bound, so that cannot be part of the shape.
  void dropNumericFacts() {
    const auto isAboutBound = [&](TermId term) {
      return isNumber(terms[term].type) &&
             llvm::any_of(arithmetic.formOf(term).parts, [&](const auto &part) {
               return llvm::any_of(bounds, [&](const LinearForm &bound) {
                 return bound.factorOf(part.first) != 0;
               });
             });
    };
    state.tuple.facts = facts;
    state.tuple.facts.forget([&](const Fact &fact) {
      const Term &term = terms[fact.term];
      return !isRigid(fact.term) || isAboutBound(fact.term) ||
             ((term.is(Op::Less) || term.is(Op::Equal)) &&
              (isAboutBound(term.left) || isAboutBound(term.right)));
    });
  }

  State &state;
  Terms &terms;
  const LoopShape &loop;
  NodeId head;
  const Facts facts;
  Arithmetic arithmetic;
  std::vector<TermId> variables;
  std::vector<LinearForm> bounds;
  /// The leaves that the shape refers to, which mean the same in every turn.
  llvm::DenseSet<TermId> rigid;
};

} // namespace

bool Invariants::join(State &state, NodeId head, const LoopShape &loop) {
  mergeRuns(state);
  // What one turn read of an array says nothing to the next.
  state.tuple.memory.erase([&](const Slot &slot) {
    return state.analysis().program[slot.cell].kind == Cell::Pointee &&
           !state.matters(slot.value) &&
           !state.analysis().alphabet.isIdentity(slot.cell) &&
           state.isExposed(slot.address);
  });
  Abstraction abstraction(state, head, loop);
  if (!abstraction.isSatisfiable())
    return false;
  Relations now = abstraction.relations();
  abstraction.addGuesses(now);
  ByShape &shapes = found[{state.context, head}];
  if (shapes.size() == MaxShapes) {
    state.giveUp("the nesting has no finite summary");
    return false;
  }
  const auto [entry, isNew] = shapes.try_emplace(state.tuple);
  Relations &invariant = entry->second;
  if (!isNew && now.implies(invariant))
    return false;
  invariant = isNew ? std::move(now) : invariant.widenedBy(now);
  abstraction.instantiate(invariant);
  return true;
}

} // namespace pathverify
