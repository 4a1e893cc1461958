#include "whole/Cache.h"

#include "report/OutputFile.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include <fmt/format.h>

namespace pathverify {

constexpr uint64_t MaxCacheBytes = uint64_t{1} << 30;

/// Covers the key too, so that an entry under another's name is damaged.
static std::string sealOf(Digest version, Digest key,
                          llvm::StringRef contents) {
  return fmt::format("{:016x}", digestOf(version, key, contents));
}
constexpr size_t SealBytes = 16;

Cache::Cache(std::string folder, Digest version)
    : folder(std::move(folder)), version(version) {}

// `pruneCache` removes only files with this prefix.
std::string Cache::pathOf(Digest key) const {
  return fmt::format("{}/llvmcache-{:016x}", folder, digestOf(version, key));
}

std::optional<std::string> Cache::load(Digest key) const {
  if (!isOn() || !llvm::sys::fs::is_regular_file(pathOf(key)))
    return std::nullopt;
  const auto file = llvm::MemoryBuffer::getFile(pathOf(key));
  if (!file)
    return std::nullopt;
  const llvm::StringRef contents = (*file)->getBuffer().substr(SealBytes);
  if (!(*file)->getBuffer().starts_with(sealOf(version, key, contents)))
    return std::nullopt;
  return contents.str();
}

void Cache::store(Digest key, llvm::StringRef contents) {
  if (!isOn())
    return;
  llvm::Error error =
      llvm::errorCodeToError(llvm::sys::fs::create_directories(folder));
  if (!error)
    error = writeOutputFile(pathOf(key), [&](llvm::raw_ostream &out) {
      out << sealOf(version, key, contents) << contents;
    });
  std::string failure = llvm::toString(std::move(error));
  const std::lock_guard lock(mutex);
  if (firstFailure.empty())
    firstFailure = std::move(failure);
}

llvm::Error Cache::close() {
  if (isOn())
    llvm::pruneCache(folder, {.MaxSizePercentageOfAvailableSpace = 0,
                              .MaxSizeBytes = MaxCacheBytes});
  if (firstFailure.empty())
    return llvm::Error::success();
  return llvm::createStringError("cannot write to the cache in '" + folder +
                                 "': " + firstFailure);
}

} // namespace pathverify
