#include "transfer/Models.h"

namespace pathverify {

bool runModel(Transfer &at, CallValues &values) {
  Run &run = *at.run;
  const Function &callee = run.program[at.choices.callee];
  if (callee.model == Model::None || run.threads || !callee.bindings.empty() ||
      values.arguments.size() !=
          ModelSpellings[static_cast<size_t>(callee.model) - 1].arguments)
    return false;
  if (callee.model == Model::SameAddress) {
    values.result =
        run.terms.binary(Op::Equal, values.arguments[0], values.arguments[1]);
    return true;
  }
  return false;
}

} // namespace pathverify
