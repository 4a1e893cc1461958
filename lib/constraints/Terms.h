// Symbolic values. Terms are simplified and shared as they are made, so two
// spellings of one value or address usually get one id.
#pragma once

#include "model/Body.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <deque>
#include <optional>

namespace pathverify {

using TermId = Id<struct TermTag>;

/// Where a symbol came from. Naming symbols so, and not by a counter, makes
/// the tuples of two paths or two turns of a loop equal.
class Origin {
public:
  static Origin ofNode(FunctionId function, NodeId node) {
    return Origin((int64_t{function.index + 1} << 32) | node.index);
  }
  static Origin ofCell(CellId cell) { return Origin(cell.index); }
  /// For the values that a loop or a recursion goes on to give `cell`.
  static Origin ofWidening(CellId cell) {
    return Origin(-1 - int64_t{cell.index});
  }
  /// For a number in the shape that several tuples share.
  static Origin ofPlaceholder() { return Origin(INT64_MIN); }
  /// For one of the known values in an array, without knowing which.
  static Origin ofPick() { return Origin(INT64_MIN + 1); }
  explicit Origin(int64_t code) : code(code) {}

  std::optional<std::pair<FunctionId, NodeId>> node() const {
    if (code >> 32 <= 0)
      return std::nullopt;
    return std::pair(FunctionId((code >> 32) - 1), NodeId(code & UINT32_MAX));
  }
  bool isWidening() const { return code < 0; }
  bool isNodeOf(FunctionId function) const {
    return code >> 32 == int64_t{function.index} + 1;
  }

  int64_t code;
};

struct Term {
  enum Kind : uint8_t {
    Constant,
    /// The addresses of a global variable and of a function.
    Global,
    Function,
    /// What address `left` held when the root was called.
    Initial,
    Operation,
    /// The root's parameter number `value`. This and what follows are leaves.
    Input,
    /// Any value. From here on, `ordinal` tells apart the leaves of one origin.
    Symbol,
    /// The new object that is being followed.
    Handle,
    /// A new object that is judged on another path.
    Foreign,
    /// The addresses of a heap block and of a local variable.
    Allocation,
    Local,
  };
  Kind kind = Constant;
  Op op = Op::Constant;
  ScalarType type;
  TermId left, right;
  int64_t value = 0;
  uint32_t ordinal = 0;

  bool is(Op wanted) const { return kind == Operation && op == wanted; }
  bool isLeaf() const { return kind >= Input; }
  /// Storage that the run itself made, which outside code cannot know at first.
  bool isPrivate() const { return kind == Allocation || kind == Local; }
  bool isStorage() const { return isPrivate() || kind == Global; }
  CellId cell() const { return CellId(value); }
  Origin origin() const { return Origin(value); }
  bool isPick() const {
    return kind == Symbol && value == Origin::ofPick().code;
  }
  bool operator==(const Term &) const = default;
};

/// An address as `base + index + offset`, where `stem` is `base + index`.
struct Address {
  TermId base, stem;
  int64_t offset = 0;

  bool hasIndex() const { return base != stem; }
};

class Terms {
public:
  const Term &operator[](TermId id) const { return entries[id.index]->term; }

  TermId constant(int64_t value, ScalarType type);
  TermId truth(bool value) { return constant(value, ScalarType::boolean()); }
  TermId leaf(Term::Kind kind, int64_t value, ScalarType type,
              uint32_t ordinal = 0);
  TermId initial(TermId address, ScalarType type);
  TermId convert(TermId operand, ScalarType type);
  TermId binary(Op op, TermId left, TermId right);
  TermId opaque(int64_t number, TermId left, TermId right, ScalarType type);
  TermId negate(TermId condition);
  TermId isZero(TermId value);
  TermId hasSign(TermId value, int sign);
  TermId advance(TermId address, int64_t bytes);

  /// `root` with each leaf replaced by what `rename` gives for it.
  TermId substitute(TermId root, llvm::function_ref<TermId(TermId)> rename);

  TermId replace(TermId root, TermId part, TermId by);

  std::optional<int64_t> constantValue(TermId id) const {
    if (id && (*this)[id].kind == Term::Constant)
      return (*this)[id].value;
    return std::nullopt;
  }
  Address address(TermId pointer) const {
    return entries[pointer.index]->place;
  }
  /// `id` without the conversions around it.
  TermId unconverted(TermId id) const {
    while ((*this)[id].is(Op::Convert))
      id = (*this)[id].left;
    return id;
  }
  bool hasOrdinals(TermId id) const { return entries[id.index]->hasOrdinals; }
  /// Sorted, without repeats.
  llvm::ArrayRef<TermId> leaves(TermId id) const {
    return entries[id.index]->leaves;
  }
  unsigned depth(TermId id) const { return entries[id.index]->depth; }
  /// Whether it means the same all through a run: its leaves are all inputs.
  bool isStable(TermId id) const;
  bool readsInitialMemory(TermId id) const {
    return entries[id.index]->readsInitialMemory;
  }
  bool contains(TermId whole, TermId part) const;
  /// Whether `whole` has a part that is the initial value of `address`.
  bool readsFrom(TermId whole, TermId address) const;

private:
  struct Entry {
    Term term;
    TermId id;
    unsigned depth = 0;
    Address place;
    llvm::ArrayRef<TermId> leaves;
    bool readsInitialMemory = false;
    bool hasOrdinals = false;
  };
  /// Lets a term be looked up among the entries.
  struct EntryInfo : llvm::DenseMapInfo<const Entry *> {
    using DenseMapInfo::isEqual;
    static unsigned getHashValue(const Term &term);
    static unsigned getHashValue(const Entry *entry) {
      return getHashValue(entry->term);
    }
    static bool isEqual(const Term &term, const Entry *entry) {
      return entry != getEmptyKey() && entry != getTombstoneKey() &&
             term == entry->term;
    }
  };

  Address placeOf(TermId pointer) const;
  TermId intern(const Term &term);
  TermId operation(Op op, ScalarType type, TermId left, TermId right);
  TermId add(TermId left, TermId right);
  TermId equal(TermId left, TermId right);
  /// A term, often simpler, that agrees with `id` in the bits of `mask`.
  TermId underMask(TermId id, uint64_t mask, unsigned depth = 6);
  TermId rebuild(const Term &term, TermId left, TermId right);
  /// How far `pointer` is from its base.
  TermId offsetOf(TermId pointer);
  TermId less(TermId left, TermId right);
  /// `id` as a term plus a constant.
  std::pair<TermId, int64_t> splitConstant(TermId id) const;
  bool areDistinctObjects(TermId left, TermId right) const;

  llvm::BumpPtrAllocator arena;
  /// Replays fill the table with terms that are used once. A search asks for
  /// the same few all the time, and finds them here by their hash.
  std::array<const Entry *, 2048> recent{};
  std::vector<const Entry *> entries;
  llvm::DenseSet<const Entry *, EntryInfo> known;
};

/// `left op right` on constants of `type`; nothing if that is undefined.
std::optional<int64_t> fold(Op op, ScalarType type, int64_t left,
                            int64_t right);

} // namespace pathverify
