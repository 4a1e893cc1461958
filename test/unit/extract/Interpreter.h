// Runs a model on concrete values, so that tests can say what a source does
// rather than what its graph looks like.
#pragma once

#include "extract/Parse.h"

namespace pathverify {

/// The arguments that a run of `main` passes to `note`, between spaces. A run
/// that does not return ends in a word that says why. It is also checked that
/// each function's outline has all that the function calls.
std::string run(const Source &source);

} // namespace pathverify
