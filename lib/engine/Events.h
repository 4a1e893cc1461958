// What the bindings of one call do to a tuple.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// A tuple in the middle of a call.
struct Calling {
  State state;
  CallValues values;
};

/// The bindings of `callee` and of the field that names the call, as far as
/// they concern the property or a constraint.
llvm::SmallVector<const Binding *, 2>
bindingsAt(Analysis &analysis, const Call &call, FunctionId callee);

/// One tuple for each way in which the events can turn out and the path go on.
std::vector<Calling> emitEvents(Calling before, const Call &call,
                                llvm::ArrayRef<const Binding *> bindings);

/// Whether the code looks at the result of the call at the state's node.
bool isResultTested(const State &state, const Call &call);

} // namespace pathverify
