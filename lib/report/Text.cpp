#include "report/Text.h"
#include "report/Summary.h"
#include "report/Visible.h"
#include "report/Wording.h"

namespace pathverify {

using llvm::SourceMgr;

/// Longer lines are generated, and would bury the messages.
constexpr size_t MaxExcerptLength = 400;

void DiagnosticPrinter::print(SourceMgr::DiagKind kind, const Note &note) {
  const Position &position = note.position;
  const llvm::StringRef line = sources.line(position);
  const bool hasExcerpt = !line.empty() && line.size() <= MaxExcerptLength &&
                          position.column >= 1 &&
                          position.column <= line.size() + 1;
  const SourceMgr noBuffers;
  if (hasExcerpt) {
    llvm::SMDiagnostic(noBuffers, {}, visible(position.file), position.line,
                       position.column - 1, kind, visible(note.text),
                       visible(line), {})
        .print(nullptr, out);
    return;
  }
  const std::string place =
      position.line == 0 ? position.file : describePlace(position);
  llvm::SMDiagnostic(visible(place), kind, visible(note.text))
      .print(place.empty() ? "pathverify" : nullptr, out);
}

/// In the order of the results, each one's remark first.
static std::vector<const Message *> shownMessages(const Report &report) {
  std::vector<const Message *> shown;
  auto remark = report.remarks.begin();
  const auto addRemarksUpTo = [&](size_t result) {
    for (; remark != report.remarks.end() && remark->result <= result; ++remark)
      shown.push_back(&*remark);
  };
  for (const Warning &warning : report.warnings) {
    addRemarksUpTo(warning.message.result);
    if (warning.status == Warning::Status::New)
      shown.push_back(&warning.message);
  }
  addRemarksUpTo(report.results.size());
  return shown;
}

void printText(const Report &report, llvm::raw_ostream &out) {
  DiagnosticPrinter printer(report.folder, out);
  const std::vector<const Message *> shown = shownMessages(report);
  for (const Message *message : shown) {
    printer.print(message->kind == Message::Kind::Remark
                      ? SourceMgr::DK_Remark
                      : SourceMgr::DK_Warning,
                  {message->position, headlineOf(*message)});
    for (const Note &note : message->notes)
      printer.print(SourceMgr::DK_Note, note);
    for (const Insertion &insertion : message->fix)
      if (const llvm::StringRef text =
              llvm::StringRef(insertion.text).trim("{ \t\r\n");
          text != "}")
        printer.print(
            SourceMgr::DK_Note,
            {insertion.position, "--fix inserts '" + text.str() + "' here"});
  }
  if (!shown.empty())
    out << '\n';
  printSummary(report, out);
}

} // namespace pathverify
