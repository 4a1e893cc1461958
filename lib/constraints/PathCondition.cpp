#include "constraints/PathCondition.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// More than a few at a time only brings in variables that do not matter.
constexpr size_t MaxContradictions = 48;

std::vector<TermId> PathCondition::terms() const {
  std::vector<TermId> all;
  all.reserve(tests.size());
  for (const Test &test : tests)
    all.push_back(test.term);
  return all;
}

Blame PathCondition::blame(llvm::ArrayRef<size_t> indices) const {
  Blame blame;
  llvm::SmallVector<uint32_t> pending;
  for (const size_t index : indices) {
    const Test &test = tests[index];
    if (test.condition)
      blame.conditions.insert(test.condition);
    blame.isDecisive &= test.isDecisive;
    llvm::append_range(pending, test.dependencies);
  }
  llvm::BitVector seen(dependencies.size());
  while (!pending.empty()) {
    const uint32_t index = pending.pop_back_val();
    if (seen.test(index))
      continue;
    seen.set(index);
    const Dependency &link = dependencies[index];
    if (link.cell)
      blame.cells.insert({link.cell, link.user});
    if (link.skipped)
      blame.skipped.insert({link.skipped, link.cell});
    blame.hasArbitraryValue |= link.isArbitrary;
    blame.hasBlurredValue |= link.isBlurred;
    blame.hasCounter |= link.isRecomputed;
    llvm::append_range(pending, link.sources);
  }
  return blame;
}

std::vector<std::vector<size_t>>
PathCondition::contradictions(Terms &terms) const {
  const auto contradicts = [&](llvm::ArrayRef<size_t> indices, size_t omitted) {
    Facts facts;
    return llvm::any_of(indices, [&](size_t index) {
      return index != omitted && !facts.assume(terms, tests[index].term, true);
    });
  };
  std::vector<std::vector<size_t>> cores;
  std::vector<TermId> accepted = this->terms();
  Facts facts;
  for (size_t index = 0;
       index < tests.size() && cores.size() < MaxContradictions; ++index) {
    const TermId term = tests[index].term;
    if (facts.allows(terms, term, true) && facts.assume(terms, term, true))
      continue;
    std::vector<size_t> core =
        connectedTo(terms, term, llvm::ArrayRef(accepted).take_front(index));
    core.push_back(index);
    for (size_t at = 0; at + 1 < core.size();)
      if (contradicts(core, core[at]))
        core.erase(core.begin() + static_cast<ptrdiff_t>(at));
      else
        ++at;
    cores.push_back(std::move(core));
    accepted[index] = terms.truth(true);
  }
  return cores;
}

/// The outermost unmodelled operation of the model in `id`.
static TermId opaquePart(const Terms &terms, TermId id, unsigned depth = 4) {
  if (!id || depth == 0 || terms[id].kind != Term::Operation)
    return {};
  if (terms[id].op == Op::Opaque)
    return terms[id].value >= 0 ? id : TermId();
  const TermId left = opaquePart(terms, terms[id].left, depth - 1);
  return left ? left : opaquePart(terms, terms[id].right, depth - 1);
}

bool PathCondition::relatesOpaqueValues(const Terms &terms) const {
  llvm::SmallVector<std::pair<TermId, bool>> parts;
  for (const Test &test : tests)
    if (const TermId part = opaquePart(terms, test.term);
        part && test.isDecisive)
      parts.emplace_back(part, test.guardsEvent);
  return llvm::any_of(parts, [&](const auto &guard) {
    const auto leaves = terms.leaves(guard.first);
    return guard.second &&
           (leaves.empty() || llvm::any_of(parts, [&](const auto &other) {
              return other.first != guard.first &&
                     llvm::any_of(terms.leaves(other.first), [&](TermId leaf) {
                       return llvm::is_contained(leaves, leaf);
                     });
            }));
  });
}

bool PathCondition::restsOnGuess() const {
  std::vector<size_t> decisions;
  std::vector<size_t> ofLibrary;
  for (const auto [index, test] : llvm::enumerate(tests))
    if (test.isDecisive && test.isAfterObject &&
        (test.isInLibrary || test.guardsEvent))
      (test.isInLibrary ? ofLibrary : decisions).push_back(index);
  return blame(decisions).hasBlurredValue || blame(ofLibrary).hasArbitraryValue;
}

void PathCondition::append(const PathCondition &other) {
  const auto shifted = [base = dependencies.size()](auto indices) {
    for (uint32_t &index : indices)
      index += base;
    return indices;
  };
  for (Test test : other.tests) {
    test.dependencies = shifted(test.dependencies);
    tests.push_back(std::move(test));
  }
  for (Dependency link : other.dependencies) {
    link.sources = shifted(link.sources);
    dependencies.push_back(std::move(link));
  }
}

} // namespace pathverify
