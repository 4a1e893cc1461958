#include "transfer/Learned.h"

#include "transfer/Accesses.h"
#include "transfer/Events.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

void guessBorrowing(Transfer &at, const Call &call, const CallValues &values,
                    Transfer::Sink fork) {
  Run &run = *at.run;
  const Object *object = at.tuple.find(at.followed);
  if (!object || llvm::none_of(object->cases, [&](const Case &each) {
        return each.effect.doubt == Doubt::None &&
               isUnfinished(at, *object, each.effect);
      }))
    return;
  if (run.unnameable) {
    at.choices.onlyBorrows =
        llvm::none_of(call.arguments, [&](const Argument &argument) {
          return argument.declared.inner == run.unnameable;
        });
    if (at.choices.onlyBorrows)
      return;
  }
  if (!call.callee || call.dynamicType || call.isMacro ||
      run.analysis.isEventful(call.callee) ||
      (run.program[call.callee].inSystemHeader &&
       run.program[call.callee].hasBody) ||
      (run.analysis.calls.isSearched(call.callee) &&
       run.analysis.calls.reach(call.callee).unseen.empty()))
    return;
  const Habit *habit = nullptr;
  for (const auto [index, value] : llvm::enumerate(values.arguments)) {
    if (run.terms.constantValue(value) || !leadsTo(at, value, at.followed))
      continue;
    if (habit && !habit->isCertain)
      return;
    habit = run.analysis.habits.borrowing(call.callee, index);
    if (!habit)
      return;
  }
  if (!habit)
    return;
  if (habit->isCertain) {
    at.choices.onlyBorrows = true;
    at.choices.habit = habit;
  } else if (call.result && !run.analysis.calls.isSearched(call.callee)) {
    Transfer lending = at;
    lending.choices.onlyBorrows = true;
    lending.choices.habit = habit;
    fork(std::move(lending));
  }
}

bool fitsHabit(Transfer &at, TermId result) {
  const Habit *habit = at.choices.habit;
  return !habit || habit->isCertain ||
         (result && at.restrict(result, habit->results));
}

/// `offset` is where in its output the call puts the object.
static void openOne(Transfer opening, const Call &call,
                    const CallValues &values, int64_t offset,
                    llvm::function_ref<void(Transfer &&, TermId)> fork) {
  Run &run = *opening.run;
  const Habit &habit = *opening.choices.habit;
  const TermId handle = opening.fresh(Term::Handle, habit.type);
  const ValueSet all = ValueSet::allOf(habit.type);
  const TermId result = habit.output ? values.result : handle;
  if (!opening.restrict(handle, habit.type.isPointer
                                    ? all.without(0)
                                    : ValueSet(StandardNumbers, all.max())) ||
      (call.result && !fitsHabit(opening, result)))
    return;
  emitEvents(std::move(opening), {values.arguments, handle}, {&habit.opens},
             [&](Transfer &&opened, TermId) {
               if (habit.output) {
                 write(opened, {run.terms.advance(
                                    values.arguments[*habit.output], offset),
                                handle, run.program.pointeeCell(habit.type)});
                 run.spellings[handle] = call.arguments[*habit.output].span;
               }
               fork(std::move(opened), result);
             });
}

void guessOpening(const Transfer &at, const Call &call,
                  const CallValues &values,
                  llvm::function_ref<void(Transfer &&, TermId)> fork) {
  const auto &openers = at.run->analysis.habits.openers();
  const auto found = openers.find(at.choices.callee);
  if (found == openers.end() || at.followed || at.frame->caller)
    return;
  const Habit &habit = found->second;
  if (habit.output ? *habit.output >= values.arguments.size() : !call.result)
    return;
  for (const int64_t offset : habit.offsets) {
    Transfer opening = at;
    opening.choices.habit = &habit;
    if (habit.isRare)
      opening.doubt = Doubt::GuessedOpener;
    openOne(std::move(opening), call, values, offset, fork);
  }
}

} // namespace pathverify
