// Clang's thread-safety attributes as events.
#pragma once

#include "bind/Patterns.h"

namespace pathverify::binding {

/// False if no attribute pattern can match `decl`.
bool hasCapabilityEvents(const clang::FunctionDecl &decl,
                         const Patterns &patterns);

/// Appends the bindings for the attributes of `decl`, except in protocols that
/// `bindings` already has: a name is more specific than an attribute.
void bindCapabilities(const clang::FunctionDecl &decl,
                      const Signature &signature, const Patterns &patterns,
                      PatternBinder &binder, Program &program,
                      std::vector<Binding> &bindings);

} // namespace pathverify::binding
