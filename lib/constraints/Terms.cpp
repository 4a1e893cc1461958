#include "constraints/Terms.h"

#include "support/SharedList.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace pathverify {

static int64_t wrappingSum(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) +
                              static_cast<uint64_t>(right));
}

std::optional<int64_t> fold(Op op, ScalarType type, int64_t left,
                            int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  const auto wrapped = [&](uint64_t bits) {
    return type.wrap(static_cast<int64_t>(bits));
  };
  switch (op) {
  case Op::Add:
    return wrapped(a + b);
  case Op::Subtract:
    return wrapped(a - b);
  case Op::Multiply:
    return wrapped(a * b);
  case Op::And:
    return wrapped(a & b);
  case Op::Or:
    return wrapped(a | b);
  case Op::Xor:
    return wrapped(a ^ b);
  case Op::Equal:
    return left == right;
  case Op::Less:
    return type.isSigned ? left < right : a < b;
  case Op::Divide:
  case Op::Remainder:
    if (right == 0 || (type.isSigned && left == INT64_MIN))
      return std::nullopt;
    if (op == Op::Divide)
      return type.isSigned ? type.wrap(left / right) : wrapped(a / b);
    return type.isSigned ? left % right : wrapped(a % b);
  case Op::ShiftLeft:
  case Op::ShiftRight:
    if (b >= type.bits)
      return std::nullopt;
    if (op == Op::ShiftLeft)
      return wrapped(a << b);
    return type.isSigned ? left >> b : wrapped(a >> b);
  default:
    return std::nullopt;
  }
}

static uint32_t hashOf(const Term &term) {
  const unsigned shape = (term.type.packed() << 16U) |
                         (static_cast<unsigned>(term.op) << 8U) | term.kind;
  return mixHash(
      mixHash(mixHash(0, llvm::Make_64(shape, term.ordinal)), term.value),
      llvm::Make_64(term.left.index, term.right.index));
}

uint8_t Terms::partsOf(const Term &term) {
  const bool isForm = term.is(Op::Opaque);
  return (term.kind == Term::Initial ? InitialMemory : 0) |
         (term.kind >= Term::Symbol ? Mortal : 0) |
         (term.loss >= Loss::Index ? Guess : 0) |
         (term.kind == Term::Somewhere ||
                  (isForm && term.value == static_cast<int64_t>(Form::Below))
              ? Unnamed
              : 0) |
         (isForm && term.value <= static_cast<int64_t>(Form::Same)
              ? Alternatives
              : 0);
}

// Inlined, so that a term that is known already stays in registers.
LLVM_ATTRIBUTE_ALWAYS_INLINE TermId Terms::intern(Term term) {
  const uint32_t hash = hashOf(term);
  const auto found = known.find_as(Wanted{hash, term, *this});
  return found != known.end() ? found->id : create(term, hash);
}

TermId Terms::create(Term term, uint32_t hash) {
  const TermId id(entries.size());
  known.insert({hash, id});
  auto *entry = new (arena) Entry{
      .term = term,
      .id = id,
      .parts = partsOf(term),
      .shape = mixHash((term.kind << 8U) | static_cast<unsigned>(term.op),
                       term.value),
      .sketch = term.left || term.right ? 0 : uint64_t{1} << (id.index % 64)};
  for (const TermId operand : {term.left, term.right}) {
    if (!operand)
      continue;
    const Entry &part = *entries[operand.index];
    entry->depth = std::max(entry->depth, part.depth + 1);
    entry->shape = mixHash(entry->shape, part.shape);
    entry->parts |= part.parts;
    entry->sketch |= part.sketch;
    if (entry->leaves.empty()) {
      entry->leaves = part.leaves;
    } else if (!part.leaves.empty()) {
      llvm::SmallVector<TermId> all;
      std::ranges::set_union(entry->leaves, part.leaves,
                             std::back_inserter(all));
      entry->leaves = llvm::ArrayRef(all).copy(arena);
    }
  }
  if (term.isLeaf())
    entry->leaves = llvm::ArrayRef(entry->id);
  entries.push_back(entry);
  entry->place = placeOf(id);
  const TermId base = entry->place.base;
  entry->root = (*this)[base].kind == Term::Initial || is(base, Form::Below)
                    ? root((*this)[base].left)
                    : base;
  return id;
}

TermId Terms::leaf(const Term &term) { return intern(term); }

TermId Terms::constant(int64_t value, ScalarType type) {
  return intern({.type = type, .value = type.wrap(value, pointerBits)});
}

TermId Terms::leaf(Term::Kind kind, int64_t value, ScalarType type,
                   uint32_t ordinal) {
  return intern(
      {.kind = kind, .type = type, .value = value, .ordinal = ordinal});
}

TermId Terms::initial(TermId address, ScalarType type) {
  return intern({.kind = Term::Initial, .type = type, .left = address});
}

TermId Terms::operation(Op op, ScalarType type, TermId left, TermId right) {
  return intern({Term::Operation, op, type, left, right});
}

TermId Terms::opaque(int64_t number, TermId left, TermId right,
                     ScalarType type) {
  return intern({Term::Operation, Op::Opaque, type, left, right, number});
}

static bool holdsEveryValue(ScalarType wide, ScalarType narrow) {
  if (wide.isSigned == narrow.isSigned)
    return wide.bits >= narrow.bits;
  return wide.isSigned && wide.bits > narrow.bits;
}

TermId Terms::convert(TermId operand, ScalarType type) {
  const Term &term = (*this)[operand];
  if (term.type == type)
    return operand;
  if (term.kind == Term::Constant)
    return constant(term.value, type);
  if (term.is(Op::Convert) &&
      (bitsOf(term.type) >= bitsOf(type) ||
       holdsEveryValue(term.type, (*this)[term.left].type)) &&
      !(term.type.isPointer && bitsOf(type) > pointerBits))
    return convert(term.left, type);
  // A number is cut to the width of a pointer, and is then extended with zeros.
  if (const ScalarType word{pointerBits};
      type.isPointer && pointerBits < type.bits && term.type != word)
    return operation(Op::Convert, type, convert(operand, word), {});
  return operation(Op::Convert, type, operand, {});
}

TermId Terms::negate(TermId condition) {
  return binary(Op::Equal, condition, truth(false));
}

TermId Terms::isZero(TermId value) {
  return binary(Op::Equal, value, constant(0, (*this)[value].type));
}

TermId Terms::hasSign(TermId value, int sign) {
  const ScalarType type = (*this)[value].type;
  if (sign == 0)
    return isZero(value);
  if (!type.isSigned)
    return sign < 0 ? truth(false) : negate(isZero(value));
  const TermId zero = constant(0, type);
  return sign < 0 ? binary(Op::Less, value, zero)
                  : binary(Op::Less, zero, value);
}

TermId Terms::advance(TermId address, int64_t bytes) {
  return binary(Op::Add, address, constant(bytes, ScalarType::offset()));
}

std::pair<TermId, int64_t> Terms::splitConstant(TermId id) const {
  const Term &term = (*this)[id];
  if (term.is(Op::Add))
    if (const auto addend = constantValue(term.right))
      return {term.left, *addend};
  return {id, 0};
}

// Constants move to the outside, where they fold and `address` finds them.
TermId Terms::add(TermId left, TermId right) {
  const ScalarType type = (*this)[left].type;
  auto [sum, addend] = splitConstant(left);
  if (const auto value = constantValue(right)) {
    addend = wrappingSum(addend, *value);
  } else {
    const auto [rest, more] = splitConstant(right);
    addend = wrappingSum(addend, more);
    sum = type.isPointer || sum < rest ? operation(Op::Add, type, sum, rest)
                                       : operation(Op::Add, type, rest, sum);
  }
  if (type.wrap(addend) == 0)
    return sum;
  return operation(
      Op::Add, type, sum,
      constantValue(right) == addend
          ? right
          : constant(addend, type.isPointer ? ScalarType::offset() : type));
}

bool Terms::areDistinctObjects(TermId left, TermId right) const {
  const auto isFixed = [](const Term &term) {
    return term.isStorage() || term.kind == Term::Function;
  };
  const auto isOlder = [](const Term &term) {
    return term.kind == Term::Input || term.kind == Term::Initial;
  };
  const TermId firstBase = address(left).base;
  const TermId secondBase = address(right).base;
  const Term &a = (*this)[firstBase];
  const Term &b = (*this)[secondBase];
  if (firstBase == secondBase || !a.type.isPointer)
    return false;
  // An allocation may fail, and so equal any other null pointer.
  if (a.kind == Term::Allocation || b.kind == Term::Allocation)
    return (isFixed(a) && a.kind != Term::Allocation) ||
           (isFixed(b) && b.kind != Term::Allocation);
  return (isFixed(a) && isFixed(b)) ||
         (a.kind == Term::Local && isOlder(b) && isLasting(secondBase)) ||
         (b.kind == Term::Local && isOlder(a) && isLasting(firstBase));
}

TermId Terms::equal(TermId left, TermId right) {
  const Term &term = (*this)[left];
  if (const auto value = constantValue(right)) {
    if (term.type == ScalarType::boolean()) {
      if (*value != 0)
        return left;
      if (term.is(Op::Equal) && term.right == truth(false))
        return term.left;
    }
    if (term.is(Op::Convert)) {
      const ScalarType narrow = (*this)[term.left].type;
      if (bitsOf(narrow) <= bitsOf(term.type))
        return term.type.wrap(narrow.wrap(*value, pointerBits), pointerBits) ==
                       *value
                   ? equal(term.left, constant(*value, narrow))
                   : truth(false);
    }
    return operation(Op::Equal, ScalarType::boolean(), left, right);
  }
  const auto [first, firstAddend] = splitConstant(left);
  const auto [second, secondAddend] = splitConstant(right);
  if (first == second)
    return truth(firstAddend == secondAddend);
  if (firstAddend == secondAddend && firstAddend != 0)
    return equal(first, second);
  if (areDistinctObjects(left, right))
    return truth(false);
  return operation(Op::Equal, ScalarType::boolean(), std::min(left, right),
                   std::max(left, right));
}

TermId Terms::offsetOf(TermId pointer) {
  TermId &offset = derivedFrom(pointer).offset;
  if (const Term &term = (*this)[pointer]; !offset)
    offset = term.is(Op::Add) ? binary(Op::Add, offsetOf(term.left), term.right)
                              : constant(0, ScalarType::offset());
  return offset;
}

TermId Terms::less(TermId left, TermId right) {
  if (left == right)
    return truth(false);
  const ScalarType type = (*this)[left].type;
  const auto [first, firstAddend] = splitConstant(left);
  const auto [second, secondAddend] = splitConstant(right);
  if (first == second && (type.isSigned || type.isPointer))
    return truth(firstAddend < secondAddend);
  // Addresses within one object do not wrap around.
  if (type.isPointer && address(left).base == address(right).base)
    return binary(Op::Less, offsetOf(left), offsetOf(right));
  return operation(Op::Less, ScalarType::boolean(), left, right);
}

TermId Terms::underMask(TermId id, uint64_t mask, unsigned depth) {
  const Term &term = (*this)[id];
  if (term.kind != Term::Operation || depth == 0 || term.type.isPointer)
    return id;
  const auto maskOf = [](ScalarType type) {
    return llvm::maskTrailingOnes<uint64_t>(type.bits);
  };
  mask &= maskOf(term.type);
  const auto inner = [&](TermId operand, uint64_t bits) {
    return underMask(operand, bits, depth - 1);
  };
  if (term.op == Op::Convert && (mask & ~maskOf((*this)[term.left].type)) == 0)
    return convert(inner(term.left, mask), term.type);
  const auto number = constantValue(term.right);
  if (term.op == Op::Or && !number)
    return binary(Op::Or, inner(term.left, mask), inner(term.right, mask));
  if (!number)
    return id;
  const auto bits = static_cast<uint64_t>(*number);
  if (term.op == Op::And || term.op == Op::Or) {
    // The bits that the constant does not settle.
    const uint64_t open = mask & (term.op == Op::And ? bits : ~bits);
    if (open == 0 || open == mask)
      return open == 0 ? term.right : inner(term.left, mask);
  }
  if (bits >= term.type.bits)
    return id;
  if (term.op == Op::ShiftLeft && mask >> bits == 0)
    return constant(0, term.type);
  if (term.op == Op::ShiftRight &&
      ((mask << bits) & maskOf(term.type)) >> bits == mask)
    return binary(term.op, inner(term.left, mask << bits), term.right);
  return id;
}

TermId Terms::binary(Op op, TermId left, TermId right) {
  const ScalarType type = (*this)[left].type;
  const bool movesPointer = op == Op::Add && type.isPointer;
  right = convert(right, movesPointer ? ScalarType::offset() : type);
  const bool compares = op == Op::Equal || op == Op::Less;
  const auto first = constantValue(left);
  const auto second = constantValue(right);
  if (first && second)
    if (const auto value = fold(op, type, *first, *second))
      return constant(*value, compares ? ScalarType::boolean() : type);

  const bool commutes = op == Op::Multiply || op == Op::And || op == Op::Or ||
                        op == Op::Xor || op == Op::Equal ||
                        (op == Op::Add && !movesPointer);
  if (commutes && !second && (first || (op != Op::Add && right < left)))
    return binary(op, right, left);

  switch (op) {
  case Op::Equal:
    return equal(left, right);
  case Op::Less:
    return less(left, right);
  case Op::Add:
    return add(left, right);
  case Op::Subtract:
    if (second)
      return add(left, constant(wrappingSum(~*second, 1), type));
    if (splitConstant(left).first == splitConstant(right).first)
      return binary(op, constant(splitConstant(left).second, type),
                    constant(splitConstant(right).second, type));
    // The distance between two addresses in one object.
    if (const Address to = address(unconverted(left)),
        from = address(unconverted(right));
        to.stem == from.stem && (*this)[to.stem].type.isPointer &&
        depth(left) == depth(unconverted(left)) + 1 &&
        depth(right) == depth(unconverted(right)) + 1)
      return constant(wrappingSum(to.offset, wrappingSum(~from.offset, 1)),
                      type);
    break;
  case Op::Multiply:
    if (second == 0 || second == 1)
      return second == 0 ? right : left;
    break;
  case Op::Xor:
    if (second == 0)
      return left;
    if (const Term inner = (*this)[left];
        second && inner.is(Op::Xor) && constantValue(inner.right))
      return binary(op, inner.left, binary(op, inner.right, right));
    break;
  case Op::And:
  case Op::Or:
    if (second == 0 || second == type.wrap(-1))
      return (second == 0) == (op == Op::And) ? right : left;
    if (left == right)
      return left;
    if (second)
      if (const TermId simpler =
              underMask(left, op == Op::And ? *second : ~*second);
          depth(simpler) < depth(left))
        return binary(op, simpler, right);
    break;
  default:
    break;
  }
  return operation(op, type, left, right);
}

TermId Terms::substitute(TermId root, Substitution &parts, uint64_t sketch) {
  if (!root || (this->sketch(root) & sketch) == 0)
    return root;
  if (const auto found = parts.find(root); found != parts.end())
    return found->second;
  const Term &term = (*this)[root];
  if (!term.left)
    return root;
  const TermId left = substitute(term.left, parts, sketch);
  const TermId right = substitute(term.right, parts, sketch);
  return parts[root] = left == term.left && right == term.right
                           ? root
                           : rebuild(term, left, right);
}

TermId Terms::replace(TermId root, TermId part, TermId by) {
  Substitution parts;
  parts[part] = by;
  return substitute(root, parts, sketch(part));
}

TermId Terms::rebuild(const Term &term, TermId left, TermId right) {
  if (term.kind == Term::Initial)
    return initial(left, term.type);
  if (term.op == Op::Convert)
    return convert(left, term.type);
  if (term.op == Op::Opaque)
    return opaque(term.value, left, right, term.type);
  return binary(term.op, left, right);
}

Address Terms::placeOf(TermId pointer) const {
  if (!(*this)[pointer].type.isPointer)
    return {pointer, pointer, 0};
  const auto [stem, offset] = splitConstant(pointer);
  TermId base = stem;
  while ((*this)[base].is(Op::Add))
    base = (*this)[base].left;
  return {base, stem, offset};
}

bool Terms::isStable(TermId id) const {
  return llvm::all_of(leaves(id), [&](TermId leaf) {
    return (*this)[leaf].kind == Term::Input;
  });
}

bool Terms::contains(TermId whole, TermId part) const {
  if (!whole || depth(whole) <= depth(part))
    return whole == part;
  return (sketch(part) & ~sketch(whole)) == 0 &&
         (contains((*this)[whole].left, part) ||
          contains((*this)[whole].right, part));
}

} // namespace pathverify
