// From the model's expressions to terms. State propagation and the replay of
// one path differ only in what they remember of memory.
#pragma once

#include "constraints/Terms.h"
#include "model/Program.h"

namespace pathverify {

/// The values that `Op::Argument` and `Op::Result` stand for in a binding.
struct CallValues {
  llvm::SmallVector<TermId, 4> arguments;
  TermId result;
};

class Evaluator {
public:
  Evaluator(Program &program, Terms &terms)
      : program(&program), terms(&terms) {}
  virtual ~Evaluator() = default;

  /// No term if the value depends on something that is not tracked.
  TermId evaluate(ExprId id, const CallValues *call = nullptr);

protected:
  virtual TermId localAddress(CellId variable) = 0;
  virtual TermId globalAddress(CellId variable);
  /// `address` may be none.
  virtual TermId load(TermId address, CellId cell, ScalarType type) = 0;
  virtual TermId unknown(ScalarType type) = 0;
  /// The value of an `Op::Unknown`.
  virtual TermId unstable(const Expr &read) { return unknown(read.type); }
  /// `pointer` plus an offset that is not tracked.
  virtual TermId somewhereIn(TermId /*pointer*/) { return {}; }
  virtual void noteTraits(TermId /*object*/, uint32_t /*traits*/) {}

  TermId addressOf(CellId variable);
  /// What `address` holds before the program starts, if it lies in a global.
  TermId staticValue(TermId address, ScalarType type);

  Program *program;
  Terms *terms;
};

/// Whether `call` has every argument that `binding` speaks of.
bool appliesTo(const Program &program, const Binding &binding,
               const Call &call);

} // namespace pathverify
