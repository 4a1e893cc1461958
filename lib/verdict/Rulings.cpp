#include "verdict/Rulings.h"

#include "verdict/Harmless.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

Rulings::Rulings(Analysis &analysis) : analysis(analysis) {
  for (const Root &root : analysis.program.roots)
    roots.insert(root.function);
}

bool mayReachEvents(Analysis &analysis, FunctionId root) {
  if (!analysis.calls.isSearched(root))
    return false;
  const Reach &reach = analysis.calls.reach(root);
  // A task's or a callback's events count only where one automaton sees all.
  const bool sharesEvents =
      !analysis.property.hasObject() ||
      (reach.startsThread && !analysis.property.perThread);
  return reach.hasEvents() ||
         (sharesEvents && analysis.calls.leadsToEvents(root));
}

Ruling Rulings::judgeOwnThreadOf(const Root &root) {
  return judgeOwnThread(
      analysis, root, !roots.contains(root.function),
      [&](FunctionId callee) { return treatmentOf(root.function, callee); });
}

// Callees come first, so that the machine's stack stays small.
const Ruling &Rulings::ownRulingOn(FunctionId function) {
  for (llvm::SmallVector<FunctionId> pending{function}; !pending.empty();) {
    const FunctionId next = pending.back();
    const size_t waiting = pending.size();
    if (!ownRulings.contains(next))
      for (const FunctionId source : proofOf(next).sources().all)
        if (source && !ownRulings.contains(source) &&
            !analysis.calls.areInOneCycle(next, source) &&
            !proofOf(source).holds() && !llvm::is_contained(pending, source))
          pending.push_back(source);
    if (pending.size() > waiting)
      continue;
    pending.pop_back();
    // A search that meets it on the way finds an empty ruling, and enters it.
    if (const auto [known, isNew] = ownRulings.try_emplace(next); isNew)
      known->second = judgeOwnThreadOf({next});
  }
  return ownRulings[function];
}

Ruling Rulings::withThreads(const Root &root, Ruling own) {
  return judgeWithThreads(
      analysis, root, std::move(own),
      [&](FunctionId task) -> const Ruling & { return ownRulingOn(task); });
}

const Ruling &Rulings::rulingOn(FunctionId function) {
  const auto [known, isNew] = rulings.try_emplace(function);
  Ruling &ruling = known->second;
  if (isNew)
    ruling = withThreads({function}, ownRulingOn(function));
  uses[function] = {ruling.leavesPathsOpen, ruling.locks};
  return ruling;
}

const Proof &Rulings::proofOf(FunctionId function) {
  const auto [known, isNew] = proofs.try_emplace(function);
  if (isNew)
    known->second = readProof(analysis, {function}, !roots.contains(function),
                              analysis.summaries.summaryOf(
                                  analysis, {function, analysis.propertyId}));
  return known->second;
}

Treatment Rulings::treatmentOf(FunctionId root, FunctionId callee) {
  // A library's helper may make sense only in its caller.
  if (analysis.program[callee].inSystemHeader)
    return Treatment::Enter;
  const Proof *proof = &proofOf(callee);
  if (proof->holds())
    return Treatment::Enter;
  if (analysis.calls.areInOneCycle(root, callee)) {
    if (!analysis.calls.areTangled(root, callee))
      return Treatment::Enter;
  } else {
    const Ruling &ruling = ownRulingOn(callee);
    // Only its callers can tell whether a static function's fault is real.
    if (!ruling.isDear ||
        (!roots.contains(callee) && !ruling.result->violations.empty()))
      return Treatment::Enter;
    proof = &ruling.proof;
  }
  return llvm::any_of(
             proof->suspects,
             [](const Suspect &one) { return one.subject.has_value(); })
             ? Treatment::Distrust
             : Treatment::StepOver;
}

void Rulings::addViolationsOfCallees(const Ruling &ruling, Result &result) {
  llvm::SetVector<FunctionId> hidden;
  const auto addSourcesOf = [&](const Ruling &caller) {
    if (caller.hidesCallees)
      for (const FunctionId source : caller.proof.sources().all)
        if (source && !proofOf(source).holds())
          hidden.insert(source);
  };
  addSourcesOf(ruling);
  for (size_t next = 0; next < hidden.size(); ++next) {
    const Ruling &callee = rulingOn(hidden[next]);
    addSourcesOf(callee);
    if (callee.result && !analysis.program[hidden[next]].inSystemHeader)
      for (const Violation &violation : callee.result->violations)
        addViolation(result, violation);
  }
}

std::optional<Result> Rulings::judge(const Root &root) {
  Program &program = analysis.program;
  const Function &function = program[root.function];
  const llvm::TimeTraceScope scope("pathverify root", function.name);
  Ruling ruling{Result{.verdict = Verdict::Verified}};
  if (!staysAtStart(analysis, root.function))
    ruling = root.kind == Root::Callable
                 ? rulingOn(root.function)
                 : withThreads(root, judgeOwnThreadOf(root));
  std::optional<Result> &result = ruling.result;
  if (!result)
    return std::nullopt;
  if (analysis.options.variableConstraints &&
      analysis.options.method == Options::Method::Auto)
    addViolationsOfCallees(ruling, *result);
  result->property = analysis.property.name;
  result->function = function.name;
  result->signature = program.source().signature(root.function);
  result->position = program.source().position(function.span);
  return std::move(result);
}

} // namespace pathverify
