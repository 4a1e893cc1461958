// Whether a root's threads have a say in its verdict.
#include "engine/Interleavings.h"
#include "unfold/Slice.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Where a root has a verdict without its threads, they get this part of the
/// budget to overturn it. So do those of a program that is too large to search
/// whole.
constexpr unsigned SecondOpinionShare = 8;

/// The global that an object is read from, as `stderr` is; else none.
static CellId globalHolding(const Terms &terms, TermId identity) {
  if (terms[identity].kind != Term::Initial)
    return {};
  const Term &place = terms[terms[identity].left];
  return place.kind == Term::Global ? place.cell() : CellId();
}

static threads::Slice sliceOf(Analysis &analysis, FunctionId root) {
  return {analysis.program, analysis.rules, analysis.calls, analysis.propertyId,
          root};
}

/// If all that `task` does is right by itself, and it keeps the objects that it
/// makes to itself: the others that it uses.
static std::optional<std::vector<GivenObject>> borrowedBy(Analysis &analysis,
                                                          FunctionId task) {
  if (const auto known = analysis.borrowings.find(task);
      known != analysis.borrowings.end())
    return known->second;
  analysis.borrowings[task] = std::nullopt;
  if (!analysis.calls.isSearched(task) ||
      analysis.calls.reach(task).startsThread)
    return std::nullopt;
  const Ruling ruling = judgeOwnThread(analysis, {task, Root::Callable});
  if ((ruling.result && ruling.result->verdict != Verdict::Verified) ||
      sliceOf(analysis, task).mayPublishObjects())
    return std::nullopt;
  return analysis.borrowings[task] = ruling.givenObjects;
}

/// The ruling on the root's own thread, if no other thread's events can clash
/// with its own.
static std::optional<Ruling> judgeApart(Analysis &analysis, const Root &root) {
  if (!analysis.property.hasObject())
    return std::nullopt;
  std::vector<GivenObject> borrowed;
  for (const FunctionId task : analysis.calls.eventfulMentions(root.function)) {
    const auto objects = borrowedBy(analysis, task);
    if (!objects)
      return std::nullopt;
    llvm::append_range(borrowed, *objects);
  }
  const auto restsAlike = [&](const GivenObject &object) {
    return borrowed.empty() ||
           (object.restsIn && object.restsIn == borrowed.front().restsIn);
  };
  if (!llvm::all_of(borrowed, restsAlike))
    return std::nullopt;
  if (!borrowed.empty()) {
    const threads::Slice slice = sliceOf(analysis, root.function);
    for (const GivenObject &object : borrowed)
      if (const CellId global = globalHolding(analysis.terms, object.identity);
          !global || slice.mayHoldObject(global))
        return std::nullopt;
  }
  analysis.areTasksApart = true;
  Ruling ruling = judgeOwnThread(analysis, root);
  analysis.areTasksApart = false;
  if (!llvm::all_of(ruling.givenObjects, restsAlike))
    return std::nullopt;
  return ruling;
}

/// One thread's own faults are best told without the others.
static void addFaultsOfThreads(Result &own, Result all) {
  for (Violation &violation : all.violations)
    if (!violation.thread.empty() &&
        llvm::none_of(own.violations, [&](const Violation &known) {
          return known.position == violation.position;
        }))
      addViolation(own, std::move(violation));
}

static Ruling judgeInCompany(Analysis &analysis, const Root &root, Ruling own) {
  if (own.company == Company::Eventful && !own.ranOutOfBudget)
    if (std::optional<Ruling> apart = judgeApart(analysis, root))
      own = std::move(*apart);
  // Threads without events may still change what the root tests.
  const bool isEventful = own.company == Company::Eventful;
  if (!own.result || (!isEventful && !own.readsMemory &&
                      own.result->verdict != Verdict::Violated))
    return own;
  // What is too large for one thread is too large for several.
  if (own.result->verdict != Verdict::Verified &&
      (own.ranOutOfBudget || analysis.isStrained()))
    return own;

  const bool isSecondary = !isEventful || analysis.summaries;
  Result all = judgeInterleavings(analysis, root,
                                  analysis.budget() /
                                      (isSecondary ? SecondOpinionShare : 1));
  if (all.verdict == Verdict::Violated &&
      own.result->verdict == Verdict::Violated)
    addFaultsOfThreads(*own.result, std::move(all));
  else if (all.verdict == Verdict::Verified
               ? own.result->verdict != Verdict::Verified
               : all.verdict == Verdict::Violated ||
                     (isEventful && own.result->verdict != Verdict::Violated))
    return {.result = std::move(all)};
  return own;
}

Ruling judgeRoot(Analysis &analysis, const Root &root) {
  Ruling own = judgeOwnThread(analysis, root);
  if (own.company == Company::None || !own.result || analysis.guide ||
      (analysis.summaries &&
       analysis.summaries->isTooLargeToUnfold(root.function)))
    return own;
  Footprint footprint = own.footprint;
  Ruling all = judgeInCompany(analysis, root, std::move(own));
  footprint.isSelfContained &=
      !all.result || all.result->verdict == Verdict::Verified;
  all.footprint = std::move(footprint);
  return all;
}

} // namespace pathverify
