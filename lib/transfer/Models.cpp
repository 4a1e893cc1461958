#include "transfer/Models.h"

#include "transfer/Accesses.h"
#include "transfer/Nodes.h"

namespace pathverify {

constexpr int64_t MaxModelledBytes = 128;
/// Above this, libstdc++ leaves some primes out.
constexpr int64_t MaxBuckets = 97;
/// An empty table has one bucket, and grows to hold this many elements.
constexpr int64_t FirstCapacity = 11;

static std::optional<int64_t> byteAt(Transfer &at, TermId start,
                                     int64_t offset) {
  constexpr ScalarType Byte{8};
  Terms &terms = at.run->terms;
  const TermId address = terms.advance(start, offset);
  const Slot *slot = at.tuple.memory.find(address);
  // Which part of a wider value comes first depends on the target.
  if (offset >= MaxModelledBytes ||
      (slot && terms.bytesOf(terms[slot->value].type) != 1))
    return std::nullopt;
  return terms.constantValue(
      read(at, address, at.run->program.pointeeCell(Byte), Byte));
}

static std::optional<int64_t> textLength(Transfer &at, TermId text) {
  for (int64_t length = 0;; ++length)
    if (const auto byte = byteAt(at, text, length); !byte || *byte == 0)
      return byte ? std::optional(length) : std::nullopt;
}

static std::optional<int64_t> byteOrder(Transfer &at,
                                        llvm::ArrayRef<TermId> given) {
  const auto length = at.run->terms.constantValue(given[2]);
  if (!length || *length < 0)
    return std::nullopt;
  for (int64_t offset = 0; offset < *length; ++offset) {
    const auto first = byteAt(at, given[0], offset);
    const auto second = byteAt(at, given[1], offset);
    if (!first || !second)
      return std::nullopt;
    if (*first != *second)
      return *first - *second;
  }
  return 0;
}

static std::optional<int64_t> bucketCount(std::optional<int64_t> wanted) {
  if (!wanted || *wanted < 0 || *wanted > MaxBuckets)
    return std::nullopt;
  if (*wanted == 0)
    return 1;
  int64_t count = std::max<int64_t>(*wanted, 2);
  for (int64_t divisor = 2; divisor * divisor <= count; ++divisor)
    if (count % divisor == 0) {
      ++count;
      divisor = 1;
    }
  return count;
}

/// Writes whether the table has to grow, and in the next word to what size.
static bool growBuckets(Transfer &at, llvm::ArrayRef<TermId> given) {
  Terms &terms = at.run->terms;
  const ScalarType size = terms[given[2]].type;
  const auto buckets = terms.constantValue(given[2]);
  const auto elements =
      terms.constantValue(terms.binary(Op::Add, given[3], given[4]));
  // The policy begins with the load factor.
  const Slot *load = at.tuple.memory.find(given[1]);
  if (!bucketCount(buckets) || !bucketCount(elements) || !load ||
      load->isStale ||
      terms.constantValue(load->value) != std::bit_cast<int32_t>(1.0F))
    return false;
  const int64_t needed =
      *buckets == 1 ? std::max(*elements, FirstCapacity) : *elements;
  const auto grown =
      needed <= *buckets ? 0 : bucketCount(std::max(needed + 1, 2 * *buckets));
  if (!grown)
    return false;
  Program &program = at.run->program;
  write(at, {given[0], terms.truth(*grown != 0),
             program.pointeeCell(ScalarType::boolean())});
  write(at, {terms.advance(given[0], static_cast<int64_t>(terms.bytesOf(size))),
             terms.constant(*grown, size), program.pointeeCell(size)});
  return true;
}

/// The second word of the block is the number of its owners, less one.
static bool lockWeak(Transfer &at, CallValues &values) {
  Terms &terms = at.run->terms;
  const TermId block = values.arguments.front();
  const Slot *slot = at.tuple.memory.find(terms.advance(
      block, static_cast<int64_t>(terms.bytesOf(ScalarType::pointer()))));
  const auto count =
      slot && !slot->isStale ? terms.constantValue(slot->value) : std::nullopt;
  if (!count)
    return false;
  values.result = *count < 0 ? terms.constant(0, ScalarType::pointer()) : block;
  if (*count >= 0)
    write(at,
          {slot->address, terms.constant(*count + 1, terms[slot->value].type),
           slot->cell});
  return true;
}

static bool compute(Transfer &at, Model model, CallValues &values) {
  Terms &terms = at.run->terms;
  const llvm::ArrayRef<TermId> given = values.arguments;
  std::optional<int64_t> number;
  switch (model) {
  case Model::TextLength:
    number = textLength(at, given[0]);
    break;
  case Model::ByteOrder:
    number = byteOrder(at, given);
    break;
  case Model::BucketCount:
  case Model::NextPrime:
    number = bucketCount(terms.constantValue(given.back()));
    if (model == Model::NextPrime && number == 1)
      number = 0;
    break;
  case Model::WeakLock:
    return lockWeak(at, values);
  // It may free the block, which ends with the last pointer to it anyway.
  case Model::WeakRelease:
    return terms[terms.address(given[0]).base].kind == Term::Allocation;
  case Model::BucketGrowth:
    return growBuckets(at, given);
  default:
    return relink(at, model, values);
  }
  if (number)
    values.result = terms.constant(*number, ScalarType::offset());
  return number.has_value();
}

bool runModel(Transfer &at, CallValues &values) {
  Run &run = *at.run;
  const Function &callee = run.program[at.choices.callee];
  if (callee.model == Model::None || run.threads || !callee.bindings.empty() ||
      values.arguments.size() !=
          ModelSpellings[static_cast<size_t>(callee.model) - 1].arguments)
    return false;
  if (callee.model == Model::SameAddress) {
    values.result =
        run.terms.binary(Op::Equal, values.arguments[0], values.arguments[1]);
    return true;
  }
  if (!run.inlinesCalls)
    return false;
  Transfer trial = at;
  CallValues done = values;
  if (!compute(trial, callee.model, done))
    return false;
  at = std::move(trial);
  values = std::move(done);
  return true;
}

} // namespace pathverify
