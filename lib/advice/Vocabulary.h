// The names in a translation unit that a rule could mean.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace pathverify {

struct Arity {
  size_t parameters = 0;
  bool isVariadic = false;
  bool operator==(const Arity &) const = default;
};

struct Vocabulary {
  /// Functions, function-pointer fields and function-like macros.
  llvm::StringMap<llvm::SmallVector<Arity, 1>> callables;
  /// The functions with a body.
  llvm::StringSet<> definitions;
  /// The absolute paths of all that was read.
  std::vector<std::string> files;
};

Vocabulary vocabularyOf(clang::ASTContext &context,
                        clang::Preprocessor &preprocessor);

} // namespace pathverify
