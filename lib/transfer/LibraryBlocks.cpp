#include "transfer/LibraryBlocks.h"

namespace pathverify {

bool isInLibraryBlock(Transfer &at, TermId address) {
  const Terms &terms = at.run->terms;
  Program &program = at.run->program;
  const Term &block = terms[terms.address(address).base];
  if (!at.run->inlinesCalls || block.kind != Term::Allocation)
    return false;
  const Site origin = block.origin();
  const auto *call = program.body(origin.function)[origin.node].as<Call>();
  return program[origin.function].inSystemHeader && call &&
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

} // namespace pathverify
