// What `link` and `check --whole-program` share: the arguments about the cache,
// and the way from a linker's inputs to a report.
#pragma once

#include "Command.h"
#include "CompilerFlags.h"
#include "report/Messages.h"
#include "whole/CheckPrograms.h"

namespace pathverify {

class WholeProgram {
public:
  explicit WholeProgram(llvm::cl::SubCommand &command);

  /// The rules of a `rules=` setting are added to those in the models.
  llvm::Expected<Report> checkLinked(llvm::ArrayRef<Input> inputs,
                                     llvm::ArrayRef<std::string> settings,
                                     unsigned jobs,
                                     const WatchList &watchList) const;
  llvm::Expected<Report> checkSources(llvm::ArrayRef<Compilation> compilations,
                                      llvm::ArrayRef<std::string> settings,
                                      unsigned jobs, const WatchList &watchList,
                                      std::vector<Note> &missingEntries) const;

private:
  std::string cacheFolder() const;
  llvm::Expected<Report> check(llvm::ArrayRef<Input> inputs,
                               const ProgramCheck &job,
                               std::vector<Failure> failures,
                               std::vector<Note> *missingEntries) const;

  llvm::cl::opt<std::string> folder;
  llvm::cl::opt<bool> noCache, showsReuse;
};

} // namespace pathverify
