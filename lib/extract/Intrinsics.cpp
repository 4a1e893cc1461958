#include "extract/Intrinsics.h"

#include "extract/StatementWalk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace pathverify {

static Intrinsic familyOf(const CallExpr &call, unsigned id) {
  const FunctionDecl &callee = *call.getDirectCallee();
  const Builtin::Context &builtins = callee.getASTContext().BuiltinInfo;
  const llvm::StringRef name = callee.getName();
  if (builtins.isUnevaluated(id))
    return Intrinsic::Unevaluated;
  if (name.starts_with("__sync_"))
    return Intrinsic::Sync;
  if (name == "__atomic_test_and_set" || name == "__atomic_clear")
    return Intrinsic::AtomicFlag;
  if (name.ends_with("_overflow") && call.getNumArgs() == 3)
    return Intrinsic::Overflow;
  return builtins.isConst(id) || name.ends_with("_fence") ? Intrinsic::Pure
                                                          : Intrinsic::None;
}

/// Whether its body may have events, which a role must not hide.
static bool callsOthers(const FunctionDecl &function) {
  bool found = false;
  walkStatements(function.getBody(), [&](const Stmt &statement) {
    const auto *call = dyn_cast<CallExpr>(&statement);
    found |= call && call->getBuiltinCallee() == 0;
  });
  return found;
}

Intrinsic intrinsicOf(const CallExpr &call, const Function &function) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || (call.isPRValue() && call.getType()->isRecordType()))
    return Intrinsic::None;
  if (llvm::is_contained({Role::Copies, Role::Fills, Role::Zeroes},
                         function.loweredAs) &&
      call.getNumArgs() >= (function.loweredAs == Role::Zeroes ? 2 : 3) &&
      (function.inSystemHeader || !callsOthers(*callee)))
    return Intrinsic::Memory;
  switch (const unsigned id = callee->getBuiltinID()) {
  case Builtin::NotBuiltin:
  // Clang calls these const, though each allocation is another.
  case Builtin::BI__builtin_operator_new:
  case Builtin::BI__builtin_operator_delete:
    return Intrinsic::None;
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BI__builtin_unpredictable:
  case Builtin::BI__builtin_assume_aligned:
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__addressof:
  case Builtin::BIaddressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
    return Intrinsic::Identity;
  case Builtin::BI__builtin_unreachable:
  case Builtin::BI__builtin_trap:
    return Intrinsic::Halts;
  case Builtin::BI__builtin_assume:
  case Builtin::BI__builtin_is_constant_evaluated:
  case Builtin::BI__builtin_va_start:
#if LLVM_VERSION_MAJOR >= 21
  case Builtin::BI__builtin_c23_va_start:
#endif
  case Builtin::BI__builtin_va_end:
  case Builtin::BI__builtin_va_copy:
    return Intrinsic::Unevaluated;
  case Builtin::BI__builtin_setjmp:
  case Builtin::BI__builtin_longjmp:
    return Intrinsic::LongJump;
  default:
    return familyOf(call, id);
  }
}

bool isPlainMember(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || method->isTrivial())
    return method != nullptr;
  const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
  const bool copies = constructor ? constructor->isCopyOrMoveConstructor()
                                  : method->isCopyAssignmentOperator() ||
                                        method->isMoveAssignmentOperator();
  return copies && method->isDefaulted() && method->getParent()->isUnion();
}

} // namespace pathverify
