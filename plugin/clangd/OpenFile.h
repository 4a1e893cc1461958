// clangd passes on only warnings and errors, and only those in the open file.
// A diagnostic that is moved there keeps its own place as its last note.
#pragma once

#include "driver/Diagnostics.h"

namespace pathverify {

/// A finding in a header moves to the last step of its path in the open file.
/// One that has no such step is left to the header's own parse.
std::vector<Diagnostic> findingsInOpenFile(std::vector<Diagnostic> findings,
                                           const clang::SourceManager &sources);

/// A mistake in another file's rules moves to the start of the open file.
std::vector<Diagnostic> mistakesInOpenFile(std::vector<Diagnostic> mistakes,
                                           const clang::SourceManager &sources);

} // namespace pathverify
