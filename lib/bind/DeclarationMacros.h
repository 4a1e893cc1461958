// The macros that are written on a function's declarations. They may expand to
// nothing, so only their places tie them to it.
#pragma once

#include "bind/MacroExpander.h"
#include "bind/MacroLog.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace pathverify::binding {

/// One argument of one use.
struct DeclarationMacro {
  llvm::StringRef name;
  Words argument;
  /// The one whose parameters the argument may name.
  const clang::FunctionDecl *declaration = nullptr;
};

class DeclarationMacros {
public:
  DeclarationMacros(const clang::ASTContext &context, const MacroLog &log,
                    llvm::function_ref<bool(llvm::StringRef)> isWanted);

  /// Those on any declaration of `function`, outside its parameters.
  llvm::SmallVector<DeclarationMacro, 0>
  on(const clang::FunctionDecl &function) const;

private:
  void append(const MacroLog::Expansion &use,
              const clang::FunctionDecl &declaration,
              llvm::SmallVectorImpl<DeclarationMacro> &found) const;

  const clang::ASTContext &context;

  /// Sorted by place.
  std::vector<const MacroLog::Expansion *> uses;
};

} // namespace pathverify::binding
