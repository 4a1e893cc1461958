// Names for calls under way and for what they make. A name says where a thing
// was made, so it means the same in every thread and in every round.
#pragma once

#include "transfer/Run.h"
#include <deque>

namespace pathverify::threads {

using FrameId = Id<struct FrameTag>;
using NameId = Id<struct NameTag>;

/// A node, in one call of its function.
using Spot = std::pair<FrameId, NodeId>;

/// A call under way. A thread is named by its first frame.
struct Activation : Frame {
  FrameId id;
  /// The caller. For a thread's first frame, where the thread is started.
  FrameId parent;
  /// For a thread's first frame, its handle.
  NameId thread;
  /// The flag to set on return, in a call that is to happen once.
  TermId once;
  /// It stands for any number of such calls.
  bool isAnonymous = false;
};

struct Name {
  enum Kind : uint8_t {
    /// The storage of all the variables of a frame.
    Variables,
    Block,
    Thread,
    Promise,
    /// An object that an event creates.
    Object,
    /// Any value that the program may really meet.
    Value,
    /// A value that was lost track of. No warning may rest on it.
    Vague,
  };
  Kind kind = Value;
  Spot made;
  unsigned ordinal = 0;
  /// It stands for any number of things made there. Each is like the one that
  /// is followed by name on another path.
  bool isAnonymous = false;
};

class NameTable {
public:
  static constexpr FrameId RootThread{0};

  explicit NameTable(Run &run);

  const Activation &intern(const Activation &frame);
  NameId intern(const Name &name);
  const Activation &operator[](FrameId id) const { return frames[id.index]; }
  const Name &operator[](NameId id) const { return names[id.index]; }

  TermId leaf(NameId name, ScalarType type, Loss loss);
  /// What a slot holds in place of a vague value until it is read, so that
  /// states which differ in no more than such values are equal.
  TermId blank(ScalarType type);
  bool isBlank(TermId term) const;
  /// The key of the variable that says in which state a thread begins.
  TermId startOf(FrameId thread);
  TermId threadLocal(CellId cell, FrameId thread);
  /// The thread that a thread-local variable belongs to; else none.
  FrameId ownerOf(TermId base) const;
  /// None unless `term` is a leaf with a name.
  NameId of(TermId term) const;
  bool is(TermId term, Name::Kind kind) const;
  bool isVariableOf(TermId base, FrameId frame) const;
  bool isVague(TermId term) const;
  bool isAnonymous(TermId term) const;

  /// The first frame of the thread that `frame` belongs to.
  FrameId threadOf(FrameId frame) const;
  /// The thread that `ancestor` starts on the way to `thread`; none if it is no
  /// ancestor.
  FrameId childTowards(FrameId ancestor, FrameId thread) const;

private:
  Terms &terms;
  /// Stands for the variable of storage that is none.
  CellId unnamed;
  std::deque<Activation> frames;
  std::deque<Name> names;
  llvm::DenseMap<std::tuple<Spot, FunctionId, NameId, TermId>, FrameId>
      frameIds;
  llvm::DenseMap<std::tuple<Spot, unsigned, unsigned>, NameId> nameIds;
};

} // namespace pathverify::threads
