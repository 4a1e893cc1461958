// The models of a database's files, from the cache or else from a parse.
#pragma once

#include "ParseAll.h"
#include "link/Input.h"
#include "whole/Cache.h"

namespace pathverify {

struct SourceModels {
  /// One for each different model, in the order of the compilations.
  std::vector<Input> inputs;
  std::vector<Failure> failures;
  size_t fromCache = 0;
  /// Some compilation gave no model.
  bool lacksFiles = false;
};

/// The arguments, and what is printed, are as for `parseAll`.
SourceModels modelsOf(llvm::ArrayRef<Compilation> compilations,
                      llvm::ArrayRef<std::string> settings, unsigned jobs,
                      Cache &cache);

} // namespace pathverify
