// From the names on a command line to a function and a property.
#pragma once

#include "model/Program.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// `name` may leave out namespaces and classes, and `NAME:LINE` picks among
/// overloads. A function that is no root is given unknown callers.
llvm::Expected<Root> findRoot(Program &program, llvm::StringRef name);

/// A property or a constraint.
llvm::Expected<ProtocolId> findProtocol(const RuleSet &rules,
                                        llvm::StringRef name);

} // namespace pathverify
