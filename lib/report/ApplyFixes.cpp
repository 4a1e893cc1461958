#include "report/ApplyFixes.h"

#include "report/FileNames.h"
#include "report/OutputFile.h"
#include "report/Visible.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <map>

namespace pathverify {

using Fix = std::vector<Insertion>;

/// Two fixes at one exit share the braces around it.
static std::map<size_t, std::string> textsByOffset(const std::set<Fix> &fixes) {
  std::map<size_t, std::string> texts;
  for (const Fix &fix : fixes)
    for (auto part = fix.begin(); part != fix.end(); ++part) {
      llvm::StringRef statement = part->text;
      std::string &text = texts[part->offset];
      if (statement.starts_with("{ ")) {
        const Insertion &closing = *++part;
        if (text.empty())
          texts[closing.offset].insert(0, closing.text);
        else
          statement.consume_front("{ ");
      }
      text += statement;
    }
  return texts;
}

static llvm::Error applyToFile(const std::string &path,
                               const std::set<Fix> &fixes) {
  const auto file = llvm::MemoryBuffer::getFile(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
      /*IsVolatile=*/true);
  if (!file)
    return llvm::createFileError(path, file.getError());
  const llvm::StringRef contents = (*file)->getBuffer();
  const uint64_t hash = llvm::xxh3_64bits(contents);
  if (llvm::any_of(
          fixes, [&](const Fix &fix) { return fix.front().fileHash != hash; }))
    return llvm::createStringError(
        "'" + path + "' has changed since it was checked, and is left alone");
  return writeOutputFile(path, [&](llvm::raw_ostream &out) {
    size_t done = 0;
    for (const auto &[offset, text] : textsByOffset(fixes))
      out << contents.slice(std::exchange(done, offset), offset) << text;
    out << contents.drop_front(done);
  });
}

llvm::Error applyFixes(const Report &report, llvm::raw_ostream &log) {
  std::map<std::string, std::set<Fix>> byFile;
  for (const Warning &warning : report.warnings)
    if (const Fix &fix = warning.message.fix;
        warning.status == Warning::Status::New && !fix.empty())
      byFile[fix.front().position.file].insert(fix);
  llvm::Error errors = llvm::Error::success();
  for (const auto &[file, fixes] : byFile)
    if (llvm::Error error = applyToFile(pathFrom(report.folder, file), fixes))
      errors = llvm::joinErrors(std::move(errors), std::move(error));
    else
      log << visible(file) << ": " << fixes.size()
          << (fixes.size() == 1 ? " fix" : " fixes") << " applied\n";
  return errors;
}

} // namespace pathverify
