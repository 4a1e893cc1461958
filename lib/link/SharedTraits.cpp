#include "link/SharedTraits.h"

namespace pathverify {

void spreadTraits(const SymbolTable &symbols,
                  llvm::MutableArrayRef<LinkedFile> files) {
  llvm::DenseMap<FunctionId, uint32_t> traits;
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const auto [index, holder] : llvm::enumerate(symbols.holders)) {
      uint32_t all = 0;
      for (const auto &entry : holder.entries) {
        const Renumbering &renumbering = entry.file->renumbering;
        all |= renumbering.traitsOf(entry->traits);
        for (const uint32_t parameter : entry->passedTo)
          all |= traits.lookup(renumbering.holders[parameter]);
      }
      hasGrown |=
          std::exchange(traits[FunctionId(symbols.functions.size() + index)],
                        all) != all;
    }
  for (LinkedFile &file : files)
    for (const FunctionId holder : file.renumbering.holders)
      file.renumbering.holderTraits.push_back(traits.lookup(holder));
}

} // namespace pathverify
