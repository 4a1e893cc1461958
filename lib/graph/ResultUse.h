// What the code does with the result of a call, which decides whether an
// `assuming` clause may fail.
#pragma once

#include "model/Program.h"

namespace pathverify {

enum class ResultUse : uint8_t { Untested, Returned, Tested };

ResultUse useOfResult(const Program &program, const Body &body, NodeId call);

} // namespace pathverify
