#include "report/OutputFile.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

namespace pathverify {

namespace fs = llvm::sys::fs;
using Printer = llvm::function_ref<void(llvm::raw_ostream &)>;

/// Where the links from `name` end, if a file may be renamed to there. That
/// would destroy a pipe or a device, and miss an open file such as /dev/stdout.
static std::optional<std::string> replaceableFile(llvm::StringRef name) {
  constexpr unsigned MaxLinks = 40;
  std::filesystem::path path = name.str();
  std::error_code failure;
  for (unsigned links = 0; is_symlink(path, failure); ++links) {
    const std::filesystem::path folder =
        canonical(absolute(path, failure).parent_path(), failure);
    if (links == MaxLinks || folder.native().starts_with("/proc/"))
      return std::nullopt;
    path = folder / read_symlink(path, failure);
  }
  if (exists(path, failure) && !is_regular_file(path, failure))
    return std::nullopt;
  return path.native();
}

/// A stream that keeps its error would end the process when it is destroyed.
static llvm::Error printTo(llvm::raw_fd_ostream &out, Printer print) {
  print(out);
  out.flush();
  const std::error_code failure = out.error();
  out.clear_error();
  return llvm::errorCodeToError(failure);
}

static llvm::Error writeInPlace(llvm::StringRef path, Printer print) {
  std::error_code failure;
  llvm::raw_fd_ostream out(path, failure);
  return failure ? llvm::errorCodeToError(failure) : printTo(out, print);
}

static llvm::Error replaceFile(const std::string &path, Printer print) {
  llvm::Expected<fs::TempFile> draft =
      fs::TempFile::create(path + ".draft-%%%%%%");
  if (!draft)
    return draft.takeError();
  // Some file systems keep no permissions, which is no reason to fail.
  if (const llvm::ErrorOr<fs::perms> old = fs::getPermissions(path))
    std::ignore = fs::setPermissions(draft->FD, *old);
  llvm::raw_fd_ostream out(draft->FD, /*shouldClose=*/false);
  if (llvm::Error error = printTo(out, print))
    return llvm::joinErrors(std::move(error), draft->discard());
  return draft->keep(path);
}

static llvm::Error naming(llvm::StringRef path, llvm::Error error) {
  if (!error)
    return error;
  return llvm::createStringError("cannot write '" + path +
                                 "': " + llvm::toString(std::move(error)));
}

llvm::Error writeOutputFile(llvm::StringRef path, Printer print) {
  if (path == "-")
    return naming("standard output", printTo(llvm::outs(), print));
  const std::optional<std::string> file = replaceableFile(path);
  return naming(path,
                file ? replaceFile(*file, print) : writeInPlace(path, print));
}

llvm::Error removeOutputFile(llvm::StringRef path) {
  const std::optional<std::string> file = replaceableFile(path);
  return file ? naming(path, llvm::errorCodeToError(fs::remove(*file)))
              : llvm::Error::success();
}

} // namespace pathverify
