// The names by which the files of a program know each other's things. An empty
// name is for what no other file can name.
#pragma once

#include "extract/Functions.h"
#include "store/FileModel.h"
#include "clang/AST/Mangle.h"

namespace pathverify {

class Symbols {
public:
  explicit Symbols(clang::ASTContext &context)
      : context(context), names(context), types(context.createMangleContext()) {
  }

  /// As the linker knows it, with a suffix for the forms that it does not.
  std::string of(const clang::FunctionDecl &function,
                 Extent extent = Extent::WholeObject);
  std::string of(const clang::VarDecl &global);
  std::string of(clang::QualType type);
  std::string of(const clang::CXXRecordDecl &record);
  /// The same in C and C++.
  std::string of(const clang::FieldDecl &field);
  /// For `StoredCell::symbol`.
  std::string of(Layout::FieldOrigin field);

  /// Of a function that has a body or is an alias.
  Definedness definednessOf(const clang::FunctionDecl &definition) const;
  Definedness definednessOf(const clang::VarDecl &global) const;

private:
  clang::ASTContext &context;
  clang::ASTNameGenerator names;
  std::unique_ptr<clang::MangleContext> types;
};

} // namespace pathverify
