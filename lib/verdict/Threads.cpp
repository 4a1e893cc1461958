// Whether a root's threads have a say in its verdict.
#include "model/MemberNames.h"
#include "unfold/Slice.h"
#include "verdict/Contracts.h"
#include "verdict/Interleavings.h"
#include "verdict/Interrupts.h"

namespace pathverify {

/// Where a root has a verdict without its threads, they get this part of the
/// budget to overturn it.
constexpr unsigned SecondOpinionShare = 8;

/// The global that an object is read from, as `stderr` is; else none.
static CellId globalHolding(const Proof &proof, const GivenObject &object) {
  const PackedTerms &terms = proof.summary->terms;
  const Term &identity =
      terms[proof.summary->subjects[object.subject].identity.index];
  return identity.kind == Term::Initial &&
                 terms[identity.left.index].kind == Term::Global
             ? terms[identity.left.index].cell()
             : CellId();
}

/// Whether each task is right by itself and keeps the objects that it makes to
/// itself, and all that the threads share rests in one state.
static bool keepApart(Analysis &analysis, const Root &root, const Proof &own,
                      RulingOn rulingOn) {
  if (!analysis.property.hasObject())
    return false;
  llvm::SmallVector<CellId> borrowed;
  Configuration rest;
  for (const FunctionId task : analysis.calls.eventfulMentions(root.function)) {
    if (!analysis.calls.isSearched(task) ||
        analysis.calls.reach(task).startsThread)
      return false;
    const Ruling &ruling = rulingOn(task);
    if (ruling.result && ruling.result->verdict != Verdict::Verified)
      return false;
    for (const GivenObject &object : ruling.proof.objects) {
      borrowed.push_back(globalHolding(ruling.proof, object));
      if (!object.restsIn || !borrowed.back() ||
          (rest && rest != object.restsIn))
        return false;
      rest = object.restsIn;
    }
    if (threads::Slice(analysis, task).mayPublishObjects())
      return false;
  }
  if (borrowed.empty())
    return true;
  const threads::Slice slice(analysis, root.function);
  return llvm::none_of(
             borrowed,
             [&](CellId cell) { return slice.mayHoldObject(cell); }) &&
         llvm::all_of(own.objects, [&](const GivenObject &object) {
           return object.restsIn == rest;
         });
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

/// Whether all that the root and its threads do to objects from outside leaves
/// those as they are, in whatever order.
static bool areEventsInert(Analysis &analysis, const Root &root) {
  return root.kind == Root::Callable && analysis.property.variants.empty() &&
         restingState(*analysis.property.acceptor,
                      analysis.calls.eventsLedTo(root.function));
}

/// Whether a thread that it starts writes a global which it, or a callee with
/// events, tests.
static bool testsWhatTasksWrite(Analysis &analysis, const Root &root,
                                const Notes &notes) {
  Program &program = analysis.program;
  std::vector<FunctionId> functions =
      analysis.calls.calleesWithEvents(root.function);
  functions.push_back(root.function);
  bool tests = false;
  for (const FunctionId function : functions)
    for (const Node &node : program.body(function).nodes)
      if (const auto *test = node.as<Assume>())
        program.walk(test->condition, [&](const Expr &expr) {
          tests =
              tests || (expr.op == Op::Load &&
                        program[expr.cell()].kind == Cell::Global &&
                        llvm::any_of(notes.tasks, [&](FunctionId task) {
                          return task && analysis.calls.writes(task).mayChange(
                                             program, expr.cell());
                        }));
        });
  return tests;
}

/// Its threads would meet the same callee, and fare no better.
static bool isUndecidedForCallee(const Ruling &own, RulingOn rulingOn) {
  return own.isDear && own.result->violations.empty() &&
         llvm::any_of(own.proof.sources().all, [&](FunctionId source) {
           return source && rulingOn(source).isDear;
         });
}

/// Each thread has its own automata, so the others matter only for what they
/// write. They may show a bad path that the root's proof has allowed for.
static Ruling withOtherHolders(Analysis &analysis, const Root &root, Ruling own,
                               RulingOn rulingOn) {
  if (!own.result || own.result->verdict != Verdict::Inconclusive ||
      isUndecidedForCallee(own, rulingOn) || root.kind == Root::Callable ||
      !testsWhatTasksWrite(analysis, root, own.proof.summary->notes))
    return own;
  Result all =
      judgeInterleavings(analysis, root, budgetOfThreads(analysis, root));
  for (Violation &violation : all.violations)
    addViolation(*own.result, std::move(violation));
  return own;
}

/// The root's own faults stand if there are too many interleavings to tell.
static Ruling withInterrupts(Analysis &analysis, const Root &root, Ruling own) {
  Result all =
      judgeInterleavings(analysis, root, budgetOfThreads(analysis, root));
  if (own.result && own.result->verdict == Verdict::Violated &&
      all.reason == ThreadsOutOfBudget)
    return own;
  own.hidesCallees = false;
  own.causes.clear();
  own.result = std::move(all);
  return own;
}

static bool returnsNewObject(Analysis &analysis, FunctionId task) {
  if (!analysis.calls.isSearched(task) ||
      !analysis.calls.reach(task).makesObjects)
    return false;
  const Summary &summary =
      analysis.summaries.summaryOf(analysis, {task, analysis.propertyId});
  const auto isLeftOver = [&](const Object &object) {
    return summary.terms[object.identity.index].kind == Term::Handle;
  };
  return llvm::any_of(summary.rows, [&](const Tuple &row) {
    return llvm::any_of(row.objects, isLeftOver) &&
           llvm::any_of(row.variables.all(), [&](const Slot &result) {
             return result.cell &&
                    summary.terms[result.value.index].kind != Term::Constant;
           });
  });
}

static bool mayEndByThrow(Analysis &analysis, FunctionId task) {
  return analysis.calls.isSearched(task) && analysis.calls.reach(task).throws &&
         llvm::any_of(analysis.summaries
                          .summaryOf(analysis, {task, analysis.isEventful(task)
                                                          ? analysis.propertyId
                                                          : ProtocolId()})
                          .rows,
                      [](const Tuple &row) {
                        return row.isAbrupt &&
                               row.exception.kind == Exception::Thrown;
                      });
}

bool endsThreadLocal(Analysis &analysis, FunctionId function) {
  // No other destructor is ever mentioned.
  return llvm::any_of(analysis.calls.eventfulMentions(function),
                      [&](FunctionId kept) {
                        return isDestructor(analysis.program[kept].name);
                      });
}

/// Empty unless a thread may end in a way that is not followed.
static llvm::StringRef doubtAboutEnds(Analysis &analysis, const Root &root,
                                      const Notes &notes) {
  CallGraph &calls = analysis.calls;
  for (const FunctionId task : notes.tasks) {
    if (task && calls.reach(root.function).hasEvents() &&
        mayEndByThrow(analysis, task))
      return "a thread may throw, and a future would pass that on";
    if (task && !calls.leadsToEvents(task))
      continue;
    if (calls.reach(root.function).cancelsThread)
      return "a thread with events may be cancelled";
    if (task && returnsNewObject(analysis, task))
      return "a thread may return a new object, which is not followed";
    if (endsThreadLocal(analysis, task ? task : root.function))
      return EndsThreadLocal;
  }
  return {};
}

static Ruling withEventsOfThreads(Analysis &analysis, const Root &root,
                                  Ruling own, RulingOn rulingOn) {
  if (!analysis.property.perThread && !analysis.property.isCounted &&
      !interruptsOf(analysis, root).empty())
    return withInterrupts(analysis, root, std::move(own));
  const Notes &notes = own.proof.summary->notes;
  // Each function answers for its own references, in whatever thread.
  if (notes.tasks.empty() || analysis.property.isCounted ||
      analysis.property.observesLocks)
    return own;
  const bool isTooLarge =
      notes.has(Notes::RanOutOfBudget) && !own.proof.holds();
  if ((!own.result || own.result->verdict != Verdict::Violated) && !isTooLarge)
    if (const llvm::StringRef doubt = doubtAboutEnds(analysis, root, notes);
        !doubt.empty()) {
      own.result = Result{.reason = doubt.str()};
      return own;
    }
  if (analysis.property.perThread)
    return withOtherHolders(analysis, root, std::move(own), rulingOn);
  // Interleavings do not follow what a library throws.
  if ((notes.has(Notes::ThrowsByDesign) && own.result &&
       own.result->verdict == Verdict::Inconclusive) ||
      isTooLarge || isUndecidedForCallee(own, rulingOn) ||
      areEventsInert(analysis, root))
    return own;
  const bool isEventful =
      llvm::any_of(notes.tasks,
                   [&](FunctionId task) {
                     return task ? analysis.calls.leadsToEvents(task)
                                 : !analysis.calls
                                        .eventfulMentions(root.function)
                                        .empty();
                   }) &&
      !keepApart(analysis, root, own.proof, rulingOn);
  if (isEventful && (!own.result || own.result->verdict != Verdict::Violated))
    own.result = Result{.reason = "a thread with events is started"};
  // Threads without events may still change what the root tests. What is too
  // large for one thread is too large for several.
  if (!own.result || notes.has(Notes::RanOutOfBudget) ||
      (!isEventful && !notes.has(Notes::TestsMemory) &&
       !notes.has(Notes::AssumesStablePath) &&
       own.result->verdict == Verdict::Verified))
    return own;

  const bool isSwayed =
      !isEventful && testsWhatTasksWrite(analysis, root, notes);
  Result all = judgeInterleavings(
      analysis, root,
      isEventful || isSwayed ? budgetOfThreads(analysis, root)
                             : analysis.options.budget / SecondOpinionShare);
  if (all.verdict == Verdict::Violated &&
      own.result->verdict == Verdict::Violated) {
    addFaultsOfThreads(*own.result, std::move(all));
  } else if (all.verdict == Verdict::Verified
                 ? own.result->verdict != Verdict::Verified
                 : all.verdict == Verdict::Violated ||
                       (isSwayed && all.reason == ThreadsOutOfBudget) ||
                       (isEventful &&
                        own.result->verdict != Verdict::Violated)) {
    own.hidesCallees &= all.verdict == Verdict::Inconclusive;
    own.causes.clear();
    own.result = std::move(all);
  }
  return own;
}

Ruling judgeWithThreads(Analysis &analysis, const Root &root, Ruling own,
                        RulingOn rulingOn) {
  const bool sharesBlocks =
      analysis.dereference && !own.proof.summary->notes.tasks.empty();
  Ruling all = withEventsOfThreads(analysis, root, std::move(own), rulingOn);
  if (sharesBlocks && all.result && all.result->verdict == Verdict::Verified)
    all.result =
        Result{.reason = "the uses of a block are not followed across threads"};
  return all;
}

} // namespace pathverify
