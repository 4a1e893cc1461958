#include "CurrentFolder.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

const std::string &currentFolder() {
  static const std::string Folder = [] {
    llvm::SmallString<256> path;
    return llvm::sys::fs::current_path(path) ? "/" : path.str().str();
  }();
  return Folder;
}

} // namespace pathverify
