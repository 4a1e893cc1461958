// Symbolic values. Terms are simplified and shared as they are made, so two
// spellings of one value or address usually get one id.
#pragma once

#include "model/Body.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <optional>

namespace pathverify {

using TermId = Id<struct TermTag>;

/// A node of some function.
struct Site {
  FunctionId function;
  NodeId node;

  int64_t code() const { return (int64_t{function.index} << 32) | node.index; }
  static Site ofCode(int64_t code) {
    return {FunctionId(static_cast<uint64_t>(code) >> 32U),
            NodeId(code & UINT32_MAX)};
  }
  auto operator<=>(const Site &) const = default;
};

/// Why a value is not known exactly. From `Index` on it is a *guess*: no
/// warning may rest on a test of it.
enum class Loss : uint8_t {
  None,
  /// Paths with different values have met.
  Joined,
  /// They have met inside a library, where the caller could tell them apart.
  Library,
  /// Unseen code may have put another object in its place.
  Replaced,
  /// The model does not say where it comes from, as with `va_arg`.
  Unmodelled,
  /// Any entry of a table.
  Picked,
  Index,
  Bytes,
  Unset,
  Turns,
  Limit,
};

/// The operations that the analysis adds to the model's, as `Op::Opaque` ones.
/// Values.h says what they mean.
enum class Form : int8_t {
  Answer = -1,
  Pair = -2,
  Is = -3,
  Ghost = -4,
  Below = -5,
  Same = -6,
  Stale = -7,
  Among = -8,
};

struct Term {
  enum Kind : uint8_t {
    Constant,
    /// The addresses of a global variable and of a function.
    Global,
    Function,
    /// What address `left` held when the function was called.
    Initial,
    Operation,
    /// The parameter number `value`. This and what follows are leaves.
    Input,
    /// From here on, `value` is the site that made the leaf, and `ordinal`
    /// tells apart those of one site. This one marks a stale value.
    Version,
    /// An index that can no longer be named, and another at each use.
    Somewhere,
    /// A value from unseen code, or a number.
    Symbol,
    /// A value that was not followed, and so may be any other.
    Lost,
    /// What an event of the property returned or wrote.
    Handle,
    /// The address of a heap block.
    Allocation,
    /// The address of the variable `value`, in the call at depth `ordinal`.
    Local,
  };
  Kind kind = Constant;
  Op op = Op::Constant;
  ScalarType type;
  TermId left, right;
  int64_t value = 0;
  uint32_t ordinal = 0;
  Loss loss = Loss::None;

  bool is(Op wanted) const { return kind == Operation && op == wanted; }
  bool is(Form form) const {
    return is(Op::Opaque) && value == static_cast<int64_t>(form);
  }
  bool isLeaf() const { return kind >= Input; }
  /// Storage that the run itself made, which outside code cannot know at first.
  bool isPrivate() const { return kind == Allocation || kind == Local; }
  bool isStorage() const { return isPrivate() || kind == Global; }
  CellId cell() const { return CellId(value); }
  Site origin() const { return Site::ofCode(value); }
  bool operator==(const Term &) const = default;
};

/// Nothing lies in the last page, so programs keep error codes there.
constexpr uint64_t LastAddress = UINT64_MAX - 4096;

/// An address as `base + index + offset`, where `stem` is `base + index`.
struct Address {
  TermId base, stem;
  int64_t offset = 0;

  bool hasIndex() const { return base != stem; }
};

struct Alias {
  TermId term;
  /// A boolean that is true if the two are the same.
  TermId condition;
};

using Substitution = llvm::SmallDenseMap<TermId, TermId, 16>;

class Terms {
public:
  explicit Terms(uint8_t pointerBits = 64, bool handlesAreNew = true)
      : handlesAreNew(handlesAreNew), pointerBits(pointerBits) {}

  /// Whether it is a block or an object that did not exist before.
  bool isNew(TermId id) const {
    return (*this)[id].kind == Term::Allocation ||
           ((*this)[id].kind == Term::Handle && handlesAreNew);
  }

  uint64_t bytesOf(ScalarType type) const { return type.bytes(pointerBits); }
  const Term &operator[](TermId id) const { return entries[id.index]->term; }

  TermId constant(int64_t value, ScalarType type);
  TermId truth(bool value) {
    TermId &known = truths[value];
    return known ? known : known = constant(value, ScalarType::boolean());
  }
  TermId leaf(Term::Kind kind, int64_t value, ScalarType type,
              uint32_t ordinal = 0);
  TermId leaf(const Term &term);
  TermId initial(TermId address, ScalarType type);
  TermId convert(TermId operand, ScalarType type);
  TermId binary(Op op, TermId left, TermId right);
  TermId opaque(int64_t number, TermId left, TermId right, ScalarType type);
  TermId make(Form form, TermId left, TermId right, ScalarType type) {
    return opaque(static_cast<int64_t>(form), left, right, type);
  }
  /// An operation like `term`, on other operands.
  TermId rebuild(const Term &term, TermId left, TermId right);
  /// How far `pointer` is from its base.
  TermId offsetOf(TermId pointer);
  TermId negate(TermId condition);
  TermId isZero(TermId value);
  TermId hasSign(TermId value, int sign);
  TermId advance(TermId address, int64_t bytes);

  /// `root` with each part that is a key of `parts` replaced. What is worked
  /// out on the way is added to those. Each key has a bit of `sketch`.
  TermId substitute(TermId root, Substitution &parts,
                    uint64_t sketch = UINT64_MAX);
  TermId replace(TermId root, TermId part, TermId by);

  bool is(TermId id, Form form) const { return (*this)[id].is(form); }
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
  size_t size() const { return entries.size(); }
  /// Sorted, without repeats.
  llvm::ArrayRef<TermId> leaves(TermId id) const {
    return entries[id.index]->leaves;
  }
  unsigned depth(TermId id) const { return entries[id.index]->depth; }
  /// Whether it means the same all through a run: its leaves are all inputs.
  bool isStable(TermId id) const;
  bool readsInitialMemory(TermId id) const { return has(id, InitialMemory); }
  /// Whether it can still be named when all variables are gone.
  bool isLasting(TermId id) const { return !has(id, Mortal); }
  bool hasGuess(TermId id) const { return has(id, Guess); }
  bool hasSomewhere(TermId id) const { return has(id, Unnamed); }
  /// Whether a part of it is `Same`, `Stale` or `Among`.
  bool hasAlternatives(TermId id) const { return has(id, Alternatives); }
  /// A hash that does not tell apart the leaves of one site.
  uint64_t shape(TermId id) const { return entries[id.index]->shape; }
  /// A term has all the bits of each of its parts, and at least one.
  uint64_t sketch(TermId id) const { return entries[id.index]->sketch; }
  bool contains(TermId whole, TermId part) const;
  /// The pointer that all of an access path starts from.
  TermId root(TermId id) const { return entries[id.index]->root; }

  /// What has been worked out from a term alone, and is often asked again.
  struct Derived {
    TermId resolved, identity, offset;
    /// Only for a term that has alternatives.
    const struct KeptNames *names = nullptr;
    const llvm::ArrayRef<Alias> *aliases = nullptr;
  };
  Derived &derivedFrom(TermId id) { return entries[id.index]->derived; }
  /// For what that points to. No destructor is run.
  llvm::BumpPtrAllocator &storage() { return arena; }

private:
  enum Part : uint8_t {
    InitialMemory = 1,
    Mortal = 2,
    Guess = 4,
    Unnamed = 8,
    Alternatives = 16,
  };
  bool has(TermId id, Part part) const {
    return (entries[id.index]->parts & part) != 0;
  }
  static uint8_t partsOf(const Term &term);

  struct Entry {
    Term term;
    TermId id, root;
    unsigned depth = 0;
    uint8_t parts = 0;
    Address place;
    llvm::ArrayRef<TermId> leaves;
    uint64_t shape = 0, sketch = 0;
    Derived derived;
  };
  /// The hash stands beside the id, so that a probe rarely leaves the table.
  struct Key {
    uint32_t hash;
    TermId id;
  };
  struct Wanted {
    uint32_t hash;
    const Term &term;
    const Terms &terms;
  };
  struct KeyInfo {
    static Key getEmptyKey() { return {0, TermId()}; }
    static Key getTombstoneKey() { return {1, TermId()}; }
    static unsigned getHashValue(const auto &key) { return key.hash; }
    static bool isEqual(Key first, Key second) {
      return first.hash == second.hash && first.id == second.id;
    }
    static bool isEqual(const Wanted &wanted, Key key) {
      return wanted.hash == key.hash && key.id &&
             wanted.terms[key.id] == wanted.term;
    }
  };

  Address placeOf(TermId pointer) const;
  TermId intern(Term term);
  TermId create(Term term, uint32_t hash);
  TermId operation(Op op, ScalarType type, TermId left, TermId right);
  TermId add(TermId left, TermId right);
  TermId equal(TermId left, TermId right);
  /// A term, often simpler, that agrees with `id` in the bits of `mask`.
  TermId underMask(TermId id, uint64_t mask, unsigned depth = 6);
  TermId less(TermId left, TermId right);
  /// `id` as a term plus a constant.
  std::pair<TermId, int64_t> splitConstant(TermId id) const;
  bool areDistinctObjects(TermId left, TermId right) const;

  /// How many of its bits a value of `type` can have set.
  unsigned bitsOf(ScalarType type) const {
    return type.isPointer ? pointerBits : type.bits;
  }

  /// A new reference may be one to an old object.
  bool handlesAreNew;
  uint8_t pointerBits;
  llvm::BumpPtrAllocator arena;
  std::vector<Entry *> entries;
  std::array<TermId, 2> truths;
  llvm::DenseSet<Key, KeyInfo> known;
  friend class TermSet;
  llvm::SmallVector<std::vector<uint8_t>, 2> spareFlags;
};

/// `left op right` on constants of `type`; nothing if that is undefined.
std::optional<int64_t> fold(Op op, ScalarType type, int64_t left,
                            int64_t right);

} // namespace pathverify
