#include "extract/Hierarchy.h"

#include "clang/AST/CXXInheritance.h"

using namespace clang;

namespace pathverify {

TypeId Hierarchy::idOf(const void *key, const Entry &entry) {
  const auto [found, isNew] =
      ids.try_emplace({key, entry.offset}, entries.size());
  if (isNew)
    entries.push_back(entry);
  return found->second;
}

TypeId Hierarchy::exceptionType(QualType type) {
  type =
      context.getCanonicalType(type.getNonReferenceType()).getUnqualifiedType();
  return idOf(type.getAsOpaquePtr(), {.type = type});
}

static bool isPublicBase(QualType base, QualType derived) {
  const CXXRecordDecl *baseClass = base->getAsCXXRecordDecl();
  const CXXRecordDecl *derivedClass = derived->getAsCXXRecordDecl();
  CXXBasePaths paths;
  if (!baseClass || !derivedClass || !derivedClass->hasDefinition() ||
      !derivedClass->isDerivedFrom(baseClass, paths))
    return false;
  return !paths.isAmbiguous(base->getCanonicalTypeUnqualified()) &&
         llvm::any_of(paths, [](const CXXBasePath &path) {
           return path.Access == AS_public;
         });
}

bool Hierarchy::catches(TypeId handler, TypeId thrown) const {
  QualType wanted = entries[handler.index].type;
  QualType given = entries[thrown.index].type;
  if (given->isNullPtrType() &&
      (wanted->isPointerType() || wanted->isMemberPointerType()))
    return true;
  if (wanted->isPointerType() && given->isPointerType()) {
    wanted = wanted->getPointeeType();
    given = given->getPointeeType();
    if ((given.getCVRQualifiers() & ~wanted.getCVRQualifiers()) != 0)
      return false;
    if (wanted->isVoidType())
      return !given->isFunctionType();
  }
  return context.hasSameUnqualifiedType(wanted, given) ||
         isPublicBase(wanted, given);
}

std::vector<Hierarchy::Part>
Hierarchy::parts(const CXXRecordDecl &record) const {
  std::vector<Part> all{{record.getDefinition(), 0}};
  for (size_t next = 0; next < all.size(); ++next) {
    const auto [derived, start] = all[next];
    for (const CXXBaseSpecifier &specifier : derived->bases()) {
      const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      if (!specifier.isVirtual())
        all.emplace_back(base->getDefinition(),
                         start + layout.offset(*derived, *base));
    }
  }
  return all;
}

llvm::SmallVector<TypeMark, 2> Hierarchy::marks(const CXXRecordDecl &record) {
  llvm::SmallVector<TypeMark, 2> all;
  if (!record.isPolymorphic())
    return all;
  const CXXRecordDecl *whole = record.getDefinition();
  llvm::SmallSetVector<int64_t, 2> offsets;
  for (const auto &[part, offset] : parts(record))
    if (part->isPolymorphic() && offsets.insert(offset))
      all.push_back({offset, idOf(whole, {{}, whole, offset})});
  return all;
}

std::optional<int64_t> Hierarchy::baseOffset(const CXXRecordDecl &derived,
                                             const CXXRecordDecl &base) const {
  std::optional<int64_t> found;
  for (const auto &[part, offset] : parts(derived)) {
    if (part != base.getDefinition())
      continue;
    if (found)
      return std::nullopt;
    found = offset;
  }
  return found;
}

Overrider Hierarchy::dispatch(const CXXMethodDecl &method, TypeId mark) const {
  if (mark.index >= entries.size() || !entries[mark.index].record)
    return {};
  const Entry &entry = entries[mark.index];
  if (baseOffset(*entry.record, *method.getParent()) != entry.offset)
    return {};
  const CXXMethodDecl *target =
      method.getCorrespondingMethodInClass(entry.record);
  const auto offset =
      target ? baseOffset(*entry.record, *target->getParent()) : std::nullopt;
  return offset ? Overrider{target, *offset - entry.offset} : Overrider{};
}

// The table of types has every class, instantiated and local ones too.
void Hierarchy::findOverriders() {
  if (std::exchange(knowsOverriders, true))
    return;
  const auto &types = context.getTypes();
  // A precompiled header adds types.
  for (size_t index = 0; index < types.size(); ++index) {
    const CXXRecordDecl *record = isa<RecordType>(types[index])
                                      ? types[index]->getAsCXXRecordDecl()
                                      : nullptr;
    if (record && record->hasDefinition() && record->isPolymorphic() &&
        !record->isDependentContext())
      classes.insert(record->getDefinition());
  }
  for (const CXXRecordDecl *record : classes)
    for (const CXXMethodDecl *method : record->methods())
      for (const CXXMethodDecl *overridden : method->overridden_methods())
        directOverriders[overridden->getCanonicalDecl()].push_back(
            method->getCanonicalDecl());
}

std::vector<const CXXMethodDecl *>
Hierarchy::overriders(const CXXMethodDecl &method) {
  findOverriders();
  llvm::SetVector<const CXXMethodDecl *> all;
  all.insert(method.getCanonicalDecl());
  for (size_t next = 0; next < all.size(); ++next)
    for (const CXXMethodDecl *overrider : directOverriders.lookup(all[next]))
      all.insert(overrider);
  all.remove_if([](const CXXMethodDecl *one) { return one->isPureVirtual(); });
  return {all.begin(), all.end()};
}

std::vector<std::pair<const CXXRecordDecl *, TypeId>>
Hierarchy::marksOf(const CXXRecordDecl &base) {
  findOverriders();
  std::vector<std::pair<const CXXRecordDecl *, TypeId>> all;
  for (const CXXRecordDecl *whole : classes)
    if (!whole->isInvalidDecl() &&
        (whole == base.getDefinition() || whole->isDerivedFrom(&base)))
      if (const auto offset = baseOffset(*whole, base))
        all.emplace_back(whole, idOf(whole, {{}, whole, *offset}));
  return all;
}

} // namespace pathverify
