#include "engine/Frames.h"

#include "engine/Renaming.h"
#include "engine/Stacks.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

using LeafSet = llvm::SmallDenseSet<TermId, 16>;

static void addLeaves(const Terms &terms, TermId term, LeafSet &leaves) {
  if (term)
    leaves.insert(terms.leaves(term).begin(), terms.leaves(term).end());
}

static std::vector<TermId> sorted(const LeafSet &leaves) {
  std::vector<TermId> all(leaves.begin(), leaves.end());
  llvm::sort(all);
  return all;
}

/// Splits `memory`, and adds the leaves of the callee's part to `reached`.
static Memory takeUnreachable(State &state, LeafSet &reached) {
  const Terms &terms = state.analysis().terms;
  Memory hidden = std::exchange(state.tuple.memory, {});
  for (size_t before = 0; before != hidden.all().size();) {
    before = hidden.all().size();
    hidden.erase([&](const Slot &slot) {
      if (!state.isExposed(slot.address) &&
          !reached.contains(terms.address(slot.address).base))
        return false;
      addLeaves(terms, slot.address, reached);
      addLeaves(terms, slot.value, reached);
      state.tuple.memory.put(slot);
      return true;
    });
  }
  return hidden;
}

Frame splitOffFrame(State &state, llvm::ArrayRef<Slot> arguments,
                    bool isRecursive) {
  const Terms &terms = state.analysis().terms;
  Tuple &tuple = state.tuple;
  Frame frame;
  if (isRecursive) {
    frame.stacks = cutStacks(state);
    frame.kept.relations = std::exchange(tuple.relations, {});
  }
  LeafSet reached(tuple.escaped.begin(), tuple.escaped.end());
  for (const Slot &argument : arguments)
    addLeaves(terms, argument.value, reached);
  for (const TermId term : tuple.countedTerms())
    addLeaves(terms, term, reached);
  // It has to go along, or the callee would begin to follow another.
  if (const Object *object = state.created())
    reached.insert(object->identity);

  frame.kept.memory = takeUnreachable(state, reached);
  frame.kept.exception = tuple.exception;
  const bool keepsInputs =
      state.analysis().alphabet.constraints().keepsArguments;
  const auto isHidden = [&](TermId term, bool seesInputs) {
    return term && llvm::any_of(terms.leaves(term), [&](TermId leaf) {
             return !reached.contains(leaf) &&
                    !(seesInputs && terms[leaf].kind == Term::Input);
           });
  };
  llvm::erase_if(tuple.objects, [&](const Object &object) {
    const bool stays = state.follows(object) && isHidden(object.identity, true);
    if (stays)
      frame.kept.objects.push_back(object);
    return stays;
  });
  frame.kept.facts = tuple.facts;
  tuple.facts.forget(
      [&](const Fact &fact) { return isHidden(fact.term, keepsInputs); });
  frame.kept.facts.forget(
      [&](const Fact &fact) { return !isHidden(fact.term, keepsInputs); });

  LeafSet leaves(state.context->pinned.begin(), state.context->pinned.end());
  frame.kept.forEachTerm([&](TermId term) { addLeaves(terms, term, leaves); });
  for (const Object &object : frame.stacks)
    for (const Surplus &surplus : object.surpluses)
      addLeaves(terms, surplus.length, leaves);
  frame.leaves = sorted(leaves);
  return frame;
}

std::vector<TermId> sharedLeaves(const Terms &terms, const Tuple &tuple,
                                 llvm::ArrayRef<Slot> arguments,
                                 const Frame &frame) {
  LeafSet leaves;
  tuple.forEachTerm([&](TermId term) { addLeaves(terms, term, leaves); });
  for (const Slot &argument : arguments)
    addLeaves(terms, argument.value, leaves);
  std::vector<TermId> shared;
  llvm::copy_if(frame.leaves, std::back_inserter(shared),
                [&](TermId leaf) { return leaves.contains(leaf); });
  return shared;
}

Tuple avoidClashes(Terms &terms, const Tuple &ending,
                   llvm::ArrayRef<TermId> pinned, const Frame &frame) {
  LeafSet used;
  ending.forEachTerm([&](TermId term) { addLeaves(terms, term, used); });
  Renaming names;
  for (const TermId leaf : sorted(used)) {
    const Term &term = terms[leaf];
    if (term.kind == Term::Input || term.kind == Term::Local ||
        llvm::binary_search(pinned, leaf) ||
        !llvm::binary_search(frame.leaves, leaf))
      continue;
    TermId name = leaf;
    for (uint32_t ordinal = 0;
         used.contains(name) || llvm::binary_search(frame.leaves, name);
         ++ordinal)
      name = terms.leaf(term.kind, term.value, term.type, ordinal);
    used.insert(name);
    names[leaf] = name;
  }
  return renamed(terms, ending, names);
}

bool restoreFrame(State &state, const Frame &frame) {
  Terms &terms = state.analysis().terms;
  Tuple &tuple = state.tuple;
  llvm::append_range(tuple.objects, frame.kept.objects);
  restoreStacks(state, frame.stacks);
  tuple.relations.append(frame.kept.relations);
  for (const Slot &slot : frame.kept.memory.all())
    tuple.memory.put(slot);
  return llvm::all_of(frame.kept.facts.all(), [&](const Fact &fact) {
    return tuple.facts.restrict(terms, fact.term, fact.values);
  });
}

} // namespace pathverify
