// What the guides of the engine share.
#pragma once

#include "engine/Judge.h"
#include <set>

namespace pathverify {

/// None if no path reaches an event.
std::optional<Result> judgeGuided(Analysis &analysis, const Root &root,
                                  Guide &guide);

/// The name of a variable or field; empty if the user has none for the cell.
std::string variableName(Program &program, CellId cell);

/// The names of those under a constraint now.
std::set<std::string> constrainedVariables(Analysis &analysis);

/// "the constraint for 'a'", or "the constraints for 'a', 'b'".
std::string describeConstraints(const std::set<std::string> &variables);

} // namespace pathverify
