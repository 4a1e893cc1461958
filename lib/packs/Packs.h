// The built-in rules: the .pv files of this folder, compiled in.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace pathverify {

struct Pack {
  llvm::StringRef name;
  /// In force without a `use`.
  bool isDefault = false;
  llvm::StringRef text;
};

/// The default ones come first.
llvm::ArrayRef<Pack> builtInPacks();

/// Null if there is none of that name.
const Pack *findPack(llvm::StringRef name);

} // namespace pathverify
