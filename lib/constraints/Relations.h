// Linear equalities and inequalities between integers: what ties the depth of a
// stack to the variables that count it. Questions are answered by
// Fourier-Motzkin elimination, and two sets of equalities are joined as in
// Karr's analysis. Where numbers grow too large, knowledge is lost, never made
// up.
#pragma once

#include "constraints/Terms.h"
#include "constraints/ValueSet.h"
#include <vector>

namespace pathverify {

/// A sum of terms, the *atoms*, each with a factor, and a constant.
struct LinearForm {
  /// Sorted, and without zero factors.
  llvm::SmallVector<std::pair<TermId, Wide>, 3> parts;
  Wide constant = 0;

  static LinearForm of(TermId atom) { return {{{atom, 1}}}; }
  static LinearForm number(Wide value) { return {{}, value}; }
  Wide factorOf(TermId atom) const;
  LinearForm operator+(const LinearForm &other) const;
  LinearForm operator*(Wide factor) const;
  LinearForm operator-(const LinearForm &other) const {
    return *this + (other * -1);
  }
  LinearForm operator+(Wide value) const { return *this + number(value); }
  bool operator==(const LinearForm &) const = default;
};

class Relations {
public:
  void requireZero(LinearForm form);
  void requireNonNegative(LinearForm form);
  void append(const Relations &other);

  /// True does not promise a solution.
  bool isSatisfiable() const;
  bool impliesNonNegative(const LinearForm &form) const;
  bool implies(const Relations &other) const;

  /// What follows for the atoms that `isKept` holds for, with every equality
  /// that opposite inequalities imply.
  Relations projected(llvm::function_ref<bool(TermId)> isKept) const;
  /// The equalities that hold both here and in `other`, and those of the
  /// inequalities here that `other` implies. Repeating this ends.
  Relations widenedBy(const Relations &other) const;
  Relations renamed(llvm::function_ref<TermId(TermId)> rename) const;

  /// Sorted, without repeats.
  std::vector<TermId> atoms() const;
  bool empty() const { return zeros.empty() && nonNegatives.empty(); }
  size_t size() const { return zeros.size() + nonNegatives.size(); }
  llvm::ArrayRef<LinearForm> equalities() const { return zeros; }
  bool operator==(const Relations &) const = default;

private:
  void eliminate(TermId atom);
  void eliminateAllBut(llvm::function_ref<bool(TermId)> isKept);

  std::vector<LinearForm> zeros, nonNegatives;
  bool isRefuted = false;
};

} // namespace pathverify
