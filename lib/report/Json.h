// Results as JSON, version 1.
#pragma once

#include "report/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

constexpr int JsonVersion = 1;

/// Bytes that are not UTF-8 become U+FFFD.
void printJson(llvm::ArrayRef<Result> results, llvm::raw_ostream &out);

/// The same, with the warnings, the summary and the failures.
void printJson(const Report &report, llvm::raw_ostream &out);

/// The warnings that are not silenced. They have no line numbers, so the file
/// changes only when they do.
void printBaseline(const Report &report, llvm::raw_ostream &out);

/// Writes to the file `path`, or, if that is a folder or ends in a slash, to a
/// file in it that belongs to `absoluteSource` alone. A reader never sees half
/// a file.
llvm::Error saveJson(llvm::ArrayRef<Result> results, llvm::StringRef path,
                     llvm::StringRef absoluteSource);

} // namespace pathverify
