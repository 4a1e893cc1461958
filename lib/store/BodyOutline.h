// What a finished body shows of itself, so that its outline need not be stored.
#pragma once

#include "model/Program.h"

namespace pathverify {

/// Visits every expression in `body`, with all its operands.
void forEachExpr(const Program &program, const Body &body,
                 llvm::function_ref<void(const Expr &)> visit);

/// The calls and the addresses of functions in `body`, sorted.
Outline outlineOf(const Program &program, const Body &body);

void sortAndDeduplicate(std::vector<FunctionId> &functions);

} // namespace pathverify
