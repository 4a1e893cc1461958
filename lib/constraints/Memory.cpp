#include "constraints/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

Overlap overlap(Program &program, const Terms &terms, const Slot &slot,
                const Access &access) {
  const bool isCompatible =
      !access.cell || mayShareStorage(program, access.cell, slot.cell);
  if (!access.address)
    return isCompatible ? Overlap::ByPointer : Overlap::None;

  const Address held = terms.address(slot.address);
  const Address touched = terms.address(access.address);
  if (held.stem == touched.stem) {
    const auto size =
        static_cast<int64_t>(terms.bytesOf(terms[slot.value].type));
    const int64_t distance = held.offset - touched.offset;
    const bool meets =
        distance > -size &&
        (access.bytes == 0 || distance < static_cast<int64_t>(access.bytes));
    return meets ? Overlap::Certain : Overlap::None;
  }
  if (!isCompatible)
    return Overlap::None;
  if (held.base == touched.base)
    return Overlap::ByIndex;
  return terms[held.base].isStorage() && terms[touched.base].isStorage()
             ? Overlap::None
             : Overlap::ByPointer;
}

bool isOutput(const Function *callee, const Argument &argument) {
  const bool isScalar =
      argument.pointeeBytes != 0 && argument.pointeeBytes <= sizeof(int64_t);
  return argument.writable && !(callee && callee->isPure) &&
         (isScalar ||
          (callee && (callee->inSystemHeader || !callee->bindings.empty())));
}

void Memory::put(const Slot &slot) {
  const size_t at = slots.lowerBound(&Slot::address, slot.address);
  if (at == slots.size() || all()[at].address != slot.address) {
    std::vector<Slot> &own = slots.edit();
    own.insert(own.begin() + static_cast<ptrdiff_t>(at), slot);
  } else if (all()[at] != slot) {
    slots.edit()[at] = slot;
  }
}

llvm::hash_code Memory::hash() const {
  return slots.hash([](const Slot &slot) {
    return mixHash(slot.address.index, slot.value.index);
  });
}

} // namespace pathverify
