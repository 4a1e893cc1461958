#include "report/OutputFile.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

namespace fs = llvm::sys::fs;
using Printer = llvm::function_ref<void(llvm::raw_ostream &)>;

/// Renaming a file over a link, a pipe or a device would destroy it.
static bool isReplaceable(llvm::StringRef path) {
  fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
  return type == fs::file_type::regular_file ||
         type == fs::file_type::status_error ||
         type == fs::file_type::file_not_found;
}

static llvm::Error writeInPlace(llvm::StringRef path, Printer print) {
  std::error_code failure;
  llvm::raw_fd_ostream out(path, failure);
  if (!failure) {
    print(out);
    out.flush();
    failure = out.error();
    out.clear_error();
  }
  return failure ? llvm::createFileError(path, failure)
                 : llvm::Error::success();
}

llvm::Error writeOutputFile(llvm::StringRef path, Printer print) {
  if (!isReplaceable(path))
    return writeInPlace(path, print);
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    print(out);
    return llvm::Error::success();
  });
}

} // namespace pathverify
