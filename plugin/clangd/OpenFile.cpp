#include "OpenFile.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

using Level = Diagnostic::Level;

bool isInOpenFile(clang::SourceLocation location,
                  const clang::SourceManager &sources) {
  return location.isValid() && sources.isWrittenInMainFile(location);
}

void moveTo(clang::SourceLocation anchor, Diagnostic &diagnostic) {
  if (diagnostic.location.isValid())
    diagnostic.notes.push_back(
        {Level::Note, diagnostic.location, diagnostic.text});
  diagnostic.location = anchor;
  diagnostic.fix.clear();
}

void moveToLastStep(Diagnostic &finding, const clang::SourceManager &sources) {
  clang::SourceLocation last;
  for (const Diagnostic &note : finding.notes)
    if (isInOpenFile(note.location, sources))
      last = note.location;
  moveTo(last, finding);
}

void moveToFirstLine(Diagnostic &mistake, const clang::SourceManager &sources) {
  const std::string place = mistake.location.isValid()
                                ? mistake.location.printToString(sources) + ": "
                                : "";
  moveTo(sources.getLocForStartOfFile(sources.getMainFileID()), mistake);
  // clangd capitalises the first letter, which must not be a path's.
  mistake.text = (place.empty() ? "" : "in " + place) + mistake.text;
}

} // namespace

std::vector<Diagnostic>
findingsInOpenFile(std::vector<Diagnostic> findings,
                   const clang::SourceManager &sources) {
  for (Diagnostic &finding : findings) {
    if (!isInOpenFile(finding.location, sources))
      moveToLastStep(finding, sources);
    if (finding.level == Level::Remark) {
      finding.level = Level::Warning;
      finding.text = "remark: " + finding.text;
    }
  }
  llvm::erase_if(findings, [](const Diagnostic &finding) {
    return finding.location.isInvalid();
  });
  return findings;
}

std::vector<Diagnostic>
mistakesInOpenFile(std::vector<Diagnostic> mistakes,
                   const clang::SourceManager &sources) {
  for (Diagnostic &mistake : mistakes)
    if (!isInOpenFile(mistake.location, sources))
      moveToFirstLine(mistake, sources);
  return mistakes;
}

} // namespace pathverify
