// What functions outside the slice may do to it.
#pragma once

#include "unfold/Slice.h"

namespace pathverify::threads {

class Outsiders {
public:
  Outsiders(Slice &slice, FunctionId root)
      : slice(slice), program(slice.program), root(root) {}

  bool mayWrite(FunctionId function, CellId cell);
  /// Whether a function that only unseen code would call may write the cell.
  bool write(CellId cell);
  /// Likewise, signal a semaphore or a latch that `holder` is or leads to.
  bool signal(CellId holder);
  /// Whether any other function that the root's caller can call may write it.
  bool writeForCaller(CellId cell);

private:
  /// The roots that nothing in the program mentions, such as interrupt
  /// handlers.
  llvm::ArrayRef<FunctionId> all();

  Slice &slice;
  Program &program;
  FunctionId root;
  std::optional<std::vector<FunctionId>> roots;
  std::optional<llvm::DenseSet<CellId>> signalled;
};

} // namespace pathverify::threads
