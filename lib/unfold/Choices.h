// The answers to one step's questions, counted through like an odometer.
#pragma once

#include "llvm/ADT/SmallVector.h"

namespace pathverify::threads {

class Choices {
public:
  unsigned choose(unsigned count);
  /// False once all have been tried.
  bool advance();

private:
  struct Choice {
    unsigned taken, count;
  };
  llvm::SmallVector<Choice, 4> choices;
  size_t next = 0;
};

} // namespace pathverify::threads
