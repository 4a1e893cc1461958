// The contracts that `[[macro NAME]]` patterns find on declarations.
//
// No compiler checks the argument of such a macro. One that is not beyond doubt
// only says that the function is meant to have a contract, and not which.
#pragma once

#include "bind/DeclarationMacros.h"
#include "bind/Patterns.h"
#include "bind/SpelledObject.h"

namespace pathverify::binding {

class MacroContracts {
public:
  MacroContracts(const clang::ASTContext &context, const MacroLog &log,
                 const RuleSet &rules, const Patterns &patterns,
                 PatternBinder &binder, Program &program, Storage &storage);

  bool annotates(const clang::FunctionDecl &decl) const {
    return macros && !macros->on(decl).empty();
  }
  /// Adds to the `promises` of a function with a body, and else to its
  /// `bindings`, except in protocols that already name it.
  void bind(const clang::FunctionDecl &decl, bool returnsThroughAddress,
            Function &function);

private:
  /// What one macro says to one protocol.
  struct Declared {
    Clause clause;
    /// None if it is in doubt.
    ExprId object;
  };

  std::vector<Declared> read(llvm::ArrayRef<DeclarationMacro> written,
                             const Signature &signature);
  /// The protocols whose events take a pointer to that structure.
  llvm::ArrayRef<ProtocolId> protocolsOf(const clang::Decl *type);

  const clang::ASTContext &context;
  const RuleSet &rules;
  const Patterns &patterns;
  PatternBinder &binder;
  Program &program;
  Storage &storage;

  /// None if no pattern names a macro in this way.
  std::optional<DeclarationMacros> macros;
  using Takers =
      llvm::DenseMap<const clang::Decl *, llvm::SmallVector<ProtocolId, 2>>;
  std::optional<Takers> takers;
};

} // namespace pathverify::binding
