// Facts and terms, which wrap, as relations between unbounded integers. A term
// is taken apart only where it is shown not to wrap; any other is an atom.
#pragma once

#include "constraints/Facts.h"
#include "constraints/Relations.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify {

inline bool isNumber(ScalarType type) {
  return type.bits > 1 && !type.isPointer;
}

class Arithmetic {
public:
  Arithmetic(Terms &terms, const Facts &facts, const Relations &relations);

  LinearForm formOf(TermId id);
  /// With the ranges of all the atoms met so far.
  Relations known;

private:
  LinearForm atom(TermId id);
  std::optional<LinearForm> takeApart(const Term &term);
  void addComparison(const Term &term, bool holds);
  /// Uses that `form` is not in the gap from `low` to `high`.
  void avoid(const LinearForm &form, Wide low, Wide high);

  Terms &terms;
  const Facts &facts;
  llvm::DenseSet<TermId> bounded;
};

} // namespace pathverify
