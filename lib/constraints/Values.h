// What a value may be, when it is not known exactly.
//
// For tests, each of these is one unknown. They differ in which object they
// name:
//
//   Stale(was, Pair(address, version))  `address` held `was`, and unseen code
//                                       or another pointer may have written it.
//                                       It still names the object `was`.
//   Same(was, tag)                      It is `was`, or no object at all.
//   Among(list, tag)                    It is one of the list, or an object
//                                       that has no other name. `Is(it, x)`
//                                       says whether it is `x`.
//   Below(pointer)                      Any block that `pointer` leads to.
//   a `Term::Lost` leaf                 It may be any object.
#pragma once

#include "constraints/Terms.h"

namespace pathverify {

/// The objects that a value may name.
struct Names {
  llvm::SmallVector<TermId, 4> all;
  /// It may also be an object with no other name.
  bool isOpen = false;
  /// It may be any object.
  Loss loss = Loss::None;

  void add(Terms &terms, TermId value);
  /// A value that may be any of them, told from others by the leaf `tag`.
  TermId valueWith(Terms &terms, TermId tag) const;
};

Names namesOf(Terms &terms, TermId value);
bool mayName(Terms &terms, TermId value, TermId name);

/// Whether a conversion may have lost bits of the object that a value names.
bool mayBeCutOff(Terms &terms, TermId value);

/// A null pointer or a negative number.
bool isNothing(const Terms &terms, TermId value);
/// Whether `address` lies in the first page, or was read from there.
bool isNearNull(const Terms &terms, TermId address);
/// Whether it is the result of arithmetic, and so names nothing by itself.
bool isComputed(const Terms &terms, TermId value);
/// The leaf that tells a value from all others, if it is one unknown.
TermId tagOf(const Terms &terms, TermId value);

/// `address` over the pointer that its base is taken to be.
TermId resolve(Terms &terms, TermId address);
/// The one term for all values that name the same object.
TermId identityOf(Terms &terms, TermId value);
/// The address that an identity lies at or is read from.
TermId placeOf(const Terms &terms, TermId identity);
/// The pointer that all of an access path starts from.
inline TermId rootOf(const Terms &terms, TermId identity) {
  return terms.root(identity);
}
/// How many pointers are followed on the way from there.
unsigned loadsIn(const Terms &terms, TermId identity);
/// Why it may be any object, if it may.
Loss lossOf(Terms &terms, TermId identity);

/// What an identity or an address is for each value that its `Among` may be.
llvm::ArrayRef<Alias> aliasesOf(Terms &terms, TermId identity);

/// `identity` with `Somewhere` for each index that has a leaf which `isGone`.
TermId withoutIndices(Terms &terms, TermId identity,
                      llvm::function_ref<bool(TermId)> isGone);

} // namespace pathverify
