// Exact answers from Z3, on bit vectors, where ranges are not enough.
#pragma once

#include "constraints/Facts.h"
#include <map>
#include <memory>

namespace pathverify {

class Solver {
public:
  enum class Answer : uint8_t { Possible, Impossible, Unknown };

  /// Once Z3 has been given that many gates, what only it could answer is
  /// unknown.
  explicit Solver(Terms &terms, size_t gates = SIZE_MAX);
  ~Solver();

  /// Whether all the boolean `conditions` can hold together. If not, `core`
  /// gets the indices of some that already cannot.
  Answer check(llvm::ArrayRef<TermId> conditions,
               std::vector<size_t> *core = nullptr);

  /// Like `Facts::allows`, but using every fact that bears on `condition`.
  bool allows(const Facts &facts, TermId condition, bool holds);

private:
  class Z3;

  Terms &terms;
  size_t gatesLeft;
  /// Made on first use.
  std::unique_ptr<Z3> z3;
  std::map<std::vector<TermId>, Answer> answers;
};

/// The indices of those of `all` that share a leaf with `seed`, directly or
/// through others.
std::vector<size_t> connectedTo(const Terms &terms, TermId seed,
                                llvm::ArrayRef<TermId> all);

} // namespace pathverify
