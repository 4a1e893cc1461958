#include "transfer/LibraryBlocks.h"

#include "transfer/Accesses.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

bool isInLibraryBlock(Transfer &at, TermId address) {
  const Terms &terms = at.run->terms;
  Program &program = at.run->program;
  const TermId block = terms.address(address).base;
  if (!at.run->inlinesCalls || terms[block].kind != Term::Allocation)
    return false;
  const Call *call = at.run->makerOf(block);
  return program[terms[block].origin().function].inSystemHeader && call &&
         llvm::any_of(call->arguments, [&](const Argument &size) {
           return program[size.value].op != Op::Constant;
         });
}

bool isHeldByLibrary(Transfer &at, TermId identity) {
  return llvm::any_of(at.tuple.memory.all(), [&](const Slot &slot) {
    return isInLibraryBlock(at, slot.address) &&
           at.run->terms.contains(slot.value, identity);
  });
}

/// Whether `address` is read by way of a pointer in those bytes.
static bool isLinkedFrom(Terms &terms, TermId address, const Access &bytes) {
  return llvm::any_of(namesOf(terms, address).all, [&](TermId name) {
    const TermId link = identityOf(terms, terms.address(name).base);
    return terms[link].kind == Term::Initial &&
           (liesIn(terms, terms[link].left, bytes) ||
            isLinkedFrom(terms, terms[link].left, bytes));
  });
}

void doubtHandlesIn(Transfer &at, const Access &bytes, llvm::StringRef why,
                    bool followsLinks) {
  Terms &terms = at.run->terms;
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    const auto holdsIt = [&](const Slot &slot) {
      if (!slot.isWritten)
        return false;
      if (!followsLinks)
        return liesIn(terms, slot.address, bytes) &&
               identityOf(terms, slot.value) == object.identity;
      return (liesIn(terms, slot.address, bytes) ||
              isLinkedFrom(terms, slot.address, bytes)) &&
             contentsOf(at, slot.value).contains(object.identity);
    };
    if (terms[object.identity].kind != Term::Handle ||
        llvm::none_of(at.tuple.memory.all(), holdsIt))
      continue;
    for (const Case &each : possibleCases(at, object))
      if (isUnfinished(at, object, each.effect))
        at.report({.guard = each.guard,
                   .text = why.str(),
                   .name = at.run->spellings.lookup(object.identity)});
  }
}

void doubtDroppedElements(Transfer &at, const CallValues &values) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  const FunctionId method = at.choices.callee;
  const auto isHandle = [&](const Object &object) {
    return terms[object.identity].kind == Term::Handle;
  };
  if (llvm::none_of(at.tuple.objects, isHandle) || values.arguments.empty() ||
      !run.program[method].inSystemHeader ||
      run.program[at.frame->function].inSystemHeader ||
      run.analysis.calls.reach(method).hasEvents())
    return;
  const Argument &receiver = at.current().as<Call>()->arguments.front();
  const TermId address = resolve(terms, values.arguments.front());
  if (!receiver.writable || receiver.pointeeBytes == 0 ||
      terms[terms.address(address).base].isPrivate())
    return;
  if (const Writes &writes = run.analysis.calls.writes(method);
      writes.anything || writes.cells.any())
    doubtHandlesIn(at, {address, receiver.pointeeBytes},
                   "{} is left in a container, which may have dropped it",
                   /*followsLinks=*/true);
}

} // namespace pathverify
