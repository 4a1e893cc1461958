#include "extract/Invocations.h"

#include "extract/Functions.h"
#include "extract/PointerTargets.h"

using namespace clang;

namespace pathverify {

const Binding *launchOf(const Function &function) {
  const auto found = llvm::find_if(
      function.operations, [](const Binding &each) { return !!each.task; });
  return found == function.operations.end() ? nullptr : &*found;
}

unsigned parameterIndex(const FunctionDecl &decl, int64_t argument) {
  return argument - (isAggregate(decl.getReturnType()) ? 1 : 0) -
         (hasReceiver(decl) ? 1 : 0);
}

bool isCallable(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return type->isFunctionType() || type->isFunctionPointerType() ||
         type->isMemberFunctionPointerType() ||
         (record && !callOperators(*record).empty());
}

} // namespace pathverify
