#include "report/ScratchFiles.h"

#include "report/OutputFile.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

namespace pathverify {

llvm::Expected<std::string> throughScratchFiles(
    llvm::StringRef input,
    llvm::function_ref<llvm::Error(llvm::StringRef, llvm::StringRef)> run) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> in, out;
  std::error_code failure = fs::createTemporaryFile("pathverify", "in", in);
  const llvm::FileRemover inRemover(in);
  if (!failure)
    failure = fs::createTemporaryFile("pathverify", "out", out);
  const llvm::FileRemover outRemover(out);
  if (failure)
    return llvm::createStringError("cannot make a temporary file: " +
                                   failure.message());
  if (llvm::Error error =
          writeOutputFile(in, [&](llvm::raw_ostream &file) { file << input; }))
    return error;
  if (llvm::Error error = run(in, out))
    return error;
  const auto output = llvm::MemoryBuffer::getFile(out);
  if (!output)
    return llvm::createFileError(out, output.getError());
  return (*output)->getBuffer().str();
}

} // namespace pathverify
