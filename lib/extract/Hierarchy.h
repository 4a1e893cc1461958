// Classes and their bases: who overrides what, and who catches what.
#pragma once

#include "extract/Layout.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// What a constructor stores where the compiler keeps a virtual table pointer.
struct TypeMark {
  int64_t offset = 0;
  TypeId type;
};

struct Overrider {
  const clang::CXXMethodDecl *method = nullptr;
  int64_t receiverOffset = 0;
};

class Hierarchy {
public:
  static constexpr ScalarType MarkType{32, false, false};

  Hierarchy(clang::ASTContext &context, Layout &layout)
      : context(context), layout(layout) {}

  TypeId exceptionType(clang::QualType type);
  bool catches(TypeId handler, TypeId thrown) const;

  CellId markCell() { return layout.hiddenField("dynamic type", MarkType); }
  /// One for each polymorphic part of `record` outside its virtual bases.
  llvm::SmallVector<TypeMark, 2> marks(const clang::CXXRecordDecl &record);
  Overrider dispatch(const clang::CXXMethodDecl &method, TypeId mark) const;
  /// All in the translation unit, with `method` itself unless it is pure.
  std::vector<const clang::CXXMethodDecl *>
  overriders(const clang::CXXMethodDecl &method);

  /// The marks that a `base` has inside each class of the translation unit.
  std::vector<std::pair<const clang::CXXRecordDecl *, TypeId>>
  marksOf(const clang::CXXRecordDecl &base);

  /// None unless `derived` has exactly one `base`, which is not virtual.
  std::optional<int64_t> baseOffset(const clang::CXXRecordDecl &derived,
                                    const clang::CXXRecordDecl &base) const;

  /// A thrown type, or the part at `offset` of an object of class `record`.
  struct Entry {
    clang::QualType type;
    const clang::CXXRecordDecl *record = nullptr;
    int64_t offset = 0;
  };
  using Part = std::pair<const clang::CXXRecordDecl *, int64_t>;

  Entry entryOf(TypeId type) const { return entries[type.index]; }
  const clang::CXXRecordDecl *classMarkedBy(TypeId mark) const {
    return mark.index < entries.size() ? entries[mark.index].record : nullptr;
  }
  /// `record` and its bases that are not virtual, with their offsets.
  std::vector<Part> parts(const clang::CXXRecordDecl &record) const;

private:
  TypeId idOf(const void *key, const Entry &entry);
  void findOverriders();

  clang::ASTContext &context;
  Layout &layout;
  /// The first is no type, so that zeroed memory has no mark.
  std::vector<Entry> entries{1};
  llvm::DenseMap<std::pair<const void *, int64_t>, TypeId> ids;
  bool knowsOverriders = false;
  llvm::SetVector<const clang::CXXRecordDecl *> classes;
  llvm::DenseMap<const clang::CXXMethodDecl *,
                 std::vector<const clang::CXXMethodDecl *>>
      directOverriders;
};

} // namespace pathverify
