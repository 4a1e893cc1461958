#include "store/Section.h"

#include "llvm/ADT/StringExtras.h"

namespace pathverify {

constexpr size_t OctalDigits = 3;

static std::string opening() {
  return (".pushsection " + SectionName + ",\"\",%progbits\n.ascii \"").str();
}

std::string assemblyFor(llvm::StringRef bytes) {
  std::string text = opening();
  for (const unsigned char byte : bytes) {
    if (llvm::isPrint(byte) && byte != '"' && byte != '\\')
      text += static_cast<char>(byte);
    else
      text += {'\\', llvm::hexdigit(byte / 64), llvm::hexdigit(byte / 8 % 8),
               llvm::hexdigit(byte % 8)};
  }
  return text + "\"\n.popsection\n";
}

static void appendUnescaped(llvm::StringRef text, std::string &bytes) {
  while (!text.empty()) {
    const auto [plain, escaped] = text.split('\\');
    bytes += plain;
    if (unsigned byte = 0;
        !escaped.take_front(OctalDigits).getAsInteger(8, byte))
      bytes += static_cast<char>(byte);
    text = escaped.substr(OctalDigits);
  }
}

std::optional<std::string> sectionIn(llvm::StringRef assembly) {
  const std::string start = opening();
  if (!assembly.contains(start))
    return std::nullopt;
  std::string bytes;
  for (const llvm::StringRef part :
       llvm::split(assembly.split(start).second, start))
    appendUnescaped(part.split('"').first, bytes);
  return bytes;
}

} // namespace pathverify
