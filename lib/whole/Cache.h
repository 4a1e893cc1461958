// A folder of results from earlier runs, which any number of threads and
// processes may use at once. An entry appears whole or not at all, and one that
// is damaged counts as missing.
#pragma once

#include "store/Digest.h"
#include "llvm/Support/Error.h"
#include <mutex>
#include <optional>

namespace pathverify {

class Cache {
public:
  /// With no `folder`, nothing is kept. Entries that were written under another
  /// `version` are not found.
  Cache(std::string folder, Digest version);

  bool isOn() const { return !folder.empty(); }
  std::optional<std::string> load(Digest key) const;
  void store(Digest key, llvm::StringRef contents);

  /// Removes old entries. The error is the first that kept one from being
  /// stored.
  llvm::Error close();

private:
  std::string pathOf(Digest key) const;

  std::string folder;
  Digest version;
  std::mutex mutex;
  std::string firstFailure;
};

} // namespace pathverify
