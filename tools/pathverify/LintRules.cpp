#include "LintRules.h"
#include "CurrentFolder.h"
#include "ParseAll.h"
#include "advice/Lint.h"
#include "report/FileNames.h"
#include "report/Text.h"
#include <mutex>

namespace pathverify {

ExitStatus lintRules(llvm::ArrayRef<Compilation> compilations,
                     llvm::ArrayRef<std::string> settings) {
  Lint lint;
  std::mutex mutex;
  const auto read = [&](size_t, const ParsedFile &file) -> llvm::Error {
    Findings findings;
    if (llvm::Error error = matchPatterns(file.context, file.preprocessor,
                                          file.macros, file.settings)
                                .moveInto(findings))
      return error;
    const Vocabulary vocabulary = vocabularyOf(file.context, file.preprocessor);
    const std::lock_guard lock(mutex);
    lint.add(findings.rules, vocabulary, findings.patterns,
             file.compilation.folder);
    return llvm::Error::success();
  };
  // A file that does not compile may be the one that has a name.
  if (!parseAll(compilations, settings, /*jobs=*/0, read).empty())
    return ExitStatus::Failed;
  for (const Compilation &compilation : compilations)
    lint.addFiles(compilation.source);
  const std::string &folder = currentFolder();
  DiagnosticPrinter printer(folder, llvm::outs());
  std::vector<Note> problems = lint.problems();
  for (Note &problem : problems) {
    problem.position.file = nameWithin(folder, problem.position.file);
    printer.print(llvm::SourceMgr::DK_Warning, problem);
  }
  return problems.empty() ? ExitStatus::Clean : ExitStatus::Warnings;
}

} // namespace pathverify
