#include "whole/Verdicts.h"

namespace pathverify {

/// For a root all of whose events are in callees that it passes over.
static Result provedByCallees(LinkedProgram &linked, ProtocolId property,
                              FunctionId root) {
  const Function &function = linked.program[root];
  return {.property = linked.rules.merged[property].name,
          .function = function.name,
          .signature = linked.signature(root),
          .position = linked.position(function.span),
          .verdict = Verdict::Verified,
          .assumptions = {"functions with no visible body emit no event"}};
}

/// `open` is a callee that was passed over without a proof that it may be.
static void noteSummaries(const Root &root, const Function *open,
                          Result &result) {
  const std::string distinct =
      "objects reached in different ways are different";
  if (!llvm::is_contained(result.assumptions, distinct))
    result.assumptions.push_back(distinct);
  if (!open)
    return;
  if (root.kind == Root::Callable) {
    result.assumptions.push_back(
        "callees that are judged by themselves, such as '" + open->name +
        "', are right and get what they need");
  } else if (result.verdict < Verdict::Inconclusive) {
    result.verdict = Verdict::Inconclusive;
    result.reason = "'" + open->name +
                    "' is judged by itself, and not as part of the whole run";
    result.contract.clear();
  }
}

static void addUnreleased(LinkedProgram &linked, const Options &options,
                          ProtocolId property, const CalleeTable &table,
                          const Hearings &hearings,
                          llvm::MapVector<FunctionId, Result> &results) {
  llvm::MapVector<FunctionId, Ruling> lockers;
  for (const Hearing &hearing : llvm::make_second_range(hearings))
    for (const auto &locker : hearing.lockers)
      lockers.insert(locker);
  Terms terms;
  Solver solver(terms);
  Analysis analysis(linked.program, linked.rules.merged, options, property,
                    terms, solver);
  analysis.calls.share(table.graph);
  for (auto &[root, violation] : findUnreleased(analysis, lockers))
    if (results.contains(root))
      addViolation(results[root], std::move(violation));
}

llvm::MapVector<FunctionId, Result>
verdictsOf(LinkedProgram &linked, const Options &options, ProtocolId property,
           const CalleeTable &table, const Hearings &hearings) {
  const std::vector<FunctionId> openCallees = table.openCallees();
  llvm::MapVector<FunctionId, Result> results;
  for (const Root &root : table.subjects()) {
    const FunctionId function = root.function;
    const FunctionId open = openCallees[function.index];
    const auto hearing = hearings.find(function);
    std::optional<Result> result;
    if (!table.isRoot(function) && table.isSearchedByCallers(function))
      continue;
    if (hearing != hearings.end())
      result = hearing->second.ruling.result;
    else if (table.isRoot(function) && table.hasEvents(function) &&
             (!open || root.kind != Root::Callable))
      result = provedByCallees(linked, property, function);
    if (!result)
      continue;
    if (table.usesSummaries())
      noteSummaries(root, open ? &linked.program[open] : nullptr, *result);
    results[function] = std::move(*result);
  }
  addUnreleased(linked, options, property, table, hearings, results);
  return results;
}

} // namespace pathverify
