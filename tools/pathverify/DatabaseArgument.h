// `[-p BUILD] [FILE...] [-- FLAGS]`: which files to parse, and how.
#pragma once

#include "Command.h"
#include "CompilerFlags.h"

namespace pathverify {

class DatabaseArgument {
public:
  explicit DatabaseArgument(llvm::cl::SubCommand &command);

  bool isGiven() const { return path.getNumOccurrences() != 0; }

  /// Those of `files`, or with no files all of the database; sorted, each once.
  /// A folder stands for the database's files below it. With neither `-p` nor
  /// `flags`, a database is looked for. Never empty.
  llvm::Expected<std::vector<Compilation>>
  compilationsOf(llvm::ArrayRef<std::string> files,
                 const TrailingFlags &flags) const;

  /// The same for any list of changed files. One that is no source of the
  /// database stands for those that read it, or else for nothing. May be empty.
  llvm::Expected<std::vector<Compilation>> compilationsAffectedBy(
      llvm::ArrayRef<std::string> files, const TrailingFlags &flags,
      llvm::ArrayRef<std::string> settings, unsigned jobs) const;

private:
  llvm::Expected<std::vector<CompileCommand>>
  commandsFor(llvm::ArrayRef<std::string> files,
              const TrailingFlags &flags) const;

  llvm::cl::opt<std::string> path;
  llvm::cl::list<std::string> drivers;
};

} // namespace pathverify
