#include "report/Flow.h"

#include "report/Wording.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

static unsigned threadNamed(Flow &flow, const std::string &name) {
  if (!llvm::is_contained(flow.threads, name))
    flow.threads.push_back(name);
  return llvm::find(flow.threads, name) - flow.threads.begin();
}

Flow flowOf(const Violation &violation) {
  Flow flow;
  const auto add = [&](Flow::Step step) {
    step.number = flow.steps.size() + 1;
    flow.steps.push_back(std::move(step));
  };
  for (const TraceStep &step : violation.trace) {
    if (step.isAside)
      flow.asides.push_back({step.position, step.note});
    else
      add({.thread = threadNamed(flow, step.thread),
           .position = step.position,
           .text = describeStep(step),
           .state = step.state,
           .isEvent = !step.event.empty()});
  }
  add({.thread = violation.thread.empty() && !flow.steps.empty()
                     ? flow.steps.back().thread
                     : threadNamed(flow, violation.thread),
       .position = violation.position,
       .text = violation.message,
       .isFailure = true});
  return flow;
}

} // namespace pathverify
