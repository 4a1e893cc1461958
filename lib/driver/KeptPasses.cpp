#include "driver/KeptPasses.h"

#include "store/Archive.h"

namespace pathverify {

constexpr unsigned MaxAge = 16;

static void describeEntry(Archive &archive, Digest &key, unsigned &age,
                          llvm::StringRef &record) {
  archive.digest(key);
  archive.number(age);
  archive.text(record);
}

KeptPasses::KeptPasses(std::string saved) : loaded(std::move(saved)) {
  for (Archive archive = Archive::reading(loaded);
       !archive.isFinished() && !archive.failed();) {
    Digest key = 0;
    Entry entry;
    describeEntry(archive, key, entry.age, entry.record);
    entries[key] = {entry.record, entry.age + 1};
  }
}

llvm::StringRef KeptPasses::find(Digest key) {
  const std::lock_guard lock(mutex);
  const auto found = entries.find(key);
  if (found == entries.end())
    return {};
  found->second.age = 0;
  return found->second.record;
}

void KeptPasses::add(Digest key, llvm::StringRef record) {
  const std::lock_guard lock(mutex);
  entries[key] = {record.copy(added)};
}

std::optional<std::string> KeptPasses::save() {
  if (added.getBytesAllocated() == 0)
    return std::nullopt;
  std::string bytes;
  bytes.reserve(loaded.size() + added.getTotalMemory());
  Archive archive = Archive::writing(bytes);
  for (auto &[known, entry] : entries)
    if (Digest key = known; entry.age <= MaxAge)
      describeEntry(archive, key, entry.age, entry.record);
  return bytes;
}

} // namespace pathverify
