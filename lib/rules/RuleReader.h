// Reads the statements of packs, files and `PV_RULES` into one `RuleSet`.
#pragma once

#include "packs/Packs.h"
#include "rules/Catalogue.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace pathverify {

class RuleReader {
public:
  static constexpr size_t MaxBytes = size_t{1} << 20;
  static constexpr unsigned MaxUseDepth = 32;

  explicit RuleReader(llvm::vfs::FileSystem &files) : files(files) {}

  /// Packs and files are read once, however often they are named.
  llvm::Error readPack(const Pack &pack);
  llvm::Error readFile(llvm::StringRef path);
  llvm::Error readText(llvm::StringRef text, const Position &start);
  /// Reads the `texts` of an earlier `RuleSet`, in place of any file.
  llvm::Error replay(llvm::ArrayRef<RuleText> texts);

  /// Whether the file has a `root;` statement.
  llvm::Expected<bool> isRoot(llvm::StringRef path);

  llvm::Expected<RuleSet> finish();

private:
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  load(llvm::StringRef path);

  llvm::Error replayNext();

  void parseStatement(TokenReader &in);
  bool parseRole(TokenReader &in);
  void parseDeclaration(TokenReader &in, bool isConstraint, bool isDefault);
  void parseUse(TokenReader &in);
  void parseExclusion(TokenReader &in);
  void parseOption(TokenReader &in);
  void parseTrait(TokenReader &in);
  /// The absolute path of the folder that the rules being read are in.
  std::string folderOf(const TokenReader &in) const;

  llvm::vfs::FileSystem &files;
  RuleSet rules;
  Catalogue catalogue;
  llvm::StringSet<> packsRead, filesRead;
  llvm::StringRef currentPack;
  unsigned useDepth = 0;
  /// The texts that `replay` has yet to read.
  std::optional<llvm::ArrayRef<RuleText>> recorded;
};

} // namespace pathverify
