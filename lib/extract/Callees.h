// What a call may run. Outlines and bodies both ask here, so that they agree.
#pragma once

#include "extract/Unit.h"

namespace pathverify {

struct Callee {
  /// None for a call through `pointer`.
  FunctionId function;
  const clang::Expr *pointer = nullptr;
  /// The object, or a pointer to it.
  const clang::Expr *receiver = nullptr;
  /// Added to the receiver's address, when the overrider is known.
  int64_t receiverOffset = 0;
  bool isVirtual = false;
  std::vector<FunctionId> candidates;
  bool candidatesComplete = false;
  FunctionId namedAs;
  /// Without the receiver.
  llvm::ArrayRef<const clang::Expr *> arguments;
  /// The function type.
  clang::QualType type;
};

Callee calleeOf(Unit &unit, const clang::CallExpr &call);
/// For a virtual call on an unknown object; it has no `receiver`.
Callee overridersOf(Unit &unit, const clang::CXXMethodDecl &method);
/// The destructor that a `delete` runs; no function if there is none.
Callee destructorOf(Unit &unit, const clang::CXXDeleteExpr &deletion);
/// Each `operator delete` that it may run: a virtual destructor takes that of
/// the object's own class. The first is that of the static type.
std::vector<FunctionId> releasersOf(Unit &unit,
                                    const clang::CXXDeleteExpr &deletion);
/// Stands for the check that makes `new[]` or `typeid` throw.
FunctionId throwerIn(Unit &unit, const clang::Expr &expr);
/// Whether a function that it is given may run without the locks that it
/// demands.
inline bool runsUnchecked(const Function &callee) {
  return callee.role == Role::StartsThread ||
         (!callee.hasBody && callee.loweredAs != Role::RunsAtExit);
}
/// What ends a parameter of `function` after each call; none unless that may be
/// a root.
FunctionId destructorOfParameter(Unit &unit, FunctionId function,
                                 const clang::ParmVarDecl &parameter);
/// The project's own `operator delete` that runs if the constructor throws.
FunctionId undoerOf(Unit &unit, const clang::CXXNewExpr &allocation);
/// Stands for that end of a root; none if no pattern names it.
FunctionId boundaryOf(Unit &unit, const clang::FunctionDecl &root,
                      CallPattern::Form end);
Extent extentOf(const clang::CXXConstructExpr &construction);

/// Adds the functions that `argument` visibly hands over.
void addCallbacks(Unit &unit, const clang::Expr &argument,
                  std::vector<FunctionId> &callbacks);
/// For a callee with no body: a library's wrapper that shows none may hold any
/// that the file puts into one of its type.
void addWrappedCallbacks(Unit &unit, FunctionId callee,
                         const clang::Expr &argument,
                         std::vector<FunctionId> &callbacks);

/// A base or a member that a destructor destroys after its body.
struct Subobject {
  FunctionId destructor;
  const clang::CXXBaseSpecifier *base = nullptr;
  const clang::FieldDecl *field = nullptr;
};
/// The methods of a class of the user's that a library may call, since they
/// override its own.
std::vector<FunctionId>
overridersForLibrary(Unit &unit, const clang::CXXRecordDecl &record);

/// In the order of their construction.
std::vector<Subobject> subobjectsToDestroy(Unit &unit,
                                           const clang::CXXRecordDecl &record,
                                           Extent extent);

} // namespace pathverify
