#include "report/Visible.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace pathverify {

std::string asUtf8(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

static bool isHidden(llvm::UTF32 code) {
  const auto isIn = [&](llvm::UTF32 first, llvm::UTF32 last) {
    return first <= code && code <= last;
  };
  const bool isControl = (code < ' ' && code != '\t') || isIn(0x7F, 0x9F);
  const bool reorders = isIn(0x202A, 0x202E) || isIn(0x2066, 0x2069);
  const bool isNotXml = isIn(0xFFFE, 0xFFFF);
  return isControl || reorders || isNotXml;
}

std::string visible(llvm::StringRef bytes) {
  const std::string text = asUtf8(bytes);
  const llvm::StringRef all = text;
  std::string shown;
  for (const llvm::UTF8 *at = all.bytes_begin(); at != all.bytes_end();) {
    const llvm::UTF8 *first = at;
    llvm::UTF32 code = 0;
    llvm::convertUTF8Sequence(&at, all.bytes_end(), &code,
                              llvm::strictConversion);
    if (isHidden(code))
      shown += "\uFFFD";
    else
      shown.append(first, at);
  }
  return shown;
}

VisibleLines::~VisibleLines() {
  llvm::ListSeparator newline("\n");
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    out << newline << visible(line);
}

size_t displayWidth(llvm::StringRef bytes) {
  constexpr size_t TabSize = 4;
  const std::string text = visible(bytes);
  size_t width = 0;
  for (const llvm::StringRef part : llvm::split(text, '\t')) {
    if (part.data() != text.data())
      width += TabSize - (width % TabSize);
    const int columns = llvm::sys::unicode::columnWidthUTF8(part);
    width += columns < 0 ? part.size() : columns;
  }
  return width;
}

} // namespace pathverify
