#include "verdict/Rulings.h"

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

const Ruling &Rulings::judgeAlone(FunctionId function) {
  const auto [known, isNew] = rulings.try_emplace(function);
  Ruling &ruling = known->second;
  if (isNew)
    ruling = judgeRoot(analysis, {function, Root::Callable},
                       !roots.contains(function));
  uses[function] = {ruling.leavesPathsOpen, ruling.locks};
  return ruling;
}

bool Rulings::isProved(FunctionId function) {
  const auto [known, isNew] = proved.try_emplace(function);
  if (isNew)
    known->second =
        readProof(analysis, {function}, !roots.contains(function),
                  analysis.summaries.summaryOf(analysis,
                                               {function, analysis.propertyId}))
            .holds();
  return known->second;
}

// A callee that is proved right by itself knows what its own callees do.
void Rulings::addViolationsOfCallees(FunctionId root, Result &result) {
  llvm::SetVector<FunctionId> unproved;
  unproved.insert(root);
  for (size_t next = 0; next < unproved.size(); ++next)
    for (const FunctionId callee : analysis.program.outline(unproved[next]).callees)
      if (analysis.calls.isSearched(callee) &&
          analysis.calls.reach(callee).hasEvents() && !isProved(callee))
        unproved.insert(callee);
  for (const FunctionId callee : llvm::drop_begin(unproved)) {
    if (analysis.program[callee].inSystemHeader)
      continue;
    if (const std::optional<Result> &own = judgeAlone(callee).result)
      for (const Violation &violation : own->violations)
        addViolation(result, violation);
  }
}

std::optional<Result> Rulings::judge(const Root &root) {
  Program &program = analysis.program;
  const Function &function = program[root.function];
  const llvm::TimeTraceScope scope("pathverify root", function.name);
  Ruling ruling = root.kind == Root::Callable ? judgeAlone(root.function)
                                              : judgeRoot(analysis, root, false);
  std::optional<Result> &result = ruling.result;
  if (!result)
    return std::nullopt;
  if (ruling.hidesCallees && analysis.options.variableConstraints &&
      analysis.options.method == Options::Method::Auto)
    addViolationsOfCallees(root.function, *result);
  result->property = analysis.property.name;
  result->function = function.name;
  result->signature = program.source().signature(root.function);
  result->position = program.source().position(function.span);
  return std::move(result);
}

} // namespace pathverify
