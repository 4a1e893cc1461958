#include "report/SourceText.h"
#include "report/FileNames.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

static std::vector<llvm::StringRef> splitLines(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(text.find_first_of("\r\n")));
    text = text.drop_front(lines.back().size());
    text.consume_front("\r");
    text.consume_front("\n");
  }
  return lines;
}

llvm::ArrayRef<llvm::StringRef> SourceText::lines(llvm::StringRef file) {
  const auto [entry, isNew] = files.try_emplace(file);
  File &loaded = entry->second;
  if (!isNew)
    return loaded.lines;
  // `#line` can name anything, and a pipe or a device might never end.
  const std::string path = pathFrom(folder, file);
  if (!llvm::sys::fs::is_regular_file(path))
    return {};
  if (auto text = llvm::MemoryBuffer::getFile(path)) {
    loaded.text = std::move(*text);
    loaded.lines = splitLines(loaded.text->getBuffer());
  }
  return loaded.lines;
}

llvm::StringRef SourceText::text(llvm::StringRef file) {
  return lines(file).empty() ? "" : files[file].text->getBuffer();
}

llvm::StringRef SourceText::line(const Position &position) {
  const llvm::ArrayRef<llvm::StringRef> all = lines(position.file);
  return position.line == 0 || position.line > all.size()
             ? llvm::StringRef()
             : all[position.line - 1];
}

llvm::StringRef SourceText::textBefore(const Position &position) {
  const llvm::StringRef text = line(position);
  if (text.empty())
    return {};
  // The compiler counts a byte-order mark in the columns of the first line.
  const size_t skipped =
      position.line == 1
          ? text.data() - files[position.file].text->getBufferStart()
          : 0;
  return text.take_front(position.column -
                         std::min<size_t>(position.column, skipped + 1));
}

} // namespace pathverify
