// A parsed file in, its stored model out.
#pragma once

#include "extract/Extract.h"
#include "store/Format.h"

namespace pathverify {

/// The bytes of the model of a translation unit that `canBeChecked`. The
/// arguments and the errors are as for `checkTranslationUnit`.
llvm::Expected<std::string>
storeTranslationUnit(clang::ASTContext &context,
                     clang::Preprocessor &preprocessor, const MacroLog &macros,
                     llvm::ArrayRef<std::string> settings, Packing packing);

} // namespace pathverify
