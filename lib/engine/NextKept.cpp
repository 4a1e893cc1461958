// With the ways cut at each wanted node, a node can go if it has a
// post-dominator. Those are found as by Cooper, Harvey and Kennedy.
#include "engine/NextKept.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr unsigned Unknown = ~0U;

/// The wanted nodes, then the others breadth first against the edges. Each
/// comes after all its post-dominators.
static std::vector<unsigned> backwardsFrom(const Digraph &graph,
                                           const llvm::BitVector &wanted) {
  std::vector<unsigned> order(wanted.set_bits_begin(), wanted.set_bits_end());
  llvm::BitVector seen = wanted;
  for (size_t next = 0; next < order.size(); ++next)
    for (const unsigned earlier : graph.predecessors(order[next]))
      if (!seen.test(earlier)) {
        seen.set(earlier);
        order.push_back(earlier);
      }
  return order;
}

/// By rank: 1 for the first of `order`, and 0 for the root above all.
static std::vector<unsigned> postDominators(const Digraph &graph,
                                            llvm::ArrayRef<unsigned> order,
                                            size_t wantedCount) {
  std::vector<unsigned> ranks(graph.size(), Unknown);
  for (const auto [index, node] : llvm::enumerate(order))
    ranks[node] = index + 1;
  std::vector<unsigned> above(wantedCount + 1, 0);
  above.resize(order.size() + 1, Unknown);
  const auto meet = [&](unsigned a, unsigned b) {
    while (a != b)
      (a > b ? a : b) = above[std::max(a, b)];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t rank = wantedCount + 1; rank < above.size(); ++rank) {
      unsigned common = Unknown;
      for (const unsigned next : graph.successors(order[rank - 1])) {
        const unsigned other = ranks[next] == Unknown ? 0 : ranks[next];
        if (above[other] != Unknown)
          common = common == Unknown ? other : meet(common, other);
      }
      changed |= std::exchange(above[rank], common) != common;
    }
  return above;
}

std::vector<unsigned> nextKept(const Digraph &graph,
                               const llvm::BitVector &wanted, unsigned end) {
  const std::vector<unsigned> order = backwardsFrom(graph, wanted);
  const std::vector<unsigned> above =
      postDominators(graph, order, wanted.count());
  std::vector<unsigned> kept(graph.size(), end);
  for (const auto [index, node] : llvm::enumerate(order)) {
    const unsigned rank = above[index + 1];
    kept[node] = rank == 0 ? node : kept[order[rank - 1]];
  }
  return kept;
}

} // namespace pathverify
