// A digest of each thing that the engine can ask about a linked program. A
// verdict stands for as long as the program has the digests of all that was
// asked on the way to it.
//
// Where code names a function, its digest takes in that function's description
// and summaries, but not its body. So a change in a body reaches only the
// verdicts that looked into it, unless it changes a summary too.
#pragma once

#include "graph/CallGraph.h"
#include "link/LinkedProgram.h"
#include "whole/Digest.h"
#include <unordered_map>

namespace pathverify {

class Digests {
public:
  /// `graphs` have summarised all functions.
  Digests(LinkedProgram &linked, llvm::ArrayRef<CallGraph *> graphs);

  bool hasAll(llvm::ArrayRef<Digest> digests) const;
  /// None if the program has no such function any more.
  FunctionId functionNamed(Digest name) const;
  /// The function whose source `span` lies in, if any.
  FunctionId ownerOf(Span span) const { return owners[span.begin]; }

  /// By the ids of functions. A name is the same from run to run, and an
  /// interface is all that callers see.
  std::vector<Digest> names, interfaces, outlines, bodies, sources;
  /// By the ids of globals, and of types.
  std::vector<Digest> images, types;
  Digest typeCount = 0;

private:
  class Maker;

  std::vector<Digest> sorted;
  std::unordered_map<Digest, FunctionId> byName;
  std::vector<FunctionId> owners;
};

} // namespace pathverify
