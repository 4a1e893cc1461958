#include "whole/Observations.h"

#include "llvm/ADT/SmallString.h"

namespace pathverify {
namespace {

namespace vfs = llvm::vfs;

Digest ofKind(const llvm::ErrorOr<vfs::Status> &status) {
  return status ? 1 + static_cast<Digest>(status->getType()) : 0;
}

Digest
ofContents(const llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> &file) {
  return file ? digestOf((*file)->getBuffer()) : 0;
}

Digest answer(vfs::FileSystem &disk, const Observations::Subject &subject) {
  const auto &[question, path] = subject;
  if (question == Observations::Kind)
    return ofKind(disk.status(path));
  if (question == Observations::Contents) {
    // A pipe or a device might never end.
    const llvm::ErrorOr<vfs::Status> status = disk.status(path);
    return status && status->isRegularFile()
               ? ofContents(disk.getBufferForFile(path))
               : 0;
  }
  if (question == Observations::RealPath) {
    llvm::SmallString<256> real;
    return disk.getRealPath(path, real) ? 0 : digestOf(real.str());
  }
  Digest sum = 0;
  std::error_code failure;
  for (vfs::directory_iterator entry = disk.dir_begin(path, failure);
       !failure && entry != vfs::directory_iterator(); entry.increment(failure))
    sum += digestOf(entry->path());
  return sum;
}

/// Notes the very bytes that the parse gets, whatever happens to the file then.
class ObservedFile final : public vfs::File {
public:
  ObservedFile(std::unique_ptr<vfs::File> file, std::string path,
               Observations &observations)
      : file(std::move(file)), path(std::move(path)),
        observations(observations) {}

  llvm::ErrorOr<vfs::Status> status() override { return file->status(); }
  llvm::ErrorOr<std::string> getName() override { return file->getName(); }
  std::error_code close() override { return file->close(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &name, int64_t size, bool needsTerminator,
            bool /*isVolatile*/) override {
    auto buffer =
        file->getBuffer(name, size, needsTerminator, /*IsVolatile=*/true);
    observations.answers.try_emplace({Observations::Contents, path},
                                     ofContents(buffer));
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file;
  std::string path;
  Observations &observations;
};

class ObservedDisk final : public vfs::ProxyFileSystem {
public:
  ObservedDisk(llvm::IntrusiveRefCntPtr<vfs::FileSystem> disk,
               Observations &observations)
      : ProxyFileSystem(std::move(disk)), observations(observations) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
    observations.answers.try_emplace({Observations::Kind, absolute(path)},
                                     ofKind(found));
    return found;
  }
  bool exists(const llvm::Twine &path) override {
    return static_cast<bool>(status(path));
  }
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) {
      observations.answers.try_emplace(
          {Observations::Contents, absolute(path)});
      return file;
    }
    observations.answers.try_emplace({Observations::Kind, absolute(path)},
                                     ofKind((*file)->status()));
    return std::make_unique<ObservedFile>(std::move(*file), absolute(path),
                                          observations);
  }
  vfs::directory_iterator dir_begin(const llvm::Twine &path,
                                    std::error_code &failure) override {
    ask(Observations::Listing, path);
    return ProxyFileSystem::dir_begin(path, failure);
  }
  std::error_code getRealPath(const llvm::Twine &path,
                              llvm::SmallVectorImpl<char> &real) override {
    ask(Observations::RealPath, path);
    return ProxyFileSystem::getRealPath(path, real);
  }

private:
  std::string absolute(const llvm::Twine &path) const {
    llvm::SmallString<256> whole;
    path.toVector(whole);
    return makeAbsolute(whole) ? path.str() : whole.str().str();
  }
  void ask(Observations::Question question, const llvm::Twine &path) {
    const Observations::Subject subject{question, absolute(path)};
    observations.answers.try_emplace(subject,
                                     answer(getUnderlyingFS(), subject));
  }

  Observations &observations;
};

} // namespace

void Observations::describe(Archive &archive) {
  constexpr Question Questions[] = {Kind, Contents, Listing, RealPath};
  std::vector<std::pair<Subject, Digest>> all(answers.begin(), answers.end());
  archive.list(all, [&](auto &entry) {
    archive.choice(entry.first.first, Questions);
    archive.text(entry.first.second);
    archive.number(entry.second);
  });
  answers.insert(std::make_move_iterator(all.begin()),
                 std::make_move_iterator(all.end()));
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
observe(llvm::IntrusiveRefCntPtr<vfs::FileSystem> disk,
        Observations &observations) {
  return llvm::makeIntrusiveRefCnt<ObservedDisk>(std::move(disk), observations);
}

bool DiskState::agreesWith(const Observations &observations) {
  const std::lock_guard lock(mutex);
  return llvm::all_of(observations.answers, [&](const auto &observed) {
    const auto [entry, isNew] = known.answers.try_emplace(observed.first);
    if (isNew)
      entry->second = answer(*vfs::getRealFileSystem(), observed.first);
    return entry->second == observed.second;
  });
}

} // namespace pathverify
