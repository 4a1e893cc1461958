// What stands for a function or a cell in a kept summary. A stamp is unique in
// its program, and covers all that a pass can learn of the thing without a
// question that is recorded: at least its description, and what it reaches.
#pragma once

#include "graph/CallGraph.h"
#include "store/Archive.h"
#include "store/CodeDigester.h"

namespace pathverify {

class Stamps {
public:
  virtual ~Stamps() = default;

  /// Of its body and outline, with the stamps of all that they name.
  virtual Digest ofCode(FunctionId function) = 0;

  /// These write, or read. Reading fails if no such thing is known.
  virtual void describe(Archive &archive, FunctionId &function) = 0;
  /// `isAddressed` is for a global whose initial value may be read.
  virtual void describe(Archive &archive, CellId &cell, bool isAddressed) = 0;
  virtual void describe(Archive &archive, Span &span) = 0;
  /// The number of one of `Program::opaqueNames`.
  virtual void describeOpaque(Archive &archive, int64_t &number) = 0;
};

/// Stamps by the indices of their things, and the way back.
class StampTable {
public:
  /// A stamp that is taken is changed until it is not.
  Digest put(uint32_t index, Digest stamp);
  /// Zero if it has none.
  Digest operator[](uint32_t index) const {
    return index < stamps.size() ? stamps[index] : 0;
  }
  void describe(Archive &archive, uint32_t &index) const;

private:
  std::vector<Digest> stamps;
  llvm::DenseMap<Digest, uint32_t> indices;
};

/// What one property's call graph says from outlines alone.
class GraphDigester {
public:
  GraphDigester(CallGraph &calls, CodeNames &names)
      : calls(calls), names(names) {}

  /// A cycle is known by the first of its functions that is asked about.
  Digest of(FunctionId function);

private:
  CallGraph &calls;
  CodeNames &names;
  /// By the answers, which the functions of a cycle share.
  llvm::DenseMap<const void *, Digest> cycles;
};

} // namespace pathverify
