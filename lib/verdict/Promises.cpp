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

/// Whether `named` and the summary's term `packed` spell one object.
static bool spellsSame(const Program &program, ExprId named,
                       const Summary &summary, TermId packed) {
  const Expr &expr = program[program.unwrapped(named)];
  const Term &term = summary.terms[packed.index];
  switch (expr.op) {
  case Op::Argument:
    return term.kind == Term::Input && term.value == expr.value;
  case Op::VariableAddress:
    return term.kind == Term::Global && term.value == expr.value;
  case Op::Constant:
    return term.kind == Term::Constant && term.value == expr.value;
  case Op::Load:
    return term.kind == Term::Initial &&
           spellsSame(program, expr.left, summary, term.left);
  default:
    return expr.op == Op::Add && term.is(Op::Add) &&
           spellsSame(program, expr.left, summary, term.left) &&
           spellsSame(program, expr.right, summary, term.right);
  }
}

/// Whether the binding names a whole argument or global, which may have a lock
/// inside it.
static bool namesWhole(const Program &program, const Binding &binding) {
  return llvm::is_contained({Op::Argument, Op::VariableAddress},
                            program[program.unwrapped(binding.object)].op);
}

static bool isNamedBy(const Program &program, const Binding &binding,
                      const Summary &summary, const Subject &subject) {
  return binding.place == Binding::NoObject ||
         (spellsSame(program, binding.object, summary, subject.identity) &&
          !(program[program.unwrapped(binding.object)].op == Op::Argument &&
            subject.declared.inner));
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
    if (!isNamed && !(mayStandIn && namesWhole(analysis.program, binding)))
      continue;
    const auto results =
        resultsWithEvent(analysis.program, binding, function.resultType);
    if (!results || binding.times ||
        (!promises.empty() && binding.object != object))
      return {};
    object = binding.object;
    promises.push_back({binding.event, *results, !isNamed});
  }
  const bool isField =
      object && !namesWhole(analysis.program, {.object = object});
  return subject.isLeftMoved || (isField && subject.moves)
             ? promises
             : std::vector<Promise>();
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
