// The names by which rules know declarations.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace clang {
class ASTContext;
class CXXMethodDecl;
class DeclContext;
class FieldDecl;
class FunctionDecl;
class NamedDecl;
class RecordDecl;
class TypedefNameDecl;
} // namespace clang

namespace pathverify::binding {

/// Without template arguments and without inline or unnamed namespaces.
std::string qualifiedNameOf(const clang::NamedDecl &decl);

/// False if the file has no such identifier. To ask is far cheaper than a first
/// look-up, which indexes all declarations.
bool mayBeSpelled(llvm::StringRef name, const clang::ASTContext &context);

/// The declaration with a qualified name, or null.
const clang::NamedDecl *lookUp(llvm::StringRef qualifiedName,
                               const clang::ASTContext &context);

struct FunctionName {
  std::string text;
  /// The overridden method whose name this is, if any.
  const clang::CXXMethodDecl *overridden = nullptr;
  /// The function is a fortified form, with more parameters than this one.
  bool isFortified = false;
};

/// Its own name, then those of what it overrides or is another form of.
llvm::SmallVector<FunctionName, 2> namesOf(const clang::FunctionDecl &decl);

/// Its own name, then those through the typedefs of its structure.
class FieldNames {
public:
  llvm::SmallVector<std::string, 2> of(const clang::FieldDecl &decl) const;

private:
  mutable llvm::DenseSet<const clang::DeclContext *> scanned;
  mutable llvm::DenseMap<const clang::RecordDecl *,
                         llvm::SmallVector<const clang::TypedefNameDecl *, 1>>
      aliases;
};

bool isDeclaredBySystem(const clang::FunctionDecl &decl);

/// False for a function that only shares its name with one of a library.
bool mayBelongToLibrary(const clang::FunctionDecl &decl);

} // namespace pathverify::binding
