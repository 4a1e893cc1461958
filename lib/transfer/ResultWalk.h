// What the tests after a call say of its result, read from the graph alone. It
// is evidence of what the code expects, and proves nothing.
#pragma once

#include "constraints/ValueSet.h"
#include "model/Program.h"

namespace pathverify {

/// On one way from the call.
struct ResultState {
  ValueSet values;
  /// The variables that hold the result.
  llvm::SmallVector<CellId, 2> holders;
  /// Those that may say something about it in another way, as a flag does.
  llvm::SmallVector<CellId, 2> flags;
  /// No test of such a variable, and none that is not understood, was passed.
  bool isExact = true;

  bool isHeldBy(const Program &program, ExprId expr) const;
  bool isReadBy(const Program &program, ExprId expr) const;
};

/// Visits the nodes that can follow `call` if its result is one of `values`,
/// each before it runs. The way ends where `visit` gives false.
void followResult(Program &program, const Body &body, NodeId call,
                  ValueSet values,
                  llvm::function_ref<bool(NodeId, const ResultState &)> visit);

/// Whether nothing after `call` could tell a positive result from 0.
bool overlooksPositive(Program &program, const Body &body, NodeId call);

/// The results with which the event of `binding` happens; none if that depends
/// on more than the result.
std::optional<ValueSet> resultsWithEvent(const Program &program,
                                         const Binding &binding,
                                         ScalarType type);

/// All values of the call's result; only 0 if it is not used.
ValueSet allResults(Program &program, const Call &call);

} // namespace pathverify
