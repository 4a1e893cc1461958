#include "constraints/Relations.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// With these, the product of two forms' numbers still fits in a `Wide`.
constexpr Wide MaxFactor = Wide{1} << 24;
constexpr Wide MaxConstant = Wide{1} << 96;
constexpr size_t MaxInequalities = 256, MaxPairs = 64;

static Wide magnitude(Wide value) { return value < 0 ? -value : value; }

static Wide commonDivisor(Wide a, Wide b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return magnitude(a);
}

Wide LinearForm::factorOf(TermId atom) const {
  for (const auto &[own, factor] : parts)
    if (own == atom)
      return factor;
  return 0;
}

LinearForm LinearForm::operator+(const LinearForm &other) const {
  LinearForm sum = number(constant + other.constant);
  for (const auto &[atom, factor] : parts)
    if (const Wide total = factor + other.factorOf(atom); total != 0)
      sum.parts.emplace_back(atom, total);
  for (const auto &[atom, factor] : other.parts)
    if (factorOf(atom) == 0)
      sum.parts.emplace_back(atom, factor);
  llvm::sort(sum.parts, llvm::less_first());
  return sum;
}

LinearForm LinearForm::operator*(Wide factor) const {
  if (factor == 0)
    return {};
  LinearForm product = *this;
  product.constant *= factor;
  for (auto &part : product.parts)
    part.second *= factor;
  return product;
}

/// Divides out what the factors share, rounding the constant down. Returns
/// whether nothing was rounded away.
static bool reduce(LinearForm &form) {
  Wide divisor = 0;
  for (const auto &part : form.parts)
    divisor = commonDivisor(divisor, part.second);
  if (divisor <= 1)
    return true;
  for (auto &part : form.parts)
    part.second /= divisor;
  const Wide rest = form.constant % divisor;
  form.constant = (form.constant / divisor) - (rest < 0 ? 1 : 0);
  return rest == 0;
}

static bool isTooLarge(const LinearForm &form) {
  return magnitude(form.constant) > MaxConstant ||
         llvm::any_of(form.parts, [](const auto &part) {
           return magnitude(part.second) > MaxFactor;
         });
}

void Relations::requireZero(LinearForm form) {
  isRefuted |= !reduce(form) || (form.parts.empty() && form.constant != 0);
  if (!form.parts.empty() && !isTooLarge(form) &&
      !llvm::is_contained(zeros, form))
    zeros.push_back(std::move(form));
}

void Relations::requireNonNegative(LinearForm form) {
  reduce(form);
  isRefuted |= form.parts.empty() && form.constant < 0;
  if (form.parts.empty() || isTooLarge(form))
    return;
  for (LinearForm &known : nonNegatives)
    if (known.parts == form.parts) {
      known.constant = std::min(known.constant, form.constant);
      return;
    }
  if (nonNegatives.size() < MaxInequalities)
    nonNegatives.push_back(std::move(form));
}

void Relations::append(const Relations &other) {
  isRefuted |= other.isRefuted;
  for (const LinearForm &form : other.zeros)
    requireZero(form);
  for (const LinearForm &form : other.nonNegatives)
    requireNonNegative(form);
}

/// A positive multiple of `form`, plus the multiple of `pivot` that cancels
/// `atom`.
static LinearForm cancel(const LinearForm &form, const LinearForm &pivot,
                         TermId atom) {
  const Wide own = form.factorOf(atom);
  const Wide other = pivot.factorOf(atom);
  return (form * magnitude(other)) - (pivot * (other < 0 ? -own : own));
}

/// Takes those that have `atom` out of `forms`.
static llvm::SmallVector<LinearForm, 4> takeWith(std::vector<LinearForm> &forms,
                                                 TermId atom) {
  llvm::SmallVector<LinearForm, 4> taken;
  std::erase_if(forms, [&](LinearForm &form) {
    if (form.factorOf(atom) == 0)
      return false;
    taken.push_back(std::move(form));
    return true;
  });
  return taken;
}

void Relations::eliminate(TermId atom) {
  const auto equal = takeWith(zeros, atom);
  const auto unequal = takeWith(nonNegatives, atom);
  for (const LinearForm &form :
       llvm::ArrayRef(equal).drop_front(!equal.empty()))
    requireZero(cancel(form, equal.front(), atom));
  // To leave out a consequence only makes the rest say less.
  size_t pairs = 0;
  for (const LinearForm &form : unequal)
    if (!equal.empty())
      requireNonNegative(cancel(form, equal.front(), atom));
    else if (form.factorOf(atom) > 0)
      for (const LinearForm &upper : unequal)
        if (upper.factorOf(atom) < 0 && ++pairs <= MaxPairs)
          requireNonNegative(cancel(form, upper, atom));
}

std::vector<TermId> Relations::atoms() const {
  std::vector<TermId> all;
  for (const LinearForm &form :
       llvm::concat<const LinearForm>(zeros, nonNegatives))
    llvm::append_range(all, llvm::make_first_range(form.parts));
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

void Relations::eliminateAllBut(llvm::function_ref<bool(TermId)> isKept) {
  // Equalities go first: they are exact, and add no inequalities.
  const std::vector<TermId> all = atoms();
  for (const TermId atom : all)
    if (!isKept(atom) && llvm::any_of(zeros, [&](const LinearForm &form) {
          return form.factorOf(atom) != 0;
        }))
      eliminate(atom);
  for (const TermId atom : atoms())
    if (!isKept(atom) && !isRefuted)
      eliminate(atom);
}

bool Relations::isSatisfiable() const {
  Relations rest = *this;
  rest.eliminateAllBut([](TermId) { return false; });
  return !rest.isRefuted;
}

bool Relations::impliesNonNegative(const LinearForm &form) const {
  Relations opposite = *this;
  opposite.requireNonNegative((form * -1) + Wide{-1});
  return !opposite.isSatisfiable();
}

bool Relations::implies(const Relations &other) const {
  return llvm::all_of(other.zeros,
                      [&](const LinearForm &form) {
                        return impliesNonNegative(form) &&
                               impliesNonNegative(form * -1);
                      }) &&
         llvm::all_of(other.nonNegatives, [&](const LinearForm &form) {
           return impliesNonNegative(form);
         });
}

/// Inequalities like these only repeat the range of a type.
static bool isRemote(const LinearForm &form) {
  return form.constant >= Wide{1} << 30;
}

Relations Relations::projected(llvm::function_ref<bool(TermId)> isKept) const {
  Relations rest = *this;
  for (const LinearForm &form : nonNegatives)
    if (!isRemote(form) && impliesNonNegative(form * -1))
      rest.requireZero(form);
  rest.eliminateAllBut(isKept);
  std::erase_if(rest.nonNegatives, isRemote);
  return rest;
}

/// The equalities that follow from `first` and also from `second`, by
/// Zassenhaus's method. The constant is treated as one more atom.
static std::vector<LinearForm>
sharedEqualities(llvm::ArrayRef<LinearForm> first,
                 llvm::ArrayRef<LinearForm> second) {
  // Each row is a combination of both, and the part of it that is from `first`.
  std::vector<std::pair<LinearForm, LinearForm>> rows;
  for (const LinearForm &form : first)
    rows.emplace_back(form, form);
  for (const LinearForm &form : second)
    rows.emplace_back(form, LinearForm());
  std::vector<LinearForm> shared;
  while (!rows.empty()) {
    const auto [pivot, pivotPart] = std::move(rows.back());
    rows.pop_back();
    if (isTooLarge(pivot) || isTooLarge(pivotPart))
      continue;
    if (pivot == LinearForm()) {
      shared.push_back(pivotPart);
      continue;
    }
    const auto leading = [&](const LinearForm &form) {
      return pivot.parts.empty() ? form.constant
                                 : form.factorOf(pivot.parts.front().first);
    };
    std::erase_if(rows, [&](auto &row) {
      auto &[form, part] = row;
      const Wide divisor = commonDivisor(leading(form), leading(pivot));
      const Wide own = leading(form) / divisor;
      const Wide other = leading(pivot) / divisor;
      if (magnitude(own) > MaxFactor || magnitude(other) > MaxFactor ||
          isTooLarge(form) || isTooLarge(part))
        return true;
      form = (form * other) - (pivot * own);
      part = (part * other) - (pivotPart * own);
      return false;
    });
  }
  return shared;
}

Relations Relations::widenedBy(const Relations &other) const {
  Relations both;
  for (LinearForm &form : sharedEqualities(zeros, other.zeros))
    both.requireZero(std::move(form));
  for (LinearForm form : nonNegatives) {
    // A bound that fails may still hold at one of the few next to zero.
    bool holds = other.impliesNonNegative(form);
    while (!holds && form.constant < 1) {
      form.constant = std::max<Wide>(form.constant + 1, -1);
      holds = other.impliesNonNegative(form);
    }
    if (holds)
      both.requireNonNegative(std::move(form));
  }
  return both;
}

Relations Relations::renamed(llvm::function_ref<TermId(TermId)> rename) const {
  const auto translate = [&](const LinearForm &form) {
    LinearForm sum = LinearForm::number(form.constant);
    for (const auto &[atom, factor] : form.parts)
      sum = sum + (LinearForm::of(rename(atom)) * factor);
    return sum;
  };
  Relations result;
  for (const LinearForm &form : zeros)
    result.requireZero(translate(form));
  for (const LinearForm &form : nonNegatives)
    result.requireNonNegative(translate(form));
  return result;
}

} // namespace pathverify
