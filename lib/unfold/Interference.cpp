#include "unfold/Interference.h"

namespace pathverify::threads {

/// Any further value of a variable counts as one that was lost track of.
constexpr size_t MaxValues = 12;

void Interference::noteWrite(const ThreadState &writer, const Access &access,
                             bool isFirst) {
  const auto [entry, isNew] =
      writes.insert({{writer.thread, access.address, access.bytes, access.cell},
                     {writer.thread, access}});
  grown |= isNew || (entry->second.isFirst && !isFirst);
  entry->second.isFirst &= isFirst;
  for (const FrameId child : writer.running)
    note(entry->second.beside, child);
}

/// False if the reader's own memory shows the write anyway.
bool Interference::isSeenBy(FrameId reader, const Write &write) const {
  if (write.thread == reader)
    return (names[reader].isAnonymous || restarted.contains(reader)) &&
           names.ownerOf(terms.address(write.access.address).base) != reader;
  const FrameId child = names.childTowards(write.thread, reader);
  return !child || write.beside.contains(child) ||
         names[write.thread].isAnonymous;
}

Hazards Interference::hazardsOf(FrameId reader, const Slot &read,
                                bool knowsFirst) const {
  Hazards found;
  bool isBlurredByReader = false;
  const bool isPrivate = terms[terms.address(read.address).base].isPrivate();
  for (const Write &write : llvm::make_second_range(writes))
    switch (overlap(program, terms, read, write.access)) {
    case Overlap::None:
      break;
    case Overlap::Certain:
      found.isContended |=
          isSeenBy(reader, write) && !(write.isFirst && knowsFirst);
      break;
    case Overlap::ByIndex:
      (isSeenBy(reader, write) ? found.isBlurred : isBlurredByReader) = true;
      break;
    case Overlap::ByPointer:
      if (!write.access.address)
        found.mayBeHit = true;
      else if (write.access.cell && !isPrivate &&
               !terms[terms.address(write.access.address).base].isPrivate())
        found.mayBeAliased = true;
    }
  found.isBlurred |= found.isContended && isBlurredByReader;
  return found;
}

int32_t Interference::numberOf(SharedVariable &variable, SharedValue value) {
  std::vector<SharedValue> &domain = variable.domain;
  const auto find = [&] {
    return llvm::find_if(domain, [&](const SharedValue &known) {
      return known.term == value.term &&
             known.isAnonymous == value.isAnonymous &&
             (value.term || known.values == value.values);
    });
  };
  if (find() == domain.end() && domain.size() >= MaxValues)
    value = {.values = ValueSet::allOf(variable.type)};
  const size_t number = find() - domain.begin();
  if (number == domain.size())
    domain.push_back({value.term, {}, value.isAnonymous});
  const ValueSet wider = domain[number].values | value.values;
  grown |= std::exchange(domain[number].values, wider) != wider;
  return static_cast<int32_t>(number);
}

void Interference::noteGuess(FrameId thread, TermId condition) {
  grown |= guessers[condition].insert(thread);
}

bool Interference::isGuessedByOthers(FrameId thread, TermId condition) const {
  return llvm::any_of(guessers.lookup(condition),
                      [&](FrameId other) { return other != thread; });
}

static void addUnknowns(const Terms &terms, TermId id,
                        llvm::SmallVectorImpl<TermId> &unknowns) {
  if (!id)
    return;
  const Term &term = terms[id];
  if (term.kind == Term::Operation) {
    addUnknowns(terms, term.left, unknowns);
    addUnknowns(terms, term.right, unknowns);
  } else if (term.kind != Term::Constant && !term.isStorage()) {
    unknowns.push_back(id);
  }
}

bool shareUnknowns(const Terms &terms, TermId first, TermId second) {
  llvm::SmallVector<TermId, 4> ofFirst, ofSecond;
  addUnknowns(terms, first, ofFirst);
  addUnknowns(terms, second, ofSecond);
  return llvm::any_of(
      ofFirst, [&](TermId each) { return llvm::is_contained(ofSecond, each); });
}

bool Interference::isRelatedToOthersGuess(FrameId thread,
                                          TermId condition) const {
  return llvm::any_of(llvm::make_first_range(guessers), [&](TermId other) {
    return isGuessedByOthers(thread, other) &&
           shareUnknowns(terms, condition, other);
  });
}

} // namespace pathverify::threads
