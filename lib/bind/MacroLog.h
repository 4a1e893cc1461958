#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace pathverify {

/// The macro expansions of one parse, which the AST does not keep.
class MacroLog;

/// Call before parsing begins. The preprocessor owns the log.
const MacroLog &watchMacros(clang::Preprocessor &preprocessor);

} // namespace pathverify
