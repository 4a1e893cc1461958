// Gathers the nestings of all roots, and what attributes declare.
#pragma once

#include "verdict/Brackets.h"
#include "verdict/LockCycles.h"

namespace pathverify {

class LockGraph : public LockCycles {
public:
  explicit LockGraph(Analysis &analysis);

  /// Whether code that is not in sight runs it.
  bool isContext(const Root &root);
  /// Null if the root nests no locks. The second is the analysis that says so.
  std::pair<const Summary *, Analysis *> summaryOf(const Root &root);

private:
  bool needsAllNestings();
  Analysis &analysisFor(FunctionId root);
  static std::vector<const Summary *>
  partsOf(const Summary &whole, FunctionId root, Analysis &source);
  void addRoot(const Root &root);
  void addDeclarations();

  Analysis &analysis;
  Program &program;
  Brackets brackets;
  std::deque<Analysis> ofLocks;
};

} // namespace pathverify
