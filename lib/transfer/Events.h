// The events of one call.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Whether `call` has every argument that `binding` speaks of.
bool appliesTo(const Program &program, const Binding &binding,
               const Call &call);

/// Those of the property and of the constraints, the latter first: a call that
/// a constraint rules out cannot break the property.
llvm::SmallVector<const Binding *, 2>
bindingsAt(Analysis &analysis, const Call &call, FunctionId callee);

/// Whether the code at `site`, or a caller that it returns the result to,
/// tests the result of the call there.
bool isResultTested(Transfer &at);

/// Where the user wrote the object of a binding of the current call.
Span spellingOf(const Transfer &at, const Binding &binding);

/// Gives `sink` a tuple for each way in which the events can turn out, with the
/// call's result.
void emitEvents(Transfer &&at, CallValues values,
                llvm::ArrayRef<const Binding *> bindings,
                llvm::function_ref<void(Transfer &&, TermId result)> sink);

} // namespace pathverify
