#include "transfer/Instance.h"

#include "transfer/Accesses.h"
#include "transfer/Blocks.h"
#include "transfer/LibraryGuesses.h"
#include "transfer/Sharing.h"

namespace pathverify {

Instance::Instance(Transfer &before, const Summary &summary,
                   llvm::ArrayRef<TermId> arguments)
    : summary(summary), before(before), terms(before.run->terms),
      arguments(arguments), mapped(summary.appliedTerms),
      guessesForLibrary(
          summary.notes.has(Notes::IsInexact) && before.choices.callee &&
          before.run->program[before.choices.callee].inSystemHeader &&
          worksOnOwnStorage(before, arguments)) {}

TermId Instance::operator()(TermId packed) {
  if (!packed)
    return packed;
  if (!mapped[packed.index])
    mapped[packed.index] = map(summary.terms[packed.index]);
  return mapped[packed.index];
}

void Instance::complete() {
  for (size_t index = 0; index < mapped.size(); ++index)
    if (const Term &term = summary.terms[index]; term.kind != Term::Version &&
                                                 term.kind != Term::Local &&
                                                 !term.is(Form::Pair))
      (*this)(TermId(index));
}

/// What the callee could not be sure of, the caller may know to be private.
TermId Instance::mapStale(const Term &term) {
  const TermId was = terms.convert((*this)(term.left), term.type);
  const TermId address = (*this)(summary.terms[term.right.index].left);
  return terms[address].type.isPointer &&
                 !isExposed(before, resolve(terms, address))
             ? was
             : staleValue(before, address, was);
}

TermId Instance::mapAlternatives(const Term &term) {
  Names names{.isOpen = term.is(Form::Among)};
  if (!names.isOpen)
    names.add(terms, (*this)(term.left));
  else
    for (TermId list = term.left; list; list = summary.terms[list.index].right)
      names.add(terms, (*this)(summary.terms[list.index].left));
  const TermId value = names.valueWith(terms, (*this)(term.right));
  if (terms[value].kind == Term::Lost)
    for (const TermId name : names.all)
      lose(before, name);
  return value;
}

TermId Instance::map(const Term &term) {
  switch (term.kind) {
  case Term::Constant:
  case Term::Global:
  case Term::Function:
    return terms.leaf(term);
  case Term::Input:
    return static_cast<size_t>(term.value) < arguments.size()
               ? terms.convert(arguments[term.value], term.type)
               : before.fresh(Term::Lost, term.type, Loss::Unset);
  case Term::Initial: {
    // The callee may read it on some paths only.
    const Facts facts = before.tuple.facts;
    const size_t tests = before.choices.tests.size();
    const bool wasImpossible = before.isImpossible;
    // A join or an alias may make up a term that no read has given a cell. No
    // warning rests on what that is.
    const CellId cell = term.cell() || before.isSearch() ||
                                summary.terms[term.left.index].is(Form::Ghost)
                            ? term.cell()
                            : before.run->program.pointeeCell(term.type);
    checkIsSet(before, (*this)(term.left));
    const TermId value = read(before, (*this)(term.left), cell, term.type);
    before.tuple.facts = facts;
    before.choices.tests.truncate(tests);
    before.isImpossible = wasImpossible;
    return terms.convert(value, term.type);
  }
  case Term::Somewhere:
    return terms.leaf(Term::Somewhere, before.site().code(), term.type);
  case Term::Local:
    return before.fresh(Term::Symbol, term.type, Loss::Unset);
  case Term::Operation:
    break;
  default: {
    const bool isLibraryJoin = term.loss == Loss::Joined && guessesForLibrary;
    const TermId made = before.fresh(term.kind, term.type,
                                     isLibraryJoin ? Loss::Library : term.loss);
    if (term.kind != Term::Handle)
      return made;
    Term leaf = terms[made];
    leaf.value = term.value;
    return terms.leaf(leaf);
  }
  }
  if (term.is(Form::Stale))
    return mapStale(term);
  if (term.is(Form::Same) || term.is(Form::Among))
    return mapAlternatives(term);
  const TermId left = (*this)(term.left);
  const TermId right = (*this)(term.right);
  if (term.is(Form::Is) || term.is(Form::Below) || term.is(Form::Ghost))
    return terms.rebuild(term, identityOf(terms, left),
                         right ? identityOf(terms, right) : right);
  return before.bounded(terms.rebuild(term, left, right));
}

bool Instance::assume(Facts &known, const Facts &callee) {
  const bool isPossible = llvm::all_of(callee.all(), [&](const Fact &fact) {
    return known.restrict(terms, (*this)(fact.term), fact.values);
  });
  before.run->notes.set(Notes::TestsMemory,
                        !isPossible &&
                            summary.notes.has(Notes::BranchesOnMemory));
  return isPossible;
}

Effect Instance::effectOf(Effect packed) {
  mapTerms(packed, [&](TermId count) { return (*this)(count); });
  return packed;
}

} // namespace pathverify
