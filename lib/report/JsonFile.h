// Reads a JSON file into values, with errors that say where it is wrong.
#pragma once

#include "llvm/Support/JSON.h"

namespace pathverify {

/// `what` names the kind of file in errors.
llvm::Error readJsonFile(
    llvm::StringRef path, llvm::StringRef what,
    llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)> read);

} // namespace pathverify
