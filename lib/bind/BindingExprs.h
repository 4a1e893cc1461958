// Builds the expressions of bindings. Unlike the extractor's `ExprBuilder`, it
// applies C's conversions, since no compiler has done so for a rule.
#pragma once

#include "bind/Constants.h"
#include "model/Program.h"

namespace pathverify::binding {

class BindingExprs {
public:
  explicit BindingExprs(Program &program) : program(program) {}

  ScalarType typeOf(ExprId value) const { return program[value].type; }

  ExprId constant(Constant constant);
  /// With the type of a decimal literal.
  ExprId literal(int64_t value);
  ExprId argument(unsigned number, ScalarType type);
  ExprId result(ScalarType type);
  ExprId unknown(ScalarType type);
  ExprId load(ExprId address, ScalarType type);
  ExprId advance(ExprId address, int64_t bytes);

  ExprId equal(ExprId left, ExprId right);
  ExprId less(ExprId left, ExprId right);
  ExprId bitAnd(ExprId left, ExprId right);
  /// In a type that is wide enough for any count.
  ExprId arithmetic(Op op, ExprId left, ExprId right);
  ExprId matchesText(ExprId pointer, llvm::StringRef glob);

  ExprId isTrue(ExprId value);
  ExprId isFalse(ExprId value);
  /// In these two, a missing operand is left out.
  ExprId both(ExprId left, ExprId right);
  ExprId either(ExprId left, ExprId right);

private:
  ExprId convert(ExprId value, ScalarType type);
  ScalarType comparisonType(ExprId left, ExprId right) const;
  ExprId connect(Op op, ExprId left, ExprId right);

  Program &program;
};

} // namespace pathverify::binding
