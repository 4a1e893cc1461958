#include "verdict/Interrupts.h"

namespace pathverify {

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
