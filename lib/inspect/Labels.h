// The words on the nodes and edges of a task's graph.
#pragma once

#include "engine/ExpandedCfg.h"

namespace pathverify {

/// The events of the property and the constraints that happen at a vertex
/// itself, or in a callee that has no copy. An uncertain one ends in `?`.
std::vector<std::string> eventsAt(Analysis &analysis, const ExpandedCfg &cfg,
                                  Vertex vertex);

/// A fork stands where its test is written.
Position positionOf(Program &program, const ExpandedCfg &cfg, Vertex vertex);

/// As the user wrote it, and cut short if it is long.
std::string codeOf(Program &program, const ExpandedCfg &cfg, Vertex vertex);

/// As in "true", "default" or "throws"; may be empty.
std::string labelOfEdge(const ExpandedCfg &cfg, Vertex from, Vertex to);

} // namespace pathverify
