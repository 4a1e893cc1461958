// Clang's thread-safety attributes as events.
#pragma once

#include "bind/Binder.h"
#include "bind/Patterns.h"

namespace pathverify::binding {

/// What a function's attributes count for, if a pattern matches one.
enum class Attributes : uint8_t {
  SayNothing,
  /// Its body tells more, and is held against them.
  Promise,
  /// They stand for its calls.
  Describe,
};
Attributes attributesOf(const clang::FunctionDecl &decl,
                        const Patterns &patterns);

/// Appends the bindings for the attributes of `decl`, except in protocols that
/// `bindings` already has: a name is more specific than an attribute.
void bindCapabilities(const clang::FunctionDecl &decl,
                      const Signature &signature, const Patterns &patterns,
                      PatternBinder &binder, Program &program, Storage &storage,
                      std::vector<Binding> &bindings);

/// A method of a `scoped_lockable` class that locks or unlocks in a method
/// whose body is not visible.
bool belongsToUnseenGuard(const clang::FunctionDecl &decl);
/// As `Binder::guardEffects`.
GuardEffects guardEffectsOf(const clang::FunctionDecl &decl,
                            const Signature &signature, Program &program,
                            Storage &storage);

} // namespace pathverify::binding
