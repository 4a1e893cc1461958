#include "constraints/Evaluator.h"

namespace pathverify {

TermId Evaluator::addressOf(CellId variable) {
  if ((*program)[variable].kind == Cell::Local)
    return localAddress(variable);
  return globalAddress(variable);
}

TermId Evaluator::globalAddress(CellId variable) {
  return terms->leaf(Term::Global, variable.index, ScalarType::pointer());
}

TermId Evaluator::staticValue(TermId address, ScalarType type) {
  const Address place = terms->address(address);
  const Term &base = (*terms)[place.base];
  if (base.kind != Term::Global || place.hasIndex())
    return {};
  const ExprId value =
      program->source().initialValue(base.cell(), place.offset, type);
  return value ? terms->convert(evaluate(value), type) : TermId();
}

TermId Evaluator::evaluate(ExprId id, const CallValues *call) {
  const Expr &expr = (*program)[id];
  const auto converted = [&](TermId value) {
    return value ? terms->convert(value, expr.type) : value;
  };
  switch (expr.op) {
  case Op::Constant:
    return terms->constant(expr.value, expr.type);
  case Op::Unknown:
    return unstable(expr);
  case Op::VariableAddress:
    return addressOf(expr.cell());
  case Op::FunctionAddress:
    return terms->leaf(Term::Function, expr.value, ScalarType::pointer());
  case Op::Argument:
    return converted(call->arguments[expr.value]);
  case Op::Result:
    return converted(call->result);
  default:
    break;
  }

  const TermId left = evaluate(expr.left, call);
  if (expr.op == Op::Load) {
    if (left) {
      const Term &base = (*terms)[terms->address(left).base];
      if (base.kind == Term::Global && (*program)[base.cell()].isConstant)
        if (const TermId value = staticValue(left, expr.type))
          return value;
    }
    return converted(load(left, expr.cell(), expr.type));
  }
  if (expr.op == Op::WithTraits) {
    if (left)
      noteTraits(left, expr.value);
    return left;
  }
  if (expr.op == Op::Convert)
    return converted(left);

  const TermId right = expr.right ? evaluate(expr.right, call) : TermId();
  if (expr.op == Op::Add && expr.type.isPointer && left && !right)
    return somewhereIn(left);
  if (!left || (expr.right && !right)) {
    // One operand may settle a conjunction or a disjunction.
    const auto known = terms->constantValue(left ? left : right);
    const bool settles = (expr.op == Op::And && known == 0) ||
                         (expr.op == Op::Or && known == expr.type.wrap(-1));
    return settles ? terms->constant(*known, expr.type) : TermId();
  }
  if (expr.op == Op::Opaque)
    return terms->opaque(expr.value, left, right, expr.type);
  return converted(terms->binary(expr.op, left, right));
}

bool appliesTo(const Program &program, const Binding &binding,
               const Call &call) {
  bool applies = !llvm::is_contained(call.mutedFor, binding.protocol);
  for (const ExprId part :
       {binding.object, binding.condition, binding.assumed, binding.times})
    program.walk(part, [&](const Expr &expr) {
      if (expr.op == Op::Argument &&
          static_cast<size_t>(expr.value) >= call.arguments.size())
        applies = false;
    });
  return applies;
}

} // namespace pathverify
