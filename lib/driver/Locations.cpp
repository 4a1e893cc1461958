#include "driver/Locations.h"
#include "driver/Preprocessed.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <algorithm>

namespace pathverify {

std::string absolutePath(llvm::StringRef path,
                         const clang::SourceManager &sources) {
  llvm::SmallString<256> absolute(path);
  sources.getFileManager().makeAbsolutePath(absolute);
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

llvm::StringRef sourceName(const clang::SourceManager &sources) {
  const clang::FileID main = sources.getMainFileID();
  if (isPreprocessed(sources))
    return sources.getPresumedLoc(sources.getLocForEndOfFile(main))
        .getFilename();
  return sources.getNonBuiltinFilenameForID(main).value_or("-");
}

std::string mainFilePath(const clang::SourceManager &sources) {
  return absolutePath(sourceName(sources), sources);
}

clang::SourceLocation locate(const Position &position,
                             clang::SourceManager &sources) {
  if (position.handle != 0)
    return clang::SourceLocation::getFromRawEncoding(position.handle);
  if (position.line == 0)
    return {};
  clang::OptionalFileEntryRef file =
      sources.getFileManager().getOptionalFileRef(position.file);
  if (!file)
    return {};
  return sources.translateLineCol(
      sources.getOrCreateFileID(*file, clang::SrcMgr::C_User), position.line,
      std::max(position.column, 1U));
}

} // namespace pathverify
