#include "Dependencies.h"
#include "clang/Basic/FileManager.h"
#include "clang/Lex/Preprocessor.h"

namespace pathverify {

// A plugin cannot reach the collector that writes the file. But the collector
// listens to the preprocessor, and lists whatever `__has_include` has found.
void addDependencies(llvm::ArrayRef<std::string> files,
                     clang::Preprocessor &preprocessor) {
  clang::PPCallbacks *listeners = preprocessor.getPPCallbacks();
  if (!listeners)
    return;
  for (const std::string &file : files)
    listeners->HasInclude(
        {}, file, /*IsAngled=*/false,
        preprocessor.getFileManager().getOptionalFileRef(file),
        clang::SrcMgr::C_User);
}

} // namespace pathverify
