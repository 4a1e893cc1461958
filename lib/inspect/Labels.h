// The words on the nodes and edges of a task's graph.
#pragma once

#include "engine/ExpandedCfg.h"
#include <set>

namespace pathverify {

/// The events of the property and the constraints that happen at a vertex
/// itself, or in a callee that has no copy. An uncertain one ends in `?`.
std::vector<std::string> eventsAt(Analysis &analysis, const ExpandedCfg &cfg,
                                  Vertex vertex);

/// Adds the variables and fields that the node tests, if it is a test.
void addTested(Program &program, const Node &node,
               std::set<std::string> &variables);

/// "the constraint for 'a'", or "the constraints for 'a', 'b'".
std::string describeConstraints(const std::set<std::string> &variables);

/// A fork stands where its test is written.
Position positionOf(Program &program, const ExpandedCfg &cfg, Vertex vertex);

/// As the user wrote it, and cut short if it is long.
std::string codeOf(Program &program, const ExpandedCfg &cfg, Vertex vertex);

/// As in "true", "default" or "throws"; may be empty.
std::string labelOfEdge(const ExpandedCfg &cfg, Vertex from, Vertex to);

} // namespace pathverify
