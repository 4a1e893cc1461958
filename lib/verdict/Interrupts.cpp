#include "verdict/Interrupts.h"

#include "llvm/ADT/SetVector.h"

namespace pathverify {

bool leadsToOperation(Program &program, FunctionId function,
                      llvm::function_ref<bool(const Binding &)> isWanted) {
  llvm::SetVector<FunctionId> reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &met = program[reached[next]];
    if (llvm::any_of(met.operations, isWanted))
      return true;
    if (!met.hasBody || !met.operations.empty())
      continue;
    reached.set_union(program.outline(reached[next]).callees);
    reached.set_union(program.outline(reached[next]).mentions);
  }
  return false;
}

Interrupts interruptsOf(Analysis &analysis, const Root &root) {
  Program &program = analysis.program;
  Interrupts found;
  for (const Interrupt &interrupt : analysis.rules.interrupts) {
    const auto handler = llvm::find_if(program.roots, [&](const Root &each) {
      return interrupt.handler.matches(program[each.function].name);
    });
    if (handler == program.roots.end())
      continue;
    if (handler->function == root.function)
      return {};
    const auto enablesIt = [&](const Binding &operation) {
      return operation.operation() == Sync::Enable &&
             program[operation.times].value == interrupt.number();
    };
    if (analysis.calls.isSearched(handler->function) &&
        (root.kind != Root::Callable ||
         (interrupt.startsEnabled
              ? !analysis.ownUsers.isCalledInSight(root.function)
              : leadsToOperation(program, root.function, enablesIt))))
      found.emplace_back(handler->function, &interrupt);
  }
  return found;
}

} // namespace pathverify
