// The two methods for properties that have no finite effect. Both take the
// paths of the root's refined graph from `lib/paths`, and run each through the
// transfer function.
#pragma once

#include "verdict/Confirm.h"

namespace pathverify {

/// Whether no event lies in a loop or a recursion, so that the paths are
/// finite.
bool hasFinitePaths(Analysis &analysis, const Root &root,
                    const Summary &summary);

/// Adds the violations that it finds, and says how much passed. That is empty
/// if no path could be run to its end, and `confirmation` then has a doubt.
std::string testPaths(Analysis &analysis, const Root &root, bool isCallee,
                      Confirmation &confirmation);

} // namespace pathverify
