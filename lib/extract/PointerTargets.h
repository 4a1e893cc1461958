// Which functions the translation unit stores in which pointers, whatever the
// order of its statements.
#pragma once

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

struct Targets {
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> functions;
  /// The holders on the way to which other files may assign as well.
  llvm::SmallSetVector<const clang::ValueDecl *, 2> shared;
  /// Neither of these shows all that it may be.
  bool hasUnknownSource = false;

  bool isComplete() const {
    return !hasUnknownSource && shared.empty() && !functions.empty();
  }
};

/// The fields that a pointer is read from, directly or through variables.
struct Origins {
  llvm::SmallSetVector<const clang::FieldDecl *, 2> fields;
  /// Those on the way, whose own origins count too.
  llvm::SmallVector<const clang::VarDecl *, 1> globals;
  bool isComplete = true;
};

/// A field, a global with a symbol, or a parameter of a function with one.
bool isShared(const clang::ValueDecl &holder);

/// A pointer or reference to a function or method, or an array of them.
bool holdsFunctions(clang::QualType type);
/// The call operators of a lambda or a function object.
llvm::SmallVector<const clang::FunctionDecl *, 2>
callOperators(const clang::CXXRecordDecl &record);

class PointerTargets {
public:
  /// Takes note of one statement, without its children.
  void note(const clang::Stmt &statement);
  void noteInitialiser(const clang::VarDecl &variable);
  void noteStore(const clang::ValueDecl &holder, const clang::Expr &value);

  /// These once everything is noted.
  Targets of(const clang::Expr &pointer) const;
  /// Those whose address is taken, and that such a pointer may hold.
  Targets ofType(clang::QualType pointerType) const {
    Targets targets;
    addAddressTaken(pointerType, targets);
    return targets;
  }
  Origins originsOf(const clang::Expr &pointer) const;
  bool isAddressTaken(const clang::FunctionDecl &function) const;
  /// What this file puts into a shared holder.
  Targets storedIn(const clang::ValueDecl &holder) const;
  /// The shared holders that this file assigns to or takes the address of.
  std::vector<const clang::ValueDecl *> changedHolders() const;

private:
  using Values = llvm::SmallVector<const clang::Expr *, 8>;

  void addAddressTaken(clang::QualType pointerType, Targets &targets) const;
  Targets follow(Values pending, clang::QualType pointerType) const;
  void noteArguments(const clang::FunctionDecl &callee,
                     llvm::ArrayRef<const clang::Expr *> arguments);
  void noteCall(const clang::CallExpr &call);
  void notePlainUse(const clang::Expr &use);
  bool seesAllStores(const clang::ValueDecl &holder) const;

  llvm::MapVector<const clang::Decl *, std::vector<const clang::Expr *>> stores;
  /// How often a function or a variable is named other than to call, read or
  /// assign it.
  llvm::MapVector<const clang::Decl *, int> escapes;
};

} // namespace pathverify
