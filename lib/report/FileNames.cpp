#include "report/FileNames.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pathverify {

std::string pathFrom(llvm::StringRef folder, llvm::StringRef file) {
  namespace path = llvm::sys::path;
  if (file.empty() || (file.starts_with("<") && file.ends_with(">")))
    return file.str();
  llvm::SmallString<256> written(path::is_absolute(file) ? "" : folder);
  path::append(written, file);
  llvm::SmallString<256> plain(written);
  path::remove_dots(plain, /*remove_dot_dot=*/true);
  // After a link, `..` leads elsewhere than it seems to.
  llvm::SmallString<256> real;
  if (written.str().contains("..") &&
      !llvm::sys::fs::equivalent(written, plain) &&
      !llvm::sys::fs::real_path(written, real))
    return real.str().str();
  return plain.str().str();
}

std::string nameWithin(llvm::StringRef folder, llvm::StringRef path) {
  llvm::StringRef rest = path;
  return rest.consume_front(folder) && rest.consume_front("/") ? rest.str()
                                                               : path.str();
}

size_t sharedEnding(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  size_t parts = 0;
  for (auto a = path::rbegin(first), b = path::rbegin(second);
       a != path::rend(first) && b != path::rend(second) && *a == *b; ++a, ++b)
    ++parts;
  return parts;
}

} // namespace pathverify
