// One pass over the user's own code, to learn who may call what.
#pragma once

#include "bind/Binder.h"
#include "extract/PointerTargets.h"

namespace pathverify {

class Survey {
public:
  void run(clang::ASTContext &context, Binder &binder);

  /// Those outside system headers, in source order. A template is there as its
  /// instantiations.
  llvm::ArrayRef<const clang::FunctionDecl *> definitions() const {
    return functions;
  }
  /// Variables of static storage outside functions and system headers.
  llvm::ArrayRef<const clang::VarDecl *> globals() const { return variables; }
  /// Those with destructors, also inside functions.
  llvm::ArrayRef<const clang::VarDecl *> destroyedStatics() const {
    return destroyed;
  }
  /// The calls of functions without a body whose first argument is a function.
  llvm::ArrayRef<const clang::CallExpr *> handOvers() const { return handing; }
  /// It is made up for a body that is neither C nor C++.
  bool isForeign(const clang::FunctionDecl &function) const {
    return foreign.contains(&function);
  }
  bool unseenCodeMayCall(const clang::FunctionDecl &function) const;
  /// Whether it may be called by code that cannot name it, even in a program
  /// that is seen whole. It need not be defined here.
  bool isHandedOut(const clang::FunctionDecl &function) const;
  /// Whether it is a scalar of this file alone, and all its uses are reads.
  bool isOnlyRead(const clang::VarDecl &variable) const;
  const PointerTargets &pointers() const { return targets; }
  /// What the file puts into a library's wrappers of that type, such as
  /// `std::function<void()>`.
  llvm::ArrayRef<const clang::Expr *>
  callablesIn(const clang::CXXRecordDecl &wrapper) const {
    const auto found = wrapped.find(wrapper.getCanonicalDecl());
    return found == wrapped.end() ? llvm::ArrayRef<const clang::Expr *>()
                                  : llvm::ArrayRef(found->second);
  }

private:
  void add(const clang::Decl *decl);
  void visit(const clang::Decl &decl);
  void visitFunction(const clang::FunctionDecl &function);
  void addForeign(const clang::Decl &decl, llvm::StringRef name);
  void noteBody(const clang::FunctionDecl &function);
  void wake(const clang::IdentifierInfo *name);
  void visitStatic(const clang::VarDecl &variable);
  void note(const clang::Stmt &statement);
  void noteUse(const clang::Stmt &statement);
  void noteLibraryStores(const clang::FunctionDecl &function);
  void noteCall(const clang::FunctionDecl *callee,
                llvm::ArrayRef<const clang::Expr *> arguments);

  std::vector<const clang::Decl *> pending;
  /// The index of each in `pending`.
  llvm::DenseMap<const clang::Decl *, size_t> seen;
  std::vector<const clang::FunctionDecl *> functions;
  std::vector<const clang::VarDecl *> variables, destroyed;
  std::vector<const clang::CallExpr *> handing;
  llvm::DenseSet<const clang::FunctionDecl *> foreign;
  /// The static inline functions of C headers are many, and each is looked into
  /// only once code that may run has named it.
  llvm::DenseMap<const clang::IdentifierInfo *, const clang::FunctionDecl *>
      dormant;
  llvm::DenseSet<const clang::IdentifierInfo *> named;
  std::vector<const clang::FunctionDecl *> woken;
  PointerTargets targets;
  llvm::DenseMap<const clang::CXXRecordDecl *, std::vector<const clang::Expr *>>
      wrapped;
  /// For each static, its mentions less its reads.
  llvm::DenseMap<const clang::VarDecl *, int> otherUses;
  /// The variables that have a second name.
  llvm::DenseSet<llvm::StringRef> aliased;
  /// Canonical declarations: call operators that the user's code calls, and
  /// functions that run without a caller in any function of the user's.
  llvm::DenseSet<const clang::FunctionDecl *> calledOperators, handedOut;
  llvm::DenseSet<const clang::FunctionDecl *> searchedInLibraries;
};

} // namespace pathverify
