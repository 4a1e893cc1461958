// Makes expressions, folding what is constant.
#pragma once

#include "model/Program.h"

#include <optional>

namespace pathverify {

/// A condition in the form that an `Assume` takes.
struct Truth {
  ExprId condition;
  bool holds = true;
};

class ExprBuilder {
public:
  explicit ExprBuilder(Program &program) : program(program) {}

  ExprId constant(int64_t value, ScalarType type);
  ExprId offset(int64_t bytes) { return constant(bytes, ScalarType::offset()); }
  ExprId null() { return constant(0, ScalarType::pointer()); }
  ExprId unknown(ScalarType type);
  ExprId addressOf(CellId variable);
  ExprId addressOf(FunctionId function);
  ExprId load(ExprId address, CellId cell, ScalarType type);
  /// The value of a scalar variable.
  ExprId read(CellId variable);
  ExprId withTraits(ExprId address, int64_t traits);
  ExprId convert(ExprId value, ScalarType type);
  /// Arithmetic or a comparison, in the type of `left`.
  ExprId binary(Op op, ExprId left, ExprId right);
  ExprId binary(Op op, ExprId left, int64_t right);
  ExprId advance(ExprId address, ExprId bytes);
  ExprId advance(ExprId address, int64_t bytes);
  /// The function is told apart from others by its `name`.
  ExprId opaque(const std::string &name, ScalarType type, ExprId left,
                ExprId right = {});

  /// Whether `value` is not zero.
  Truth test(ExprId value);
  ExprId isTrue(ExprId value);
  ExprId isFalse(ExprId value);

  ScalarType typeOf(ExprId value) const { return program[value].type; }
  std::optional<int64_t> constantValue(ExprId value) const;

private:
  bool holdsAllOf(ScalarType wide, ScalarType narrow) const;
  ExprId asValue(Truth test);
  ExprId withoutWidening(ExprId value) const;
  bool isKnownAddress(ExprId value) const;

  Program &program;
};

} // namespace pathverify
