// The analyses of one file's properties, which share its graphs and summaries.
#pragma once

#include "engine/SummaryTable.h"
#include "verdict/Verify.h"

namespace pathverify {

struct Analyses {
  Analyses(Program &program, const RuleSet &rules, const Options &options,
           SummaryTable &summaries)
      : graph(program) {
    for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
      if (!protocol.isConstraint && !options.disables(protocol.name))
        all.emplace_back(program, rules, options, ProtocolId(index), graph,
                         summaries);
  }

  TraceFlowGraph graph;
  std::deque<Analysis> all;
};

} // namespace pathverify
