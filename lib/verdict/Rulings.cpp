#include "verdict/Rulings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

Rulings::Rulings(Analysis &analysis) : analysis(analysis) {
  for (const Root &root : analysis.program.roots)
    roots.insert(root.function);
  analysis.isSpent = [this](FunctionId root, FunctionId callee) {
    return !isProved(callee) &&
           (areInOneCycle(root, callee)
                ? this->analysis.calls.areTangled(root, callee)
                : prospectOf(callee) == Prospect::Spent);
  };
}

Rulings::~Rulings() {
  analysis.isSpent = [](FunctionId, FunctionId) { return false; };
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

const Ruling &Rulings::rulingOn(FunctionId function) {
  const auto [known, isNew] = rulings.try_emplace(function);
  Ruling &ruling = known->second;
  if (isNew)
    ruling = judgeRoot(analysis, {function, Root::Callable},
                       !roots.contains(function));
  return ruling;
}

const Ruling &Rulings::judgeAlone(FunctionId function) {
  const Ruling &ruling = rulingOn(function);
  uses[function] = {ruling.leavesPathsOpen, ruling.locks};
  return ruling;
}

bool Rulings::isProved(FunctionId function) {
  const auto [known, isNew] = proved.try_emplace(function);
  if (isNew)
    known->second = readProof(analysis, {function}, !roots.contains(function),
                              analysis.summaries.summaryOf(
                                  analysis, {function, analysis.propertyId}))
                        .holds();
  return known->second;
}

bool Rulings::mayHaveOwnFault(FunctionId function) {
  return !analysis.program[function].inSystemHeader &&
         analysis.summaries.summaryOf(analysis, {function, analysis.propertyId})
             .movesObjects;
}

std::vector<FunctionId> Rulings::unprovedCallees(FunctionId function) {
  std::vector<FunctionId> callees = analysis.program.outline(function).callees;
  llvm::erase_if(callees, [&](FunctionId callee) {
    return !analysis.calls.isSearched(callee) ||
           !analysis.calls.reach(callee).hasEvents() || isProved(callee);
  });
  return callees;
}

bool Rulings::callsUnprovedHolder(FunctionId function) {
  return llvm::any_of(unprovedCallees(function), [&](FunctionId callee) {
    const Summary &summary =
        analysis.summaries.summaryOf(analysis, {callee, analysis.propertyId});
    return summary.movesObjects && summary.notes.has(Notes::UsesStack) &&
           llvm::any_of(summary.subjects,
                        [](const Subject &one) { return one.isLeftMoved; });
  });
}

bool Rulings::areInOneCycle(FunctionId first, FunctionId second) {
  const llvm::ArrayRef<FunctionId> cycle = analysis.calls.cycleOf(first);
  return !cycle.empty() &&
         cycle.data() == analysis.calls.cycleOf(second).data();
}

Rulings::Prospect Rulings::prospectOf(FunctionId function) {
  for (llvm::SmallVector<FunctionId> pending{function}; !pending.empty();) {
    const FunctionId next = pending.back();
    const size_t waiting = pending.size();
    if (prospects.contains(next)) {
      pending.pop_back();
      continue;
    }
    const Summary &summary =
        analysis.summaries.summaryOf(analysis, {next, analysis.propertyId});
    Prospect prospect =
        (summary.isGivenUp && summary.notes.has(Notes::RanOutOfBudget)) ||
                analysis.calls.areTangled(next, next)
            ? Prospect::Spent
            : Prospect::Open;
    for (const FunctionId callee : unprovedCallees(next))
      if (areInOneCycle(next, callee))
        continue;
      else if (prospects.contains(callee))
        prospect = std::max(prospect, prospects.lookup(callee));
      else
        pending.push_back(callee);
    if (pending.size() > waiting)
      continue;
    // A search that meets it on the way is not to wait for it.
    prospects[next] = prospect;
    if (prospect != Prospect::Open || !mayHaveOwnFault(next))
      continue;
    const Ruling &own = rulingOn(next);
    prospects[next] = own.result && !own.result->violations.empty()
                          ? Prospect::Violated
                      : own.isSpent ? Prospect::Spent
                                    : Prospect::Open;
  }
  return prospects.lookup(function);
}

// A callee that is proved right by itself knows what its own callees do.
void Rulings::addViolationsOfCallees(FunctionId root, Result &result) {
  llvm::SetVector<FunctionId> unproved;
  unproved.insert(root);
  for (size_t next = 0; next < unproved.size(); ++next)
    for (const FunctionId callee : unprovedCallees(unproved[next]))
      unproved.insert(callee);
  for (const FunctionId callee : llvm::drop_begin(unproved)) {
    // Otherwise each function above one that is at fault would repeat it.
    if (!mayHaveOwnFault(callee) ||
        (!roots.contains(callee) && callsUnprovedHolder(callee)))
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
  Ruling ruling = root.kind == Root::Callable
                      ? judgeAlone(root.function)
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
