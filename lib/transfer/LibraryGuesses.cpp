#include "transfer/LibraryGuesses.h"

#include "transfer/Sharing.h"

namespace pathverify {

/// Adds what the `bytes` at `pointer` hold; for 0, all of its block.
static void addContents(Transfer &at, TermId pointer, uint64_t bytes,
                        llvm::SmallSetVector<TermId, 4> &reached) {
  Terms &terms = at.run->terms;
  const Address start = terms.address(resolve(terms, pointer));
  for (const Slot &slot : at.tuple.memory.all()) {
    const Address place = terms.address(slot.address);
    if (place.base != start.base ||
        (bytes != 0 && place.stem == start.stem &&
         static_cast<uint64_t>(place.offset - start.offset) >= bytes))
      continue;
    for (const TermId name : namesOf(terms, slot.value).all)
      if (terms.address(name).base != start.base)
        reached.insert(name);
  }
}

bool passesObject(Transfer &at, const CallValues &values,
                  llvm::function_ref<bool(TermId)> isWanted) {
  Terms &terms = at.run->terms;
  llvm::SmallSetVector<TermId, 4> reached;
  for (const auto [argument, value] :
       llvm::zip(at.current().as<Call>()->arguments, values.arguments)) {
    if (llvm::any_of(namesOf(terms, value).all, isWanted))
      return true;
    addContents(at, value, argument.pointeeBytes, reached);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    if (isWanted(reached[next]))
      return true;
    addContents(at, reached[next], 0, reached);
  }
  return false;
}

void handOverContents(Transfer &at, TermId pointer, uint64_t bytes,
                      FunctionId receiver) {
  if (!at.run->analysis.hasHandles || bytes == 0)
    return;
  llvm::SmallSetVector<TermId, 4> contents;
  addContents(at, pointer, bytes, contents);
  for (const TermId value : contents)
    if (at.tuple.find(value))
      share(at, {value, Share::Handed, receiver});
}

bool worksOnOwnStorage(Transfer &at, llvm::ArrayRef<TermId> arguments) {
  Terms &terms = at.run->terms;
  for (const TermId argument : arguments) {
    const TermId base = terms.address(resolve(terms, argument)).base;
    if (!terms[base].type.isPointer || terms.constantValue(base))
      continue;
    if (!terms[base].isPrivate())
      return false;
    const auto liesThere = [&](const auto &part) {
      return terms.address(part.address).base == base;
    };
    if (llvm::any_of(at.tuple.memory.all(), liesThere) ||
        llvm::any_of(at.tuple.regions, liesThere))
      return true;
  }
  return false;
}

static void doubtPath(Transfer &at) {
  if (at.doubt == Doubt::None)
    at.doubt = Doubt::GuessedValue;
}

void allowForLibrary(Transfer &at, const Summary &summary,
                     const CallValues &values) {
  Run &run = *at.run;
  if (!run.program[at.choices.callee].inSystemHeader)
    return;
  // It may turn a number into a text, and that back.
  if (!run.program[at.frame->function].inSystemHeader &&
      summary.subjects.empty())
    for (const TermId value : values.arguments)
      if (!run.terms[value].type.isPointer &&
          run.terms[identityOf(run.terms, value)].kind == Term::Handle)
        share(at, {value, Share::Shown});
  const bool isInexact = summary.notes.has(Notes::IsInexact);
  const auto isFollowed = [&](TermId name) { return name == at.followed; };
  if (isInexact && at.followed && run.analysis.hasHandles &&
      passesObject(at, values, isFollowed))
    doubtPath(at);
}

void doubtIfLibraryGuess(Transfer &at, TermId tested) {
  Terms &terms = at.run->terms;
  if (llvm::any_of(
          terms.leaves(tested),
          [&](TermId leaf) { return terms[leaf].loss == Loss::Library; }) &&
      !at.tuple.facts.valuesOf(terms, tested).single())
    doubtPath(at);
}

} // namespace pathverify
