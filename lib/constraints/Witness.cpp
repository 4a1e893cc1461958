#include "constraints/Witness.h"

#include "constraints/ValueSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Conditions evaluated in one search.
constexpr unsigned MaxEvaluations = 20'000;
/// Pointers begin this far apart, since most paths take them to differ.
constexpr int64_t PointerSpacing = 1 << 20;

/// What the solver takes for a variable.
static bool isUnknown(const Term &term) {
  return term.kind != Term::Constant &&
         (term.kind != Term::Operation || term.op == Op::Opaque);
}

static bool overflows(const Term &term, int64_t left, int64_t right,
                      int64_t result) {
  if (!term.type.isSigned)
    return false;
  return (term.op == Op::Add && Wide{left} + right != result) ||
         (term.op == Op::Subtract && Wide{left} - right != result) ||
         (term.op == Op::Multiply && Wide{left} * right != result);
}

namespace {

/// Goes through the conditions once, and mends each that fails by changing one
/// unknown in a way that keeps the earlier ones true.
class Guesser {
public:
  Guesser(const Terms &terms, llvm::ArrayRef<TermId> conditions)
      : terms(terms), conditions(conditions), parts(conditions.size()),
        groups(conditions.size()) {}

  std::vector<size_t> run() {
    std::vector<size_t> failed;
    for (size_t index = 0; index < conditions.size(); ++index) {
      addParts(conditions[index], index);
      if (!holds(index) && !mend(index))
        failed.push_back(index);
      else
        for (const TermId part : parts[index])
          if (isUnknown(terms[part]))
            satisfied[part].push_back(index);
    }
    std::vector<bool> isOpen(conditions.size());
    for (const size_t index : failed)
      isOpen[groups.findLeader(index)] = true;
    std::vector<size_t> open;
    for (size_t index = 0; index < conditions.size(); ++index)
      if (isOpen[groups.findLeader(index)])
        open.push_back(index);
    return open;
  }

private:
  void addParts(TermId id, size_t index) {
    if (!id || parts[index].contains(id))
      return;
    const Term &term = terms[id];
    if (isUnknown(term)) {
      const auto [first, isNew] = firstUses.try_emplace(id, index);
      groups.join(first->second, index);
      if (isNew)
        values[id] =
            term.type.isPointer ? PointerSpacing * firstUses.size() : 0;
    } else {
      addParts(term.left, index);
      addParts(term.right, index);
    }
    parts[index].insert(id);
  }

  /// None if the solver would not accept the step.
  std::optional<int64_t> valueOf(TermId id) const {
    const Term &term = terms[id];
    if (term.kind == Term::Constant)
      return term.value;
    if (isUnknown(term)) {
      const int64_t value = values.lookup(id);
      const bool isAddress = term.kind == Term::Global ||
                             term.kind == Term::Local ||
                             term.kind == Term::Function;
      const bool isPossible =
          value == 0 ? !isAddress
                     : static_cast<uint64_t>(value) <= LastAddress ||
                           !(isAddress || term.kind == Term::Allocation);
      return isPossible ? std::optional(value) : std::nullopt;
    }
    const int64_t left = values.lookup(term.left);
    if (term.op == Op::Convert)
      return term.type.wrap(left);
    const int64_t right = values.lookup(term.right);
    const auto result = fold(term.op, terms[term.left].type, left, right);
    return result && overflows(term, left, right, *result) ? std::nullopt
                                                           : result;
  }

  bool holds(size_t index) {
    ++evaluations;
    for (const TermId part : parts[index]) {
      const std::optional<int64_t> value = valueOf(part);
      if (!value)
        return false;
      values[part] = *value;
    }
    return values[conditions[index]] != 0;
  }

  /// Values near those that occur in the condition, or in the last few that
  /// have the unknown too.
  llvm::SmallVector<int64_t, 32> guessesFor(size_t index, TermId unknown) {
    constexpr size_t MaxEarlier = 3;
    llvm::SmallVector<uint64_t, 16> marks{0};
    const auto own = static_cast<uint64_t>(values[unknown]);
    auto near = parts[index];
    for (const size_t earlier :
         llvm::ArrayRef(satisfied[unknown]).take_back(MaxEarlier))
      near.set_union(parts[earlier]);
    for (const TermId part : near) {
      const Term &term = terms[part];
      const auto left = static_cast<uint64_t>(values.lookup(term.left));
      const auto right = static_cast<uint64_t>(values.lookup(term.right));
      if (term.is(Op::Equal) || term.is(Op::Less))
        marks.append({left, right, own + left - right, own + right - left});
      else if (term.is(Op::Divide) || term.is(Op::Remainder))
        marks.append({right, own + right, own + (2 * right), left});
      else if (term.is(Op::And))
        marks.append({own | right, own & ~right, own | (right & -right)});
      else if (term.is(Op::ShiftRight) && right < term.type.bits)
        marks.push_back(own ^ (uint64_t{1} << right));
    }
    llvm::SmallVector<int64_t, 32> guesses;
    for (const uint64_t mark : marks)
      for (const uint64_t beside : {mark, mark + 1, mark - 1})
        if (const int64_t guess =
                terms[unknown].type.wrap(static_cast<int64_t>(beside));
            !llvm::is_contained(guesses, guess))
          guesses.push_back(guess);
    return guesses;
  }

  bool mend(size_t index) {
    const auto stillHolds = [&](size_t other) { return holds(other); };
    for (const TermId unknown : llvm::reverse(parts[index])) {
      if (!isUnknown(terms[unknown]))
        continue;
      const int64_t before = values[unknown];
      for (const int64_t guess : guessesFor(index, unknown)) {
        values[unknown] = guess;
        if (evaluations < MaxEvaluations && holds(index) &&
            llvm::all_of(satisfied[unknown], stillHolds))
          return true;
      }
      values[unknown] = before;
      holds(index);
    }
    return false;
  }

  const Terms &terms;
  llvm::ArrayRef<TermId> conditions;
  /// Of each condition, operands first.
  std::vector<llvm::SmallSetVector<TermId, 8>> parts;
  /// Conditions that share unknowns.
  llvm::IntEqClasses groups;
  llvm::DenseMap<TermId, size_t> firstUses;
  /// For each unknown, the conditions on it that hold so far.
  llvm::DenseMap<TermId, llvm::SmallVector<size_t, 2>> satisfied;
  /// Of the unknowns, and of the other parts as last evaluated.
  llvm::DenseMap<TermId, int64_t> values;
  unsigned evaluations = 0;
};

} // namespace

std::vector<size_t> withoutWitness(const Terms &terms,
                                   llvm::ArrayRef<TermId> conditions) {
  const std::vector<size_t> open = Guesser(terms, conditions).run();
  // An early guess may stand in the way of a later condition.
  std::vector<TermId> backwards;
  for (const size_t index : llvm::reverse(open))
    backwards.push_back(conditions[index]);
  std::vector<size_t> still = Guesser(terms, backwards).run();
  for (size_t &index : still)
    index = open[open.size() - 1 - index];
  std::ranges::reverse(still);
  return still;
}

} // namespace pathverify
