#include "report/HtmlSource.h"

#include "llvm/ADT/STLExtras.h"
#include <map>

namespace pathverify {
namespace {

constexpr unsigned ContextLines = 3;
/// Fewer lines than this between two stretches are shown too.
constexpr unsigned MinLinesLeftOut = 6;
constexpr size_t MaxSourceLineLength = 400;
constexpr size_t MaxIndent = 40;

struct Stretch {
  std::string file;
  /// The indices of the marks on each line.
  std::map<unsigned, std::vector<size_t>> marks;
  size_t firstMark = SIZE_MAX;
};

std::vector<Stretch> stretchesAround(llvm::ArrayRef<SourceMark> marks) {
  std::vector<std::tuple<std::string, unsigned, size_t>> places;
  for (const auto [index, mark] : llvm::enumerate(marks))
    places.emplace_back(mark.position.file, mark.position.line, index);
  llvm::sort(places);
  std::vector<Stretch> stretches;
  for (const auto &[file, line, index] : places) {
    if (stretches.empty() || stretches.back().file != file ||
        line - stretches.back().marks.rbegin()->first >
            (2 * ContextLines) + MinLinesLeftOut)
      stretches.push_back({file});
    stretches.back().marks[line].push_back(index);
    stretches.back().firstMark = std::min(stretches.back().firstMark, index);
  }
  llvm::sort(stretches, [](const Stretch &a, const Stretch &b) {
    return a.firstMark < b.firstMark;
  });
  return stretches;
}

struct SourceWriter {
  void writeStretch(const Stretch &stretch) const {
    const size_t count = sources.lines(stretch.file).size();
    const unsigned first = stretch.marks.begin()->first;
    const unsigned last = stretch.marks.rbegin()->first;
    html(
        R"(<div class="source"><div class="file">{}{}</div><div class="lines">)",
        stretch.file, count == 0 ? " (cannot be read)" : "");
    for (unsigned line = first - std::min(first, ContextLines);
         line <= last + ContextLines; ++line)
      if (const auto here = stretch.marks.find(line);
          here != stretch.marks.end())
        writeMarkedLine(here->second);
      else if (line >= 1 && line <= count)
        writeLine({stretch.file, line}, "line");
    html("</div></div>\n");
  }

  void writeLine(const Position &position, llvm::StringRef classes) const {
    const llvm::StringRef text = sources.line(position);
    html("<div class=\"{}\"><span>{}</span><code>{}{}</code></div>\n", classes,
         position.line, text.take_front(MaxSourceLineLength),
         text.size() > MaxSourceLineLength ? "..." : "");
  }

  void writeMarkedLine(llvm::ArrayRef<size_t> indices) const {
    const bool fails = llvm::any_of(
        indices, [&](size_t index) { return marks[index].isFailure; });
    writeLine(marks[indices.front()].position,
              fails ? "line failing" : "line taken");
    for (const size_t index : indices) {
      html(R"(<div class="notes" style="--column:{}">)",
           std::min(MaxIndent,
                    displayWidth(sources.textBefore(marks[index].position))));
      writeNote(index);
      html("</div>\n");
    }
  }

  llvm::ArrayRef<SourceMark> marks;
  SourceText &sources;
  Markup &html;
  llvm::function_ref<void(size_t)> writeNote;
};

} // namespace

void writeSource(llvm::ArrayRef<SourceMark> marks, SourceText &sources,
                 Markup &html, llvm::function_ref<void(size_t)> writeNote) {
  const SourceWriter writer{marks, sources, html, writeNote};
  for (const Stretch &stretch : stretchesAround(marks))
    writer.writeStretch(stretch);
}

} // namespace pathverify
