#include "whole/Silences.h"

#include "driver/Silencing.h"
#include "driver/Suppression.h"

namespace pathverify {

/// A file's directives, by their lines.
using Comments = std::map<unsigned, llvm::StringRef>;

/// Only the order of lines matters, and which of them follow one another.
static bool isSilencedAt(Comments comments, unsigned line,
                         llvm::StringRef property) {
  comments.try_emplace(line - 1);
  comments.try_emplace(line);
  std::string text;
  size_t offset = 0;
  for (const auto &[number, comment] : comments) {
    if (number == line)
      offset = text.size();
    text.append(" ").append(comment).append("\n");
  }
  return isSilenced(text, offset, property);
}

void suppress(std::vector<Result> &results, const LinkedProgram &linked) {
  llvm::StringMap<Comments> byPath;
  for (const LinkedFile &file : linked.files)
    for (const auto &[index, line, comment] : file.model.silences)
      byPath[linked.paths[file.renumbering.files[index]]][line] = comment;
  suppress(
      results,
      [&](const Position &position) {
        return linked.rules.merged.excludes(position.file);
      },
      [&](const Position &position, llvm::StringRef property) {
        return isSilencedAt(byPath.lookup(position.file), position.line,
                            property);
      });
}

llvm::BitVector includedRoots(LinkedProgram &linked) {
  return includedRoots(linked.program, [&](const Position &position) {
    return linked.rules.merged.excludes(position.file);
  });
}

} // namespace pathverify
