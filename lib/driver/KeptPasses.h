// The records of the passes that earlier runs made over one program. Any number
// of threads may use it.
#pragma once

#include "store/Digest.h"

#include "llvm/Support/Allocator.h"
#include <mutex>
#include <optional>
#include <unordered_map>

namespace pathverify {

class KeptPasses {
public:
  /// From what `save` gave, or from nothing.
  explicit KeptPasses(std::string saved);

  /// Empty if there is none. It lasts as long as this object.
  llvm::StringRef find(Digest key);
  void add(Digest key, llvm::StringRef record);
  /// All but those that have long been unused; none unless one is new.
  std::optional<std::string> save();

private:
  struct Entry {
    llvm::StringRef record;
    /// How often it has been saved since it was last used.
    unsigned age = 0;
  };

  std::string loaded;
  std::mutex mutex;
  llvm::BumpPtrAllocator added;
  std::unordered_map<Digest, Entry> entries;
};

} // namespace pathverify
