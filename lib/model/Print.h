// The model as text, for tests and for debugging.
#pragma once

#include "model/Program.h"
#include <string>

namespace pathverify {

/// Close to C: `x` is a variable's value, `&x` its address and `[p + 8]` what
/// is at an address. Temporaries are numbered, as in `%12`.
std::string print(Program &program, ExprId expr);
std::string print(Program &program, const Node::Action &action);
/// A line for each node: its number, its action and where it leads.
std::string print(Program &program, const Body &body);

} // namespace pathverify
