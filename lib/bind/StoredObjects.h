// The objects that patterns name with `on`: a call has them at hand without
// being passed them.
#pragma once

#include "bind/Binder.h"

namespace pathverify::binding {

/// The value of the variable or field that `pattern` names, at a call of
/// `callee`. None if this file has no such thing.
ExprId storedObjectOf(const CallPattern &pattern,
                      const clang::FunctionDecl &callee,
                      const Signature &signature, Program &program,
                      Storage &storage);

} // namespace pathverify::binding
