#include "extract/Export.h"

using namespace clang;

namespace pathverify {

/// `type` and all its bases.
static std::vector<QualType> withBases(QualType type) {
  std::vector<QualType> all{type};
  for (size_t next = 0; next < all.size(); ++next)
    if (const CXXRecordDecl *record = all[next]->getAsCXXRecordDecl();
        record && record->hasDefinition())
      for (const CXXBaseSpecifier &base : record->bases())
        if (!llvm::is_contained(all, base.getType()))
          all.push_back(base.getType());
  return all;
}

/// At least the types whose handlers catch `thrown`, unless that is `nullptr`.
static std::vector<QualType> possibleHandlers(ASTContext &context,
                                              QualType thrown) {
  if (!thrown->isPointerType())
    return withBases(thrown);
  std::vector<QualType> pointees =
      withBases(thrown->getPointeeType().getUnqualifiedType());
  pointees.push_back(context.VoidTy);
  std::vector<QualType> pointers;
  for (const QualType pointee : pointees)
    for (const QualType qualified :
         {pointee, pointee.withConst(), pointee.withVolatile(),
          pointee.withConst().withVolatile()})
      if (qualified == pointee || !pointee->isFunctionType())
        pointers.push_back(context.getPointerType(qualified));
  return pointers;
}

static StoredType exportThrown(Export &out, TypeId id, QualType type) {
  Hierarchy &hierarchy = out.unit.hierarchy;
  StoredType stored{.symbol = out.symbols.of(type),
                    .isPointer =
                        type->isPointerType() || type->isMemberPointerType(),
                    .isNullPointer = type->isNullPtrType()};
  for (const QualType candidate : possibleHandlers(out.unit.context, type))
    if (const TypeId handler = hierarchy.exceptionType(candidate);
        handler != id && hierarchy.catches(handler, id))
      stored.caughtBy.push_back(out.numbering.types.indexOf(handler));
  return stored;
}

StoredType exportType(Export &out, TypeId type) {
  Hierarchy &hierarchy = out.unit.hierarchy;
  const Hierarchy::Entry entry = hierarchy.entryOf(type);
  if (!entry.record)
    return exportThrown(out, type, entry.type);

  StoredType stored{.symbol = out.symbols.of(*entry.record)};
  if (!stored.symbol.empty())
    stored.symbol += "+" + std::to_string(entry.offset);
  for (const auto &[part, offset] : hierarchy.parts(*entry.record))
    for (const CXXMethodDecl *method : part->methods()) {
      const Overrider found =
          method->isVirtual() ? hierarchy.dispatch(*method, type) : Overrider();
      if (found.method)
        stored.virtualTable.push_back(
            {out.indexOf(*method),
             {out.indexOf(*found.method), found.receiverOffset}});
    }
  return stored;
}

} // namespace pathverify
