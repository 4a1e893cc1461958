#include "verdict/Promises.h"

#include "transfer/ResultWalk.h"

namespace pathverify {

static auto declaredEvents(const Analysis &analysis, const Function &function) {
  return llvm::make_filter_range(
      function.isDescribedBy(analysis.propertyId) ? function.bindings
                                                  : function.promises,
      [&analysis](const Binding &binding) {
        return binding.protocol == analysis.propertyId &&
               binding.effect == Binding::Emits && binding.isPromise;
      });
}

bool hasPromises(Analysis &analysis, FunctionId id) {
  const Function &function = analysis.program[id];
  return function.hasBody && !function.inSystemHeader &&
         function.role == Role::None &&
         !declaredEvents(analysis, function).empty() &&
         llvm::any_of(analysis.program.outline(id).callees,
                      [&](FunctionId callee) {
                        return analysis.calls.reach(callee).hasEvents();
                      });
}

/// Whether the subject is the very argument or global that `binding` names.
static bool isNamedBy(const Program &program, const Binding &binding,
                      const Summary &summary, const Subject &subject) {
  if (binding.place == Binding::NoObject)
    return true;
  const Expr &named = program[program.unwrapped(binding.object)];
  const Term &identity = summary.terms[subject.identity.index];
  return named.value == identity.value &&
         (named.op == Op::Argument
              ? identity.kind == Term::Input && !subject.declared.inner
              : named.op == Op::VariableAddress &&
                    identity.kind == Term::Global);
}

std::vector<Promise> promisesFor(Analysis &analysis, FunctionId id,
                                 const Summary &summary, size_t index) {
  const Function &function = analysis.program[id];
  const Subject &subject = summary.subjects[index];
  // A lock may be made of another, or of a flag under one that is given back.
  const bool mayStandIn =
      analysis.property.perThread &&
      llvm::all_of(summary.subjects, [&](const Subject &other) {
        return other.isLeftMoved == (&other == &subject);
      });
  std::vector<Promise> promises;
  ExprId object;
  for (const Binding &binding : declaredEvents(analysis, function)) {
    if (binding.place != Binding::Passed && binding.place != Binding::NoObject)
      continue;
    const bool isNamed = isNamedBy(analysis.program, binding, summary, subject);
    if (!isNamed && !mayStandIn)
      continue;
    const auto results =
        resultsWithEvent(analysis.program, binding, function.resultType);
    if (!results || binding.times ||
        (!promises.empty() && binding.object != object))
      return {};
    object = binding.object;
    promises.push_back({binding.event, *results, !isNamed});
  }
  return subject.isLeftMoved ? promises : std::vector<Promise>();
}

Configuration promisedState(Acceptor &acceptor,
                            llvm::ArrayRef<Promise> promises,
                            Configuration entry, const ValueSet &results) {
  for (const Promise &promise : promises) {
    const ValueSet both = promise.results & results;
    if (both.empty())
      continue;
    const Transition move = acceptor.step(entry, promise.event);
    if (both != results || move.kind != Transition::Moves)
      return {};
    entry = move.next;
  }
  return entry;
}

} // namespace pathverify
