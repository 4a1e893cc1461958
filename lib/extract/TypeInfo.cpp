#include "extract/TypeInfo.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace pathverify {

std::optional<int64_t> addressOfTypeInfo(const CXXTypeidExpr &query,
                                         ASTContext &context) {
  constexpr uint64_t MinPointerBits = 32;
  const uint64_t bits = context.getTypeSize(context.VoidPtrTy);
  if (query.isPotentiallyEvaluated() || bits < MinPointerBits)
    return std::nullopt;
  Qualifiers dropped;
  const QualType type = context.getUnqualifiedArrayType(
      query.isTypeOperand() ? query.getTypeOperand(context)
                            : query.getExprOperand()->getType(),
      dropped);
  if (type->getLinkage() != Linkage::External)
    return std::nullopt;
  std::string name;
  llvm::raw_string_ostream out(name);
  std::unique_ptr<MangleContext>(context.createMangleContext())
      ->mangleCXXRTTIName(type.getCanonicalType(), out);
  // In the second quarter of memory, far from null and from error codes.
  const uint64_t quarter = uint64_t{1} << (bits - 2);
  return static_cast<int64_t>(quarter + (llvm::xxh3_64bits(name) % quarter));
}

} // namespace pathverify
