// Pictures for Graphviz.
#pragma once

#include "report/Picture.h"
#include "llvm/Support/Error.h"

namespace pathverify {

std::string asDot(const Picture &picture);

/// Runs the `dot` that is on the PATH.
llvm::Expected<std::string> asSvg(const Picture &picture);

} // namespace pathverify
