// A file's model as bytes: a header, then its tables, compressed.
//
// Every release reads all earlier versions. To store more, raise
// `FormatVersion`, and describe the new part only for that version and later
// ones. Never reorder what is there.
#pragma once

#include "store/FileModel.h"
#include "llvm/Support/Error.h"

namespace pathverify {

constexpr unsigned FormatVersion = 2;

/// Tight packing saves a few percent, and is worth its time beside a compile.
/// The values are zstd's levels.
enum class Packing : uint8_t { Quick = 3, Tight = 19 };

std::string writeModel(FileModel model, Packing packing);

/// Whether `bytes` begin as a model does.
bool looksLikeModel(llvm::StringRef bytes);

/// Reads one or more models that follow one another, as a linker leaves them.
/// The error says whether they are truncated, corrupt or too new.
llvm::Expected<std::vector<FileModel>> readModels(llvm::StringRef bytes);

} // namespace pathverify
