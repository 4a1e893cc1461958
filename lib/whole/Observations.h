// What a parse learnt from the disk. Its model stands for as long as the disk
// would say the same: of each file read, and of each place where a header or a
// rule file was looked for in vain.
#pragma once

#include "store/Archive.h"
#include "store/Digest.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <mutex>

namespace pathverify {

struct Observations {
  enum Question : uint8_t { Kind, Contents, Listing, RealPath };
  /// The path is absolute.
  using Subject = std::pair<Question, std::string>;

  void describe(Archive &archive);

  std::map<Subject, Digest> answers;
};

/// Notes in `observations` what is asked of `disk`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
observe(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk,
        Observations &observations);

/// Asks the disk each question once, for any number of threads.
class DiskState {
public:
  bool agreesWith(const Observations &observations);

private:
  std::mutex mutex;
  Observations known;
};

} // namespace pathverify
