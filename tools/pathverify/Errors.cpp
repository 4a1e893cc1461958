#include "Errors.h"
#include "report/FileNames.h"
#include "report/Text.h"
#include "rules/RuleError.h"

namespace pathverify {

std::vector<Note> flatten(llvm::Error errors, llvm::StringRef folder) {
  std::vector<Note> notes;
  llvm::handleAllErrors(
      std::move(errors),
      [&](const RuleError &error) {
        Position position = error.position;
        position.file =
            nameWithin(currentFolder(), pathFrom(folder, position.file));
        notes.push_back({std::move(position), error.text});
      },
      [&](const llvm::ErrorInfoBase &error) {
        notes.push_back({{}, error.message()});
      });
  return notes;
}

void printErrors(llvm::ArrayRef<Note> errors) {
  DiagnosticPrinter printer(currentFolder(), llvm::errs());
  for (const Note &error : errors)
    printer.print(llvm::SourceMgr::DK_Error, error);
}

void printNote(const llvm::Twine &text) {
  DiagnosticPrinter(currentFolder(), llvm::errs())
      .print(llvm::SourceMgr::DK_Note, {{}, text.str()});
}

} // namespace pathverify
