// The `json` option: which file holds the results of which compile.
#pragma once

#include "report/Result.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace pathverify {

class ResultsFile {
public:
  /// In a folder, each source has a file for each set of flags.
  ResultsFile(llvm::StringRef option, clang::CompilerInstance &compiler);

  /// Refuses to replace the results of another compile.
  llvm::Error save(llvm::ArrayRef<Result> results) const;
  /// For a compile that has no results, so that its old ones do not stay.
  llvm::Error remove() const;

private:
  /// The fields by which a file tells whose it is.
  using Heading = std::map<std::string, std::string>;

  Heading storedHeading() const;
  /// Empty unless `stored` is of another compile that may still be made.
  std::string rivalIn(Heading stored) const;

  std::string path, folder;
  bool isInFolder;
  Heading heading;
};

} // namespace pathverify
