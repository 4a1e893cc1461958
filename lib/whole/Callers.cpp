#include "whole/Callers.h"

namespace pathverify {

Callers::Callers(LinkedProgram &linked) : uses(linked.functions.size()) {
  for (const FunctionId function : linked.allFunctions()) {
    if (!linked.program[function].hasBody)
      continue;
    const Outline &outline = linked.program.outline(function);
    for (const FunctionId callee : outline.callees)
      uses[callee.index].push_back({function});
    for (const FunctionId mentioned : outline.mentions)
      uses[mentioned.index].push_back({function, true});
  }
}

llvm::BitVector Callers::above(llvm::ArrayRef<FunctionId> seeds,
                               Filter counts) const {
  llvm::BitVector found(uses.size());
  for (const FunctionId seed : seeds)
    found.set(seed.index);
  for (llvm::SmallVector<FunctionId> pending(seeds); !pending.empty();) {
    const FunctionId used = pending.pop_back_val();
    for (const Use &use : of(used))
      if (!found.test(use.user.index) && counts(use, used)) {
        found.set(use.user.index);
        pending.push_back(use.user);
      }
  }
  return found;
}

} // namespace pathverify
