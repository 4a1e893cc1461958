// clangd parses the headers of a file once, into a preamble, and the rest at
// every edit. These carry the log of macros from the one parse to the other.
#pragma once

#include "bind/MacroLog.h"

namespace pathverify {

/// Call at the end of the preamble's parse.
void saveInPreamble(const MacroLog &log, clang::Preprocessor &preprocessor);

/// The log of the preamble, followed by `rest`.
MacroLog withPreamble(const MacroLog &rest, clang::Preprocessor &preprocessor);

} // namespace pathverify
