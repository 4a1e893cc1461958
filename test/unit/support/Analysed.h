// A sketch with what the engine needs to analyse it for its first property.
#pragma once

#include "engine/SummaryTable.h"
#include "support/Sketch.h"

namespace pathverify {

struct Analysed : Sketch {
  using Sketch::Sketch;

  Options options;
  TraceFlowGraph graph{program};
  SummaryTable summaries;
  Analysis analysis{program, rules, options, ProtocolId(0), graph, summaries};
};

} // namespace pathverify
