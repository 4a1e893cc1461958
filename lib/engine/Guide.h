// Lets a picture watch the propagations of an analysis, or hold them to one
// path. No verdict that a user is given comes from a guided analysis.
#pragma once

#include "model/Body.h"

namespace pathverify {

class State;
struct Finding;
struct Run;

class Guide {
public:
  virtual ~Guide() = default;

  /// Whether the state may go on by the successor `via` to `next`, the first
  /// node of the refined graph from there. It may set the tuple's `place`.
  virtual bool leads(State &state, NodeId via, NodeId next) = 0;
  virtual void meets(const State &state, const Finding &finding) = 0;
  virtual void isDroppedBy(ProtocolId constraint) = 0;
  /// Before each run, and after each that counts.
  virtual void begins() = 0;
  virtual void ends(const Run &run) = 0;
};

} // namespace pathverify
