// The findings of one propagation, as few as a caller needs: one for each way
// in which an object may have begun, with the guards of all their paths joined.
#pragma once

#include "transfer/Run.h"
#include <map>

namespace pathverify {

class Findings {
public:
  explicit Findings(Run &run) : run(run) {}

  void add(Finding finding);

  std::vector<Finding> all;
  /// Whether one has been added or has grown since this was last cleared.
  bool hasGrown = false;
  /// Ranges are opened, so that a recursion gets to a fixpoint.
  bool widens = false;

private:
  using Key = llvm::SmallVector<uint64_t, 6>;
  Key keyOf(const Finding &finding) const;

  Run &run;
  std::map<Key, llvm::SmallVector<unsigned, 1>> byKey;
};

/// Whether a caller can give the term a meaning.
bool isForCallers(const Run &run, TermId term);

} // namespace pathverify
