// The scalars whose values are known, by address.
#pragma once

#include "constraints/Terms.h"
#include "graph/CallGraph.h"
#include "support/SharedList.h"

namespace pathverify {

struct Slot {
  TermId address, value;
  CellId cell;
  /// False if the value was only read, and is kept so that two reads agree.
  bool isWritten = true;
  /// Unseen code or another pointer may have written it since.
  bool isStale = false;

  bool operator==(const Slot &) const = default;
};

/// The bytes that a read or a write touches.
struct Access {
  /// None if the address is not tracked.
  TermId address;
  /// 0 reaches to the end of the object.
  uint64_t bytes = 0;
  /// None for raw bytes.
  CellId cell;
};

enum class Overlap : uint8_t {
  None,
  Certain,
  /// One array, under indices that may be equal.
  ByIndex,
  /// Two pointers that may be equal, unless one's storage is still private.
  ByPointer,
};

/// How `slot` lies to `access`. Types are taken at their word: a write to one
/// field is not a write to another through some other pointer.
Overlap overlap(Program &program, const Terms &terms, const Slot &slot,
                const Access &access);

/// Whether a call that is not entered is taken to write through `argument`
/// even when looking for real violations: it has the look of an output.
bool isOutput(const Function *callee, const Argument &argument);

class Memory {
public:
  const Slot *find(TermId address) const {
    return slots.find(&Slot::address, address);
  }
  void put(const Slot &slot);
  /// The addresses must stay as they are.
  llvm::MutableArrayRef<Slot> edit() { return slots.edit(); }
  template <class Predicate> void erase(Predicate predicate) {
    slots.erase(predicate);
  }

  llvm::ArrayRef<Slot> all() const { return slots.all(); }
  bool operator==(const Memory &) const = default;
  llvm::hash_code hash() const;

private:
  /// Sorted by address.
  SharedList<Slot> slots;
};

} // namespace pathverify
