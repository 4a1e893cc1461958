// What must hold for a path to run, and where each part of that came from.
#pragma once

#include "constraints/Path.h"
#include "constraints/Solver.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// One link in the history of a value.
struct Dependency {
  /// The cell that it was read from or written to, and where.
  CellId cell;
  FunctionId user;
  /// A function that was passed over and gave the value, or may have.
  FunctionId skipped;
  llvm::SmallVector<uint32_t, 2> sources;
  bool isRecomputed = false;
  /// Read from a volatile or an atomic variable.
  bool isArbitrary = false;
  /// Read from an array that was written under an index which may be the same.
  bool isBlurred = false;
};

struct Test {
  /// A boolean that is true on the path.
  TermId term;
  /// The branch's condition; none if an event or the ending demands it.
  ExprId condition;
  llvm::SmallVector<uint32_t, 2> dependencies;
  bool isDecisive = true;
  /// In a function of a system header that leads to events.
  bool isInLibrary = false;
  /// Made once the path has met the followed object.
  bool isAfterObject = false;
  /// The last decisive branch before an event, or before the path's end.
  bool guardsEvent = false;
};

/// All that some tests rest on.
struct Blame {
  llvm::SmallSetVector<std::pair<CellId, FunctionId>, 8> cells;
  llvm::SmallSetVector<ExprId, 4> conditions;
  /// Each with a cell that it may have changed, or none for its result.
  llvm::SmallSetVector<std::pair<FunctionId, CellId>, 4> skipped;
  bool hasCounter = false;
  bool hasArbitraryValue = false;
  bool hasBlurredValue = false;
  bool isDecisive = true;
};

struct PathCondition {
  std::vector<Test> tests;
  std::vector<Dependency> dependencies;
  /// The root returns a pointer to what the followed object lies in.
  bool returnsObject = false;

  std::vector<TermId> terms() const;
  Blame blame(llvm::ArrayRef<size_t> indices) const;
  /// Small sets of tests that contradict each other, found by ranges alone.
  std::vector<std::vector<size_t>> contradictions(Terms &terms) const;
  /// Whether two decisive tests apply different unmodelled operations, such as
  /// comparisons of floats, to one value, and one of them guards an event.
  bool relatesOpaqueValues(const Terms &terms) const;

  /// Whether a decisive test reads an element that is not known exactly, or is
  /// a library's own, such as that of a reference count, on an arbitrary value.
  bool restsOnGuess() const;

  /// Adds the tests of another path.
  void append(const PathCondition &other);
};

} // namespace pathverify
