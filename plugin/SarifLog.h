#pragma once

#include "driver/Diagnostics.h"

namespace pathverify {

/// As `emit`. Under `-fdiagnostics-format=sarif` each gets its check's name as
/// its rule, where Clang would give it a number.
void emitWithRuleNames(llvm::ArrayRef<Diagnostic> diagnostics,
                       clang::DiagnosticsEngine &engine);

} // namespace pathverify
