// Digests of a linked program's code, in which nothing depends on its ids.
#pragma once

#include "store/Code.h"
#include "whole/Digest.h"

namespace pathverify {

class CodeDigester {
public:
  /// With repeats.
  struct Named {
    std::vector<FunctionId> functions;
    std::vector<CellId> cells;
  };

  /// What stands for each function, and for each global and field, by their
  /// ids.
  CodeDigester(Program &program, const std::vector<Digest> &functions,
               std::vector<Digest> cells)
      : program(program), functions(functions), cells(std::move(cells)) {}

  /// These leave out where the code lies, and its text.
  Digest of(const Function &function);
  Digest of(const Body &body);
  Digest of(const Outline &outline);
  Digest of(const Image &image);
  Digest of(FunctionId function);
  Digest of(CellId cell);
  Digest of(ExprId expr);

  /// All that the code has named since the last call.
  Named takeNamed();

private:
  class Layout;

  Program &program;
  const std::vector<Digest> &functions;
  /// Zero where none is worked out yet.
  std::vector<Digest> cells;
  llvm::DenseMap<ExprId, Digest> exprs;
  Named named;
  llvm::DenseMap<FunctionId, unsigned> localCounts;
};

/// Of all its members but `owner`.
Digest digestOfCell(Cell cell);

} // namespace pathverify
