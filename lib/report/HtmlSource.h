// Stretches of source with notes under their lines.
#pragma once

#include "report/Markup.h"
#include "report/SourceText.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace pathverify {

struct SourceMark {
  Position position;
  bool isFailure = false;
};

/// Shows the lines around `marks`, the stretch with the earliest mark first.
/// `writeNote` is given the index of a mark.
void writeSource(llvm::ArrayRef<SourceMark> marks, SourceText &sources,
                 Markup &html, llvm::function_ref<void(size_t)> writeNote);

} // namespace pathverify
