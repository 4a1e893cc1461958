#include "packs/Packs.h"

namespace pathverify {

llvm::ArrayRef<Pack> builtInPacks() {
  static constexpr Pack Packs[] = {
#include "PackTexts.inc"
  };
  return Packs;
}

const Pack *findPack(llvm::StringRef name) {
  for (const Pack &pack : builtInPacks())
    if (pack.name == name)
      return &pack;
  return nullptr;
}

} // namespace pathverify
