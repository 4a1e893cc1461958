// The lines of the files that a report points into.
#pragma once

#include "support/Position.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace pathverify {

/// Reads each file once, on demand.
class SourceText {
public:
  /// Relative names are seen from `folder`.
  explicit SourceText(std::string folder) : folder(std::move(folder)) {}

  /// Without their ends or a byte-order mark. None if it cannot be read.
  llvm::ArrayRef<llvm::StringRef> lines(llvm::StringRef file);
  /// All its bytes. Empty if it cannot be read.
  llvm::StringRef text(llvm::StringRef file);
  /// Empty if there is no such line.
  llvm::StringRef line(const Position &position);
  /// The part of its line that comes before the position.
  llvm::StringRef textBefore(const Position &position);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> text;
    std::vector<llvm::StringRef> lines;
  };

  std::string folder;
  llvm::StringMap<File> files;
};

} // namespace pathverify
