#include "engine/Assumptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

void Assumptions::note(const Run &run) {
  const Analysis &analysis = run.analysis;
  usedUserConstraint |= run.usedUserConstraint;
  assumedDistinct |= run.assumedDistinct;
  assumedSuccess |= run.assumedSuccess;
  assumedStablePath |=
      run.assumedStablePath || !analysis.alphabet.isThorough() ||
      (run.subject && analysis.terms.readsInitialMemory(run.subject));
  lackedTraits |=
      run.subject && !analysis.property.variants.empty() &&
      run.subjectSighting.acceptor == analysis.property.acceptor.get();
  for (const CellId id : analysis.alphabet.constraints().variables) {
    const Cell &cell = analysis.program[id];
    usedArithmetic |= cell.type.isSigned;
    usedMemory |= cell.inMemory && cell.kind != Cell::Local;
  }
}

std::vector<std::string> Assumptions::describe(Analysis &analysis,
                                               const Root &root) const {
  std::vector<std::string> all;
  const auto add = [&](bool isReliedOn, std::string text) {
    if (isReliedOn)
      all.push_back(std::move(text));
  };
  const Reach &reach = analysis.calls.reach(root.function);
  std::vector<std::string> unseen;
  for (const FunctionId function : reach.unseen)
    unseen.push_back("'" + analysis.program[function].name + "'");
  add(!unseen.empty(),
      "functions with no visible body emit no event, such as " +
          llvm::join(unseen, ", "));
  add(reach.throwsUnseen, "unseen code throws only into a visible handler");
  add(usedArithmetic || usedThreads, "signed arithmetic does not overflow");
  add(usedMemory, "memory is sequentially consistent, and no other thread "
                  "changes a tested value without a wait in between");
  add(usedThreads, "memory is sequentially consistent, and only the threads "
                   "that are seen to start take part");
  add(usedThreads, "unseen code releases no lock that it did not take");
  add(usedMemory || usedThreads,
      "a value is not written through a pointer of another type");
  add(usedMemory, "a library function that cannot throw changes fields only "
                  "through its arguments");
  add(assumedDistinct, "objects reached in different ways are different");
  add(assumedStablePath, "unseen code and other pointers do not change the "
                         "way to an object");
  add(assumedSuccess, "a call whose result is not tested succeeds");
  for (const Protocol::Variant &variant : analysis.property.variants)
    add(lackedTraits,
        "an object is not " + analysis.rules.traits[variant.trait.index].name +
            " unless its type, its initialisation or a rule says so");
  for (const Protocol &protocol : analysis.rules.protocols)
    add(usedUserConstraint && protocol.isConstraint,
        "the constraint '" + protocol.name + "' holds");
  return all;
}

} // namespace pathverify
