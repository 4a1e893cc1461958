// The model's function for each declared one.
#pragma once

#include "bind/Binder.h"
#include "extract/Layout.h"
#include "clang/AST/DeclCXX.h"

namespace pathverify {

/// The constructors and destructor of a class with virtual bases come in two
/// forms, because only the most derived class looks after those bases. A
/// pointer to a virtual method points to a third form, which calls the
/// overrider. For `Invocation`, see Invocations.h, and for the rest Startup.h.
enum class Extent : uint8_t {
  WholeObject,
  BasePart,
  Overrider,
  Invocation,
  Startup,
  Shutdown,
  ThreadStart
};

Span spanOf(clang::SourceRange range);
/// In a system header, or declared by the compiler itself.
bool isSystemOrBuiltIn(const clang::Decl &decl);
/// Also where the compiler, being freestanding, makes nothing of that name.
bool isMain(const clang::FunctionDecl &decl);
/// A function of no arguments that the source does not have.
const clang::FunctionDecl &makeUpFunction(clang::ASTContext &context,
                                          llvm::StringRef name,
                                          clang::SourceLocation place,
                                          clang::Stmt *body = nullptr);
/// Has a hidden `this` parameter.
bool hasReceiver(const clang::FunctionDecl &decl);

class Functions {
public:
  struct Origin {
    /// The definition, if there is one.
    const clang::FunctionDecl *decl = nullptr;
    Extent extent = Extent::WholeObject;
  };

  Functions(clang::ASTContext &context, Program &program, Binder &binder,
            Layout &layout)
      : context(context), program(program), binder(binder), layout(layout) {}

  FunctionId idOf(const clang::FunctionDecl &decl,
                  Extent extent = Extent::WholeObject);
  /// What the address of `decl` points to.
  FunctionId pointerTo(const clang::FunctionDecl &decl);
  /// No `decl` for what only stands for a function.
  Origin originOf(FunctionId id) const { return origins.lookup(id); }
  const llvm::DenseMap<FunctionId, Origin> &allOrigins() const {
    return origins;
  }
  /// What destroys a `type` or its elements; none if nothing needs to.
  FunctionId destructorOf(clang::QualType type,
                          Extent extent = Extent::WholeObject);
  bool mayThrow(clang::QualType functionType) const;
  /// What an invocation calls at the point where its thread begins.
  FunctionId fork();
  /// The one function without a body or a declaration that has that name.
  FunctionId marker(Function function);

private:
  Function describe(const clang::FunctionDecl &decl);
  void locateHandle(const clang::FunctionDecl &decl, Binding &operation);

  clang::ASTContext &context;
  Program &program;
  Binder &binder;
  Layout &layout;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, unsigned>, FunctionId>
      ids;
  llvm::DenseMap<FunctionId, Origin> origins;
  llvm::StringMap<FunctionId> markers;
};

/// The call operator to which the static `invoker` of a lambda forwards; null
/// if `invoker` is any other function.
const clang::FunctionDecl *invokedOperator(const clang::FunctionDecl &invoker);

} // namespace pathverify
