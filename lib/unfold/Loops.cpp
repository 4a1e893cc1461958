#include "unfold/Loops.h"

namespace pathverify::threads {

/// Two names may alternate, as the old and the new value of one variable do.
constexpr unsigned MinCrowdOrdinal = 2;

Loops::Loop &Loops::goRound(Spot head, size_t rank) {
  llvm::erase_if(loops, [&](const Loop &loop) {
    return loop.head.first == head.first && loop.rank < rank;
  });
  Loop *loop =
      llvm::find_if(loops, [&](const Loop &each) { return each.head == head; });
  if (loop == loops.end())
    loop = &loops.emplace_back(Loop{head, rank});
  ++loop->turns;
  return *loop;
}

void Loops::noteTest(FrameId frame, bool isKnown) {
  for (Loop &loop : loops)
    if (loop.head.first == frame && !loop.isCounted)
      loop.isCounted = isKnown;
}

void Loops::leave(FrameId frame) {
  llvm::erase_if(loops,
                 [&](const Loop &loop) { return loop.head.first == frame; });
}

/// Whether there are only so many values like it.
static bool isOfFew(const Terms &terms, TermId value) {
  const Term &term = terms[terms.unconverted(value)];
  if (term.kind == Term::Constant)
    return term.value >= -1 && term.value <= 1;
  return term.kind != Term::Operation && term.kind != Term::Initial;
}

static llvm::DenseSet<TermId> leavesOf(const ThreadState &state,
                                       const Terms &terms) {
  llvm::DenseSet<TermId> leaves = state.leavesHeld(terms, true);
  leaves.insert(state.published.begin(), state.published.end());
  return leaves;
}

std::vector<TermId> widen(ThreadState &state, const ThreadState &previous,
                          Terms &terms, const Names &names) {
  const llvm::DenseSet<TermId> older = leavesOf(previous, terms);
  for (const TermId leaf : leavesOf(state, terms))
    if (const NameId name = names.of(leaf);
        name && names[name].ordinal >= MinCrowdOrdinal && !older.contains(leaf))
      state.crowded.insert(names[name].made);

  std::vector<TermId> lost;
  for (Slot slot : state.memory.all().vec()) {
    const Slot *old = previous.memory.find(slot.address);
    if (!old || old->value == slot.value || isOfFew(terms, slot.value))
      continue;
    lost.push_back(slot.value);
    slot.value = lostValue(terms, terms[slot.value].type);
    state.memory.put(slot);
  }
  return lost;
}

} // namespace pathverify::threads
