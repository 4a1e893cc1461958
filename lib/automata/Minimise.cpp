#include "automata/Minimise.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <numeric>

namespace pathverify {
namespace {

using States = std::vector<unsigned>;

struct Partition {
  explicit Partition(size_t stateCount)
      : classOf(stateCount), classes(1, States(stateCount)) {
    std::iota(classes[0].begin(), classes[0].end(), 0);
  }

  /// Separates `marked` from the other states. The smaller half of a class
  /// gets the new number, so only new classes need to be tried as splitters.
  void split(States marked) {
    llvm::sort(marked);
    llvm::MapVector<unsigned, States> touched;
    for (const unsigned state : marked)
      touched[classOf[state]].push_back(state);

    for (auto &[old, half] : touched) {
      if (half.size() == classes[old].size())
        continue;
      States rest;
      std::set_difference(classes[old].begin(), classes[old].end(),
                          half.begin(), half.end(), std::back_inserter(rest));
      if (rest.size() < half.size())
        rest.swap(half);
      for (const unsigned state : half)
        classOf[state] = classes.size();
      classes[old] = std::move(rest);
      classes.push_back(std::move(half));
    }
  }

  std::vector<unsigned> classOf;
  /// Each is sorted.
  std::vector<States> classes;
};

} // namespace

static Partition equivalentStates(const TransitionTable &table) {
  States accepting;
  std::vector<std::vector<States>> sources(table.front().next.size(),
                                           std::vector<States>(table.size()));
  for (const auto [state, row] : llvm::enumerate(table)) {
    if (row.accepts)
      accepting.push_back(state);
    for (const auto [event, target] : llvm::enumerate(row.next))
      sources[event][target].push_back(state);
  }

  Partition partition(table.size());
  partition.split(std::move(accepting));
  for (size_t next = 1; next < partition.classes.size(); ++next) {
    const States splitter = partition.classes[next];
    for (const std::vector<States> &sourcesOnEvent : sources) {
      States marked;
      for (const unsigned state : splitter)
        llvm::append_range(marked, sourcesOnEvent[state]);
      partition.split(std::move(marked));
    }
  }
  return partition;
}

TransitionTable minimise(const TransitionTable &table) {
  const Partition partition = equivalentStates(table);
  // Classes are ordered by their first states, so the start stays first.
  TransitionTable merged;
  std::vector<unsigned> rowOfClass(partition.classes.size());
  for (const auto [state, own] : llvm::enumerate(partition.classOf)) {
    if (partition.classes[own].front() == state) {
      rowOfClass[own] = merged.size();
      merged.push_back(table[state]);
    }
  }
  for (TableRow &row : merged)
    for (unsigned &target : row.next)
      target = rowOfClass[partition.classOf[target]];
  return merged;
}

} // namespace pathverify
