// How a model gets into an object file: as assembly text at file scope, which
// also survives in bitcode until link-time optimisation assembles it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace pathverify {

/// It has no flags, so no loader maps it and linkers only concatenate it.
constexpr llvm::StringLiteral SectionName = ".pathverify";

std::string assemblyFor(llvm::StringRef bytes);

/// What the results of `assemblyFor` within `assembly` put into the section;
/// none if there are none.
std::optional<std::string> sectionIn(llvm::StringRef assembly);

} // namespace pathverify
