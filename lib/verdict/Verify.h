// The core's one entry: a program and its rules in, verdicts out.
#pragma once

#include "model/Program.h"
#include "report/Result.h"
#include "rules/Options.h"
#include "rules/RuleSet.h"

namespace pathverify {

/// One result for each property and each root that can reach one of its
/// events, in the order of the roots.
std::vector<Result> verify(Program &program, const RuleSet &rules,
                           const Options &options);

struct RootResult {
  FunctionId root;
  ProtocolId property;
  Result result;
};

/// The same, with the ids that each is about.
std::vector<RootResult> verifyRoots(Program &program, const RuleSet &rules,
                                    const Options &options);

} // namespace pathverify
