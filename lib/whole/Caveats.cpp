#include "whole/Caveats.h"

#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

Caveats::Caveats(LinkedProgram &linked, const Callers &callers)
    : linked(linked), callers(callers) {
  assumeNoOtherCode =
      withCallers(std::mem_fn(&LinkedFunction::assumesNoOtherCode));
  for (const BlindSpot &spot : linked.blindSpots)
    blind.push_back(
        {spot.protocol,
         fmt::format("'{}' was compiled without the rule that names '{}'",
                     llvm::sys::path::filename(spot.file->model.source).str(),
                     spot.name),
         withCallers([&](const LinkedFunction &function) {
           return function.file == spot.file;
         })});
}

Caveats::Functions
Caveats::withCallers(llvm::function_ref<bool(const LinkedFunction &)> isSeed) {
  std::vector<FunctionId> seeds;
  for (const FunctionId function : linked.allFunctions())
    if (isSeed(linked.functions[function.index]))
      seeds.push_back(function);
  return callers.above(seeds,
                       [](const Callers::Use &, FunctionId) { return true; });
}

void Caveats::apply(FunctionId root, ProtocolId property,
                    Result &result) const {
  if (assumeNoOtherCode.test(root.index))
    result.assumptions.emplace_back(
        "pointers and virtual calls lead only to code that was linked");
  for (const auto &[protocol, reason, affected] : blind)
    if (affected.test(root.index) &&
        (!protocol || protocol == property ||
         linked.rules.merged[protocol].isConstraint)) {
      result.verdict = Verdict::Inconclusive;
      result.reason = reason;
      result.contract.clear();
      result.violations.clear();
      return;
    }
}

std::vector<std::string> Caveats::notes() const {
  std::vector<std::string> all;
  for (const Blindness &each : blind)
    all.push_back(each.reason + ", so its events there are not known");
  return all;
}

} // namespace pathverify
