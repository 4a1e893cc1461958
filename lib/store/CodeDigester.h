// Digests of a program's code, in which nothing depends on its ids.
#pragma once

#include "store/Code.h"
#include "store/Digest.h"

namespace pathverify {

class CodeDigester {
public:
  /// With repeats.
  struct Named {
    std::vector<FunctionId> functions;
    std::vector<CellId> cells;
  };

  /// What stands for each function, and for each global and field, by their
  /// ids. Those that are missing or zero are known by their descriptions.
  CodeDigester(Program &program, std::vector<Digest> functions,
               std::vector<Digest> cells)
      : program(program), functions(std::move(functions)),
        cells(std::move(cells)) {}

  /// Whether code differs if other spans in it are the same. Only the spans of
  /// a linked program say that without saying where the code lies.
  bool countsSpans = true;

  /// These leave out where the code lies, and its text.
  Digest of(const Function &function);
  Digest of(const Body &body);
  Digest of(const Outline &outline);
  Digest of(const Image &image);
  Digest of(FunctionId function);
  Digest of(CellId cell);
  Digest of(ExprId expr);
  /// Of the name of an `Op::Opaque` function.
  Digest ofOpaque(int64_t number) const;

  /// All that the code has named since the last call.
  Named takeNamed();

private:
  class Layout;

  Program &program;
  /// Zero where none is worked out yet.
  std::vector<Digest> functions, cells;
  llvm::DenseMap<ExprId, Digest> exprs;
  Named named;
  llvm::DenseMap<FunctionId, unsigned> localCounts;
};

/// Of all its members but `owner`.
Digest digestOfCell(Cell cell);

} // namespace pathverify
