// The records of the passes that earlier runs made over one program, as one
// entry of the cache. Any number of threads may use it.
#pragma once

#include "whole/Cache.h"

#include "llvm/Support/Allocator.h"
#include <unordered_map>

namespace pathverify {

class KeptPasses {
public:
  KeptPasses(Cache &cache, Digest program);

  /// Empty if there is none. It lasts as long as this object.
  llvm::StringRef find(Digest key);
  void add(Digest key, llvm::StringRef record);
  /// Stores them if any is new, but for those that have long been unused.
  void save();

private:
  struct Entry {
    llvm::StringRef record;
    /// How often it has been saved since it was last used.
    unsigned age = 0;
  };

  Cache &cache;
  Digest program;
  std::string loaded;
  std::mutex mutex;
  llvm::BumpPtrAllocator added;
  std::unordered_map<Digest, Entry> entries;
};

} // namespace pathverify
