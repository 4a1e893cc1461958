// The object that words stand for which the compiler has never parsed.
#pragma once

#include "bind/Binder.h"
#include "bind/Signatures.h"

namespace pathverify::binding {

struct SpelledObject {
  ExprId address;
  /// The canonical declaration.
  const clang::Decl *type = nullptr;
};

/// None unless `words` are a parameter of `function` or a global, with `&`
/// before it or fields after it, and give a structure or a pointer to one.
std::optional<SpelledObject> objectSpelled(llvm::ArrayRef<std::string> words,
                                           const clang::FunctionDecl &function,
                                           const Signature &signature,
                                           Program &program, Storage &storage);

} // namespace pathverify::binding
