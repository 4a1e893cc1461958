// For each function of a linked program, one digest of all that a verdict on it
// can depend on: its code and source text, and those of each function and
// global that it names, directly or not. No digest depends on an id.
#pragma once

#include "whole/Parts.h"

namespace pathverify {

class Digests {
public:
  Digests(LinkedProgram &linked, const Parts &parts);

  /// A verdict that `involvesThreads` also depends on what all other roots
  /// write and signal, if this one starts a thread.
  Digest ofRoot(FunctionId root, bool involvesThreads) const;
  Digest ofAllRoots() const { return allRoots; }

private:
  /// By the places of the parts.
  std::vector<Digest> reached;
  llvm::BitVector startsThread;
  Digest allRoots = 0, handlers = 0;
};

} // namespace pathverify
