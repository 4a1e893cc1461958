// What stands for a function or a cell in a kept summary. A stamp is unique in
// its program, and covers all that a pass can learn of the thing without asking
// for a summary: a function's description and body, the descriptions of its
// callees, and what the call graph says of it; a global's initial value.
#pragma once

#include "store/Archive.h"
#include "whole/Parts.h"

namespace pathverify {

class Stamps {
public:
  Stamps(LinkedProgram &linked, const Parts &parts);

  /// With the stamps of all that its body names.
  Digest ofCode(FunctionId function) const { return code[function.index]; }

  /// These write, or read. Reading fails if the program has no such thing.
  void describe(Archive &archive, FunctionId &function) const;
  /// Only `withContents` does a global's initial value count.
  void describe(Archive &archive, CellId &cell, bool withContents) const;
  void describe(Archive &archive, Span &span) const;

private:
  /// Stamps by their indices, and the way back.
  struct Table {
    void add(Digest stamp);
    void describe(Archive &archive, uint32_t &index) const;

    std::vector<Digest> stamps;
    llvm::DenseMap<Digest, uint32_t> indices;
  };

  void addCells(const Parts &parts);

  LinkedProgram &linked;
  /// By the places of the parts.
  Table things;
  /// By their ids, and without their contents.
  Table cells;
  std::vector<Digest> code;
  /// By `Span::begin`.
  std::vector<FunctionId> owners;
};

} // namespace pathverify
