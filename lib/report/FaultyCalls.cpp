#include "report/FaultyCalls.h"
#include "report/AutomatonPicture.h"
#include "report/Wording.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

using Steps = llvm::ArrayRef<TraceStep>;

bool isEventStep(const TraceStep &step) { return !step.event.empty(); }

/// Empty if the step enters no function.
llvm::StringRef calleeAt(const TraceStep &step) {
  llvm::StringRef note = step.note;
  return note.consume_front("calling '") && note.consume_back("'") ? note : "";
}

/// Whether the helper fails in the state that the steps `before` it left.
bool failsInGivenState(Steps before, Steps inside) {
  const auto lastState = [](Steps steps) -> const std::string * {
    for (const TraceStep &step : llvm::reverse(steps))
      if (isEventStep(step) && step.state != ErrorStateName)
        return &step.state;
    return nullptr;
  };
  const std::string *given = lastState(before), *failing = lastState(inside);
  return !failing || (given && *given == *failing);
}

/// A trace has no returns. So of the functions entered so far, this takes the
/// one that is seen nearest above the step.
std::string functionAt(const Result &root, Steps trace, size_t index) {
  const Position &place = trace[index].position;
  llvm::StringRef function = root.function;
  const Position *nearest = nullptr;
  const auto consider = [&](llvm::StringRef name, const Position &seen) {
    if (seen.file == place.file && seen <= place &&
        (!nearest || *nearest < seen)) {
      nearest = &seen;
      function = name;
    }
  };
  consider(root.function, root.position);
  for (size_t step = 0; step < index; ++step)
    if (const llvm::StringRef callee = calleeAt(trace[step]); !callee.empty())
      consider(callee, trace[step + 1].position);
  return function.str();
}

} // namespace

std::optional<CallSite> faultyCallOf(const Result &result,
                                     const Violation &violation) {
  if (violation.function.empty() || violation.function == result.function)
    return std::nullopt;
  const Steps trace = violation.trace;
  std::optional<size_t> entry;
  for (const auto [index, step] : llvm::enumerate(trace))
    if (calleeAt(step) == violation.function)
      entry = index;
  if (!entry ||
      !failsInGivenState(trace.take_front(*entry), trace.drop_front(*entry)))
    return std::nullopt;
  size_t call = *entry;
  for (size_t step = call; step > 0 && !isEventStep(trace[step - 1]); --step)
    if (!calleeAt(trace[step - 1]).empty())
      call = step - 1;
  return CallSite{trace[call].position, functionAt(result, trace, call)};
}

} // namespace pathverify
