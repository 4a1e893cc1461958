// What state propagation knows on one class of paths: the property's state and
// the constraints' states.
#pragma once

#include "constraints/Facts.h"
#include "constraints/Memory.h"
#include "constraints/Relations.h"

namespace pathverify {

/// Why a bad path is no more than a suspicion.
enum class Doubt : uint8_t {
  None,
  /// Unseen code was handed the object, and may have finished its protocol.
  Handed,
  /// Unseen code may have put another object in its place.
  Replaced,
  /// An event on what may be the same object would make the path right.
  Aliased,
  /// The object was put where it cannot be told from its neighbours.
  Blurred,
  /// The path calls one of several possible targets.
  GuessedTarget,
  /// The path leaves a call by an exception or a jump that nothing shows.
  GuessedExit,
  /// The call makes an object only for some arguments, and these are unknown.
  UnknownArgument,
  /// The path passes a construct that is not modelled.
  Unmodelled,
};

/// In a stack summary: the symbol at `position`, counted from the bottom, is
/// there `length` more times, which is at least once.
struct Surplus {
  size_t position;
  TermId length;
  bool operator==(const Surplus &) const = default;
};

/// One automaton, of the property or of a user's constraint.
struct Object {
  enum Kind : uint8_t {
    /// Made by an event, and known by the value that it gave.
    Created,
    /// Known by an address in a local variable or a new heap block.
    Private,
    /// Begins in the start state, because the root is a whole run.
    Static,
    /// Begins in a state that is guessed, each guess on a path of its own.
    Outside,
  };
  ProtocolId protocol;
  Acceptor *acceptor = nullptr;
  /// None for a protocol without objects.
  TermId identity;
  Kind kind = Outside;
  Configuration entry, current;
  /// What `current` would be if every object that may be this one is; none
  /// once that is refuted.
  Configuration ifAliased;
  /// It has been in another state than `entry`.
  bool changed = false;
  /// `current` would be the same under any other guess that got this far.
  bool isCertain = false;
  /// Something that outlives the root refers to it.
  bool escaped = false;
  /// An output of a call that failed, which may hold what it held before.
  bool isUnwritten = false;
  /// A rule says that a function has taken it over.
  bool taken = false;
  bool handed = false;
  bool replaced = false;
  bool blurred = false;
  /// Sorted by position.
  llvm::SmallVector<Surplus, 0> surpluses;
  /// The lower part of its stack has stayed with a caller.
  bool isCut = false;
  /// Tells apart the live objects of one origin, such as the blocks of one call
  /// of `malloc`, so that a warning tells the events of one.
  uint8_t sibling = 0;

  bool accepts() const {
    return !isCut && acceptor->acceptance(current) == Acceptance::Accepts;
  }
  /// The root has begun something with it, and not ended that.
  bool isUnfinished() const {
    return (current != entry || isCut || !surpluses.empty()) && !accepts() &&
           !taken;
  }
  bool operator==(const Object &) const = default;
};

struct Exception {
  /// None if it is not known.
  TypeId type;
  /// Thrown by unseen code, which happens only if a handler catches it.
  bool isUnseen = false;
  /// No exception, but a `longjmp` on its way to a `setjmp`.
  bool isJump = false;

  bool operator==(const Exception &) const = default;
};

struct Tuple {
  llvm::SmallVector<Object, 1> objects;
  Memory memory;
  Facts facts;
  Relations relations;
  /// The private storage whose address outside code may have, sorted.
  llvm::SmallVector<TermId, 2> escaped;
  Exception exception;
  Doubt doubt = Doubt::None;
  /// In path testing, how many loops have been inserted into the path.
  unsigned insertions = 0;
  /// Belongs to the analysis's guide, if it has one.
  uint64_t place = 0;
  /// Every global without a slot still has its static initial value.
  bool seesInitialValues = false;

  /// Calls `visit` for each term in the tuple.
  template <class Visitor> void forEachTerm(Visitor visit) const {
    for (const Object &object : objects)
      if (object.identity)
        visit(object.identity);
    for (const Slot &slot : memory.all()) {
      visit(slot.address);
      visit(slot.value);
    }
    for (const Fact &fact : facts.all())
      visit(fact.term);
    for (const TermId storage : escaped)
      visit(storage);
    for (const TermId term : countedTerms())
      visit(term);
  }

  /// The lengths of runs, and the atoms of the relations.
  std::vector<TermId> countedTerms() const;

  bool operator==(const Tuple &) const = default;
  struct Hash {
    size_t operator()(const Tuple &tuple) const;
  };
};

} // namespace pathverify
