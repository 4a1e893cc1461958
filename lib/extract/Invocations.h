// The functions that C++ libraries hand a callable and its arguments, such as
// `std::thread`'s constructor. Their own bodies differ from library to library,
// so each gets a made-up one, its invocation, that does what they all promise.
#pragma once

#include "model/Program.h"
#include "clang/AST/DeclCXX.h"

namespace pathverify {

/// The operation of `function` that runs a task, if any.
const Binding *launchOf(const Function &function);

/// The index among the declared parameters of argument number `argument`.
unsigned parameterIndex(const clang::FunctionDecl &decl, int64_t argument);

/// A function, a pointer to a function or a method, or an object that has an
/// `operator()`.
bool isCallable(clang::QualType type);

} // namespace pathverify
