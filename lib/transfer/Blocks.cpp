#include "transfer/Blocks.h"

#include "constraints/Values.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

static bool followsBlocks(const Transfer &at) {
  return at.run->analysis.dereference && at.run->hasEvents &&
         !at.tuple.objects.empty();
}

static Cases refusingCases(Transfer &at, const Object &block) {
  Acceptor &acceptor = *at.run->analysis.automaton(block.variant).acceptor;
  const auto allows = [&](const Case &each) {
    return !each.effect.hasMoved || each.effect.isAbsent ||
           acceptor.step(Configuration(each.effect.to),
                         at.run->analysis.dereference)
                   .kind == Transition::Moves;
  };
  if (llvm::all_of(block.cases, allows))
    return {};
  Cases cases = possibleCases(at, block);
  llvm::erase_if(cases, allows);
  return cases;
}

static void check(Transfer &at, TermId identity, bool isSure) {
  const Object *found = at.tuple.find(identity);
  if (!found)
    return;
  Object block = *found;
  Stepper stepper(at, block);
  for (Case &each : refusingCases(at, block)) {
    if (!isSure && each.effect.doubt == Doubt::None)
      each.effect.doubt = Doubt::Aliased;
    Cases after;
    stepper.step(each, at.run->analysis.dereference,
                 at.run->terms.constant(1, Symbols::CountType), after);
  }
}

static void reportReach(Transfer &at, const Object &block, const Case &each,
                        const char *text) {
  at.report({.object = block.identity,
             .variant = block.variant,
             .effect = each.effect,
             .guard = each.guard,
             .text = text});
}

/// Whether other code has made the pointer, and so may have made it from any
/// that it was given.
static bool comesFromOutside(Run &run, TermId pointer) {
  const Terms &terms = run.terms;
  if (terms.hasAlternatives(pointer) && !terms.is(pointer, Form::Among))
    return true;
  return llvm::any_of(terms.leaves(pointer), [&](TermId leaf) {
    const Term &term = terms[leaf];
    if (term.kind != Term::Symbol || term.loss != Loss::None)
      return term.kind == Term::Lost || term.kind == Term::Version;
    const Call *maker = run.makerOf(leaf);
    return !(maker && maker->callee && run.program[maker->callee].isPure);
  });
}

/// A pointer that names no block may still lead into one that has been freed.
static void checkDetour(Transfer &at, TermId pointer) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  if (at.isSearch() || terms[pointer].isStorage())
    return;
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &block : all) {
    if (block.identity == identityOf(terms, pointer))
      continue;
    for (const Case &each : refusingCases(at, block)) {
      run.notes.set(Notes::AssumesDistinct);
      // A caller that passes one block by both names then gets its own summary.
      if (const TermId given = run.asGiven(identityOf(terms, pointer)))
        run.subjectOf(given);
      const bool isShared = (at.tuple.waysOf(block.identity) &
                             (Share::Exposed | Share::Handed)) != 0;
      if ((isComputed(terms, pointer) &&
           terms.contains(pointer, block.identity)) ||
          (isShared && comesFromOutside(run, pointer)))
        reportReach(at, block, each,
                    "a pointer that is not followed may lead to {} while it is "
                    "{state}");
    }
  }
}

void checkIsSet(Transfer &at, TermId pointer) {
  Terms &terms = at.run->terms;
  if (at.run->analysis.dereference && at.run->hasEvents && !at.isSearch() &&
      terms[rootOf(terms, pointer)].loss == Loss::Unset)
    at.giveUp(
        "a pointer is used that may not be set, or whose variable has ended");
}

void checkAccess(Transfer &at, TermId address) {
  checkIsSet(at, address);
  if (!followsBlocks(at))
    return;
  Terms &terms = at.run->terms;
  const TermId block = identityOf(terms, terms.address(address).base);
  check(at, terms.address(block).base, true);
  // A block may begin before the pointer that it is known by, with a header.
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &each : all)
    if (const Address start = terms.address(each.identity);
        start.base == terms.address(block).base &&
        start.base != each.identity &&
        (start.hasIndex() || start.offset <= terms.address(address).offset))
      check(at, each.identity, !start.hasIndex());
  // What a library says about a block may point into it.
  if (terms.is(block, Form::Answer))
    for (const TermId leaf : llvm::to_vector(terms.leaves(block)))
      check(at, leaf, false);
  for (const Alias &alias : aliasesOf(terms, block))
    if (at.tuple.facts.allows(terms, alias.condition, true))
      check(at, terms.address(alias.term).base, false);
  checkDetour(at, terms.address(address).base);
}

/// Whether a global still points to the block, or to what does.
static bool isInGlobal(Transfer &at, TermId identity) {
  Terms &terms = at.run->terms;
  return (terms[rootOf(terms, identity)].kind == Term::Global &&
          !at.tuple.memory.find(placeOf(terms, identity))) ||
         llvm::any_of(at.tuple.memory.all(), [&](const Slot &slot) {
           return terms[terms.address(slot.address).base].kind ==
                      Term::Global &&
                  leadsTo(at, slot.value, identity);
         });
}

void checkArguments(Transfer &at, const Call &call,
                    llvm::ArrayRef<TermId> arguments) {
  Run &run = *at.run;
  if (!followsBlocks(at) || call.isMacro)
    return;
  const Function *callee = call.callee ? &run.program[call.callee] : nullptr;
  // A library does not use what it has freed itself.
  if (callee && (callee->role == Role::Frees ||
                 (callee->inSystemHeader && callee->hasBody &&
                  run.program[at.frame->function].inSystemHeader)))
    return;
  for (const TermId value : arguments)
    if (run.terms[value].type.isPointer) {
      checkAccess(at, value);
      // A library goes on from where it has left a cursor, as `strsep` does.
      if (const Slot *cursor = at.tuple.memory.find(value);
          cursor &&
          run.terms.is(identityOf(run.terms, cursor->value), Form::Answer))
        checkAccess(at, cursor->value);
    }
  if (at.isSearch())
    return;
  const bool knowsGlobals =
      !callee || run.analysis.calls.isSearched(call.callee);
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &block : all)
    for (const Case &each : refusingCases(at, block)) {
      if ((knowsGlobals && isInGlobal(at, block.identity)) ||
          llvm::any_of(arguments, [&](TermId value) {
            return leadsTo(at, value, block.identity);
          }))
        reportReach(at, block, each,
                    "a callee can still find {} while it is {state}");
    }
}

static bool isGivenByLibrary(Run &run, TermId pointer) {
  const Term &term = run.terms[pointer];
  // As `alloca` gives, which no event makes.
  if (const Call *maker =
          term.kind == Term::Allocation ? run.makerOf(pointer) : nullptr;
      maker && maker->callee)
    return !run.analysis.isEventful(*maker) &&
           !run.program[maker->callee].hasBody;
  if (term.kind != Term::Symbol || term.loss != Loss::None)
    return run.terms.is(
        run.terms.is(pointer, Form::Stale) ? term.left : pointer, Form::Answer);
  const Call *maker = run.makerOf(pointer);
  return maker && maker->callee && maker->result &&
         run.program[maker->callee].inSystemHeader;
}

void checkOrigin(Transfer &at, const Object &block) {
  Terms &terms = at.run->terms;
  if (!at.run->analysis.dereference || at.isSearch())
    return;
  const TermId base = terms.unconverted(terms.address(block.identity).base);
  if (const Address place = terms.address(block.identity);
      terms[base].kind == Term::Global || place.offset > 0)
    at.report({.text = "{} is most likely not the start of a block",
               .name = at.run->spellings.lookup(block.identity)});
  // As `getcwd` makes none if it is given a buffer.
  const auto isUnmade = [&](const Case &each) {
    return each.effect.isAbsent && terms[base].kind == Term::Handle &&
           terms[base].origin() != at.site() &&
           each.guard.allows(terms, terms.isZero(base), false) &&
           at.tuple.facts.allows(terms, terms.isZero(base), false);
  };
  if (isGivenByLibrary(*at.run, base) || llvm::any_of(block.cases, isUnmade))
    at.report(
        {.text =
             "{} comes from a library function that is not known to allocate",
         .name = at.run->spellings.lookup(block.identity)});
}

void checkLoan(Transfer &at, const Share &how) {
  if (followsBlocks(at) && how.receiver &&
      at.run->program[how.receiver].keepsBuffer)
    if (const Object *block =
            at.tuple.find(at.run->terms.address(how.value).base))
      at.report(
          {.object = block->identity,
           .variant = block->variant,
           .text =
               "{} is lent to a library, which may use it in any later call"});
}

bool onlyUsesBlocks(const Run &run, FunctionId receiver) {
  if (!run.analysis.dereference || !receiver)
    return false;
  const Function &callee = run.program[receiver];
  return callee.isLeaf && !callee.keepsBuffer && !callee.keepsCallbacks &&
         !callee.setsHandler && callee.role == Role::None;
}

} // namespace pathverify
