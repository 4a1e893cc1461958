// Digests of a linked program's code, in which nothing depends on its ids.
#pragma once

#include "store/Code.h"
#include "whole/Digest.h"

namespace pathverify {

class CodeDigester {
public:
  /// What stands for each function, and for each global and field, by their
  /// ids. The first may be changed between calls of `forgetExpressions`.
  CodeDigester(Program &program, const std::vector<Digest> &functions,
               std::vector<Digest> cells)
      : program(program), functions(functions), cells(std::move(cells)) {}

  /// These leave out where the code lies, and its text.
  Digest of(const Function &function);
  Digest of(const Body &body);
  Digest of(const Image &image);
  Digest of(CellId cell);
  Digest of(ExprId expr);

  void forgetExpressions() { exprs.clear(); }

private:
  class Layout;

  Program &program;
  const std::vector<Digest> &functions;
  /// Zero where none is worked out yet.
  std::vector<Digest> cells, exprs;
  llvm::DenseMap<FunctionId, unsigned> localCounts;
};

/// Of all its members but `owner`.
Digest digestOfCell(Cell cell);

} // namespace pathverify
