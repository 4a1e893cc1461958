// What a pattern can see of a function, a macro or a function-pointer field.
#pragma once

#include "model/Expr.h"
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FunctionDecl;
class FunctionType;
class QualType;
} // namespace clang

namespace pathverify::binding {

struct FunctionName;

struct Parameter {
  /// Its number among the arguments of a `Call`.
  unsigned argument = 0;
  /// No bits unless it is an integer, a pointer or a reference.
  ScalarType type;
  /// The scalar that it points or refers to, if any, and the size of that.
  ScalarType pointee;
  uint64_t pointeeBytes = 0;
  bool isReference = false;

  /// It is a `void *`, whose pointee counts as a byte that is no scalar.
  bool isUntyped() const { return pointee.bits == 0 && pointeeBytes != 0; }
};

struct Signature {
  /// The number of `this` among the arguments.
  std::optional<unsigned> receiver;
  /// From `this` to the base class whose method a pattern names.
  int64_t receiverOffset = 0;
  std::vector<Parameter> parameters;
  /// The number of the first argument that `...` matches.
  std::optional<unsigned> firstVariadic;
  /// No bits unless it is an integer, a pointer or a reference.
  ScalarType result;
  /// Argument 0 is the address of the object that the call makes.
  bool constructs = false;
};

/// No bits unless `type` is an integer, a pointer or a reference.
ScalarType scalarTypeOf(clang::QualType type, const clang::ASTContext &context);

/// In bytes; 0 unless `derived` is derived from `base`.
int64_t offsetOfBase(const clang::CXXRecordDecl &derived,
                     const clang::CXXRecordDecl &base);

Parameter parameterOf(clang::QualType type, unsigned argument,
                      const clang::ASTContext &context);

Signature signatureOf(const clang::FunctionType &type,
                      bool returnsThroughAddress,
                      const clang::ASTContext &context);
Signature signatureOf(const clang::FunctionDecl &decl,
                      bool returnsThroughAddress);
/// As a pattern that calls the function `name` sees it.
Signature signatureOf(const clang::FunctionDecl &decl,
                      bool returnsThroughAddress, const FunctionName &name);

} // namespace pathverify::binding
