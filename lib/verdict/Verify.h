// The core's one entry: a program and its rules in, verdicts out.
#pragma once

#include "model/Program.h"
#include "report/Result.h"
#include "rules/Options.h"
#include "rules/RuleSet.h"
#include <map>

namespace pathverify {

/// By the root's place in `Program::roots`, and then by property.
using Results = std::map<std::pair<size_t, ProtocolId>, Result>;

/// One result for each property and each wanted root that can reach one of its
/// events. `wanted` has a bit for each of `Program::roots`.
Results verify(Program &program, const RuleSet &rules, const Options &options,
               const llvm::BitVector &wanted);

/// The same for all roots, in their order.
std::vector<Result> verify(Program &program, const RuleSet &rules,
                           const Options &options);

} // namespace pathverify
