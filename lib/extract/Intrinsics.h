// The functions whose meaning the language or the compiler fixes. A call of
// one is lowered on the spot, and is no call in the model.
#pragma once

#include "model/Program.h"

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace pathverify {

enum class Intrinsic : uint8_t {
  None,
  /// Yields its first argument.
  Identity,
  Halts,
  /// Evaluates nothing; its value is a constant, or unknown.
  Unevaluated,
  /// Touches no memory.
  Pure,
  /// Copies or fills bytes.
  Memory,
  /// An atomic operation of the `__sync` family.
  Sync,
  /// `__atomic_test_and_set` or `__atomic_clear`, where those are calls.
  AtomicFlag,
  /// Checked arithmetic, which writes to its last argument.
  Overflow,
  LongJump,
};

Intrinsic intrinsicOf(const clang::CallExpr &call, const Function &function);
/// A special member that copies the object's bytes or does nothing.
bool isPlainMember(const clang::FunctionDecl &function);

} // namespace pathverify
