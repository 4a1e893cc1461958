#include "verdict/Callbacks.h"

#include "transfer/CallbackEffects.h"

namespace pathverify {

/// The global that a subject lies in, or the global or field that it is read
/// from; none if it has no such place.
static std::pair<CellId, int64_t>
placeOf(Program &program, const Summary &summary, const Subject &subject) {
  const Term *term = &summary.terms[subject.identity.index];
  if (term->kind == Term::Initial)
    return {term->cell() && program[term->cell()].kind != Cell::Pointee
                ? term->cell()
                : CellId(),
            0};
  int64_t offset = 0;
  for (; term->is(Op::Add); term = &summary.terms[term->left.index])
    if (const Term &step = summary.terms[term->right.index];
        step.kind == Term::Constant)
      offset += step.value;
  return {term->kind == Term::Global ? term->cell() : CellId(), offset};
}

/// Whether unseen code is given an argument that is an object, or leads to one.
static bool handsOverSubject(const Summary &summary) {
  const auto isHanded = [&](TermId part) {
    return llvm::any_of(summary.rows, [&](const Tuple &row) {
      return llvm::any_of(row.shares, [&](const Share &share) {
        return share.value == part && (share.ways & Share::Handed) != 0;
      });
    });
  };
  return llvm::any_of(summary.subjects, [&](const Subject &subject) {
    TermId part = subject.identity;
    while (part && !isHanded(part))
      part = summary.terms[part.index].left;
    return static_cast<bool>(part);
  });
}

/// One that looks for its object where the summary's function has one, if one
/// of the two moves that object; else none.
static FunctionId findLateCallback(Analysis &analysis, FunctionId function,
                                   const Summary &summary) {
  Program &program = analysis.program;
  // What is a thread's own is not at stake once the thread has given it back,
  // unless a handler breaks in.
  const bool onlyIfKept =
      analysis.property.perThread && !summary.notes.has(Notes::SetsHandler);
  const auto isLate = [&](FunctionId callback) {
    if (!analysis.calls.isSearched(callback) ||
        !analysis.calls.reach(callback).hasEvents() ||
        analysis.property.isCounted || answersForItself(analysis, callback) ||
        (summary.subjects.empty() && summary.notes.holders.empty()))
      return false;
    const Summary &theirs =
        analysis.summaries.summaryOf(analysis, {callback, analysis.propertyId});
    if (theirs.isGivenUp)
      return true;
    for (const Subject &wanted : theirs.subjects) {
      const auto place = placeOf(program, theirs, wanted);
      if (analysis.property.perThread && wanted.isLeftMoved &&
          llvm::any_of(summary.subjects, [&](const Subject &own) {
            return own.declared.mayBe(wanted.declared);
          }))
        return true;
      if (onlyIfKept)
        continue;
      if (const CellId field = wanted.declared.inner;
          analysis.property.perThread && field && wanted.moves &&
          (llvm::is_contained(summary.notes.holders, field) ||
           llvm::any_of(summary.subjects, [&](const Subject &own) {
             return own.moves && own.declared.inner == field;
           })))
        return true;
      if (wanted.isLeftMoved && theirs.dependsOnArguments(wanted.identity) &&
          handsOverSubject(summary))
        return true;
      if (place.first &&
          (llvm::is_contained(summary.notes.holders, place.first) ||
           llvm::any_of(summary.subjects, [&](const Subject &own) {
             return (own.moves || wanted.moves) &&
                    placeOf(program, summary, own) == place;
           })))
        return true;
    }
    return false;
  };
  const auto &callbacks = summary.notes.callbacks;
  if (llvm::is_contained(callbacks, FunctionId()))
    return analysis.calls.findEventfulMention(function, isLate);
  const auto *found = llvm::find_if(callbacks, isLate);
  return found == callbacks.end() ? FunctionId() : *found;
}

static bool leavesObjectInArgument(Analysis &analysis, FunctionId callback) {
  if (!callback || !analysis.calls.reach(callback).makesObjects)
    return false;
  if (!analysis.calls.isSearched(callback))
    return llvm::any_of(analysis.program[callback].bindings,
                        [&](const Binding &each) {
                          return each.protocol == analysis.propertyId &&
                                 each.place == Binding::Written;
                        });
  const Summary &theirs =
      analysis.summaries.summaryOf(analysis, {callback, analysis.propertyId});
  const auto holdsNewObject = [&](const Slot &slot) {
    return theirs.dependsOnArguments(slot.address) &&
           theirs.mentionsHandle(slot.value);
  };
  return theirs.isGivenUp ||
         (theirs.makesObjects &&
          llvm::any_of(theirs.rows, [&](const Tuple &row) {
            return llvm::any_of(row.memory.all(), holdsNewObject);
          }));
}

std::string doubtAboutCallbacks(Analysis &analysis, FunctionId function,
                                const Summary &summary) {
  if (const FunctionId late = findLateCallback(analysis, function, summary))
    return "unseen code may keep '" + analysis.program[late].name +
           "', and run it later on an object that is used here";
  const Notes &notes = summary.notes;
  if (notes.has(Notes::UsesConstraint) &&
      llvm::any_of(llvm::concat<const FunctionId>(notes.callbacks, notes.tasks),
                   [&](FunctionId other) {
                     return !other || analysis.calls.reach(other).otherBindings;
                   }))
    return "a callback or a thread may have events of a constraint";
  for (const FunctionId callback : notes.callbacksOnLocals)
    if (!answersForItself(analysis, callback) &&
        leavesObjectInArgument(analysis, callback))
      return "unseen code may run '" + analysis.program[callback].name +
             "', which would leave a new object in a local variable";
  return {};
}

} // namespace pathverify
