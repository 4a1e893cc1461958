// For each function of a linked program, one digest of all that a verdict on it
// can depend on: its code and source text, and those of each function and
// global that it names, directly or not. No digest depends on an id.
#pragma once

#include "link/LinkedProgram.h"
#include "store/Digest.h"

namespace pathverify {

class Digests {
public:
  explicit Digests(LinkedProgram &linked);

  /// A verdict that `involvesThreads` also depends on what all other roots
  /// write and signal, if this one starts a thread.
  Digest ofRoot(FunctionId root, bool involvesThreads) const;
  Digest ofAllRoots() const { return allRoots; }

  /// The same from run to run, whatever the function does.
  Digest nameOf(FunctionId function) const { return names[function.index]; }

private:
  class Maker;
  struct Reached {
    Digest digest = 0;
    bool startsThread = false;
  };

  /// By the ids of functions.
  std::vector<Digest> names;
  std::vector<Reached> reached;
  Digest allRoots = 0, handlers = 0;
};

} // namespace pathverify
