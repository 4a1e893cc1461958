#include "report/LineHashes.h"

#include "report/Visible.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"
#include <fmt/format.h>
#include <map>

namespace pathverify {

/// In UTF-16, without blanks, and with one kind of line end.
static llvm::SmallVector<llvm::UTF16> significantUnits(llvm::StringRef text) {
  std::string kept;
  char previous = 0;
  for (const char byte : asUtf8(text)) {
    if (byte != ' ' && byte != '\t' && (byte != '\n' || previous != '\r'))
      kept += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(kept, units);
  return units;
}

// A hash is the first units from the start of its line, read as one number.
std::vector<std::string> lineHashesOf(llvm::StringRef text) {
  constexpr size_t Digits = 100, Base = 37;
  constexpr llvm::UTF16 EndOfFile = 0xFFFF;
  llvm::SmallVector<llvm::UTF16> units = significantUnits(text);
  units.push_back(EndOfFile);
  const size_t length = units.size();
  units.append(Digits, 0);

  std::vector<std::string> hashes;
  std::map<uint64_t, unsigned> repeats;
  for (size_t start = 0; start < length; ++start) {
    if (start != 0 && units[start - 1] != '\n')
      continue;
    uint64_t hash = 0;
    for (const llvm::UTF16 unit : llvm::ArrayRef(units).slice(start, Digits))
      hash = (hash * Base) + unit;
    hashes.push_back(fmt::format("{:x}:{}", hash, ++repeats[hash]));
  }
  return hashes;
}

} // namespace pathverify
