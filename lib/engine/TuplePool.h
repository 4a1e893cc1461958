#pragma once

#include "engine/Tuple.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

namespace pathverify {

/// Keeps one copy of each tuple, so that addresses can stand for them.
class TuplePool {
public:
  const Tuple *intern(Tuple &&tuple) {
    Entry entry{Tuple::Hash()(tuple), &tuple};
    if (const auto found = entries.find(entry); found != entries.end())
      return found->tuple;
    entry.tuple = new (arena.Allocate()) Tuple(std::move(tuple));
    entries.insert(entry);
    return entry.tuple;
  }

private:
  /// With the hash at hand, the table grows without reading any tuple.
  struct Entry {
    size_t hash;
    const Tuple *tuple;
  };
  struct EntryInfo {
    static Entry getEmptyKey() { return {0, nullptr}; }
    static Entry getTombstoneKey() { return {1, nullptr}; }
    static unsigned getHashValue(Entry entry) { return entry.hash; }
    static bool isEqual(Entry a, Entry b) {
      return a.hash == b.hash && (a.tuple == b.tuple ||
                                  (a.tuple && b.tuple && *a.tuple == *b.tuple));
    }
  };

  llvm::SpecificBumpPtrAllocator<Tuple> arena;
  llvm::DenseSet<Entry, EntryInfo> entries;
};

} // namespace pathverify
