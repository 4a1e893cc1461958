// Digests of a program's code, in which nothing depends on its ids.
#pragma once

#include "store/Code.h"
#include "store/Digest.h"

namespace pathverify {

/// What stands for the things that code names. No two have the same.
class CodeNames {
public:
  virtual ~CodeNames() = default;

  virtual Digest nameOf(FunctionId function) = 0;
  /// Only for one without an `owner`.
  virtual Digest nameOf(CellId cell) = 0;
};

class CodeDigester {
public:
  /// With repeats.
  struct Named {
    std::vector<FunctionId> functions;
    std::vector<CellId> cells;
    /// Only if it `listsSpans`.
    std::vector<Span> spans;
  };

  CodeDigester(Program &program, CodeNames &names)
      : program(program), names(names) {}

  /// Which spans are the same is part of the code. Only those of a linked
  /// program say that without saying where the code lies, so others are left
  /// to the caller.
  bool listsSpans = false;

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

  /// Of the name of an `Op::Opaque` function.
  Digest ofOpaque(int64_t number) const;

  Program &program;
  CodeNames &names;
  /// By their ids; zero where none is worked out yet.
  std::vector<Digest> cells;
  llvm::DenseMap<ExprId, Digest> exprs;
  Named named;
  llvm::DenseMap<FunctionId, unsigned> localCounts;
};

/// Of all its members but `owner`.
Digest digestOfCell(Cell cell);

} // namespace pathverify
