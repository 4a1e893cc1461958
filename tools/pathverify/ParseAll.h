// Parses many files at once, and says the same at any number of threads.
#pragma once

#include "Parse.h"
#include "report/Report.h"

namespace pathverify {

/// Calls `handle` for each compilation that parses, with its index, on up to
/// `jobs` threads at once; 0 is one for each core. A terminal shows the
/// progress. Afterwards each error is printed once, in the order of
/// `compilations`. A file that its rules exclude is allowed to fail.
std::vector<Failure>
parseAll(llvm::ArrayRef<Compilation> compilations,
         llvm::ArrayRef<std::string> settings, unsigned jobs,
         llvm::function_ref<llvm::Error(size_t, const ParsedFile &)> handle);

/// For a command that looks at one file. Its errors are returned, not printed.
llvm::Error
parseOne(const Compilation &compilation, llvm::ArrayRef<std::string> settings,
         llvm::function_ref<llvm::Error(const ParsedFile &)> handle);

} // namespace pathverify
