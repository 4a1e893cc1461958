#include "paths/LoopInsertion.h"
#include "llvm/ADT/DenseMap.h"
#include <algorithm>

namespace pathverify {

NodePath insertLoop(llvm::ArrayRef<unsigned> path, size_t position,
                    llvm::ArrayRef<unsigned> loop) {
  assert(path[position] == loop.front() && loop.front() == loop.back());
  NodePath longer = path.take_front(position).vec();
  longer.insert(longer.end(), loop.begin(), loop.end());
  longer.insert(longer.end(), path.begin() + position + 1, path.end());
  return longer;
}

Derivation derive(llvm::ArrayRef<unsigned> path) {
  NodePath base;
  std::vector<Insertion> insertions;
  llvm::DenseMap<unsigned, size_t> positions;
  for (const unsigned node : path) {
    const auto [entry, isNew] = positions.try_emplace(node, base.size());
    const size_t position = entry->second;
    base.push_back(node);
    if (isNew)
      continue;
    const auto loop = llvm::ArrayRef(base).drop_front(position);
    for (const unsigned inner : loop.drop_front().drop_back())
      positions.erase(inner);
    insertions.push_back({position, loop.vec()});
    base.resize(position + 1);
  }
  std::ranges::reverse(insertions);
  return {std::move(base), std::move(insertions)};
}

} // namespace pathverify
