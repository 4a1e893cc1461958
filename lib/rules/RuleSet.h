// The rules in force for one source file, as plain values.
#pragma once

#include "automata/Acceptor.h"
#include "rules/Models.h"
#include "rules/Synchronisation.h"
#include "support/Position.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pathverify {

/// An index into `RuleSet::protocols`; none for `RuleSet::synchronisation`.
using ProtocolId = Id<struct ProtocolTag>;
/// An index into `RuleSet::traits`.
using TraitId = Id<struct TraitTag>;

/// The expression after `when`, `assuming`, `given`, `times` or `ignore`.
struct Condition {
  enum Kind : uint8_t {
    Integer,
    /// The object, a named argument, an enumerator or an object-like macro.
    Name,
    Result,
    /// `name is TRAIT`, allowed in the patterns of traits only.
    HasTrait,
    /// `name is untyped`, allowed after `given` only.
    IsUntyped,
    /// `defined(name)`: the file has that constant.
    IsDefined,
    Not,
    And,
    Or,
    BitAnd,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
  };
  Kind kind = Integer;
  int64_t value = 0;
  std::string name;
  TraitId trait;
  std::vector<Condition> operands;
  Position position;

  /// Whether it, or any part of it, `isWanted`.
  bool contains(llvm::function_ref<bool(const Condition &)> isWanted) const;
  bool mentions(llvm::StringRef wanted) const;
};

struct ArgumentPattern {
  enum Kind : uint8_t {
    Any,
    Object,
    /// `*c` or `c[value]`: the call writes a new object there.
    ObjectOutput,
    Integer,
    /// A constant of the program, or else a name for `when` and `times`.
    Name,
    /// `&name`: the address of that variable.
    Address,
    /// A string literal that matches the glob `name`.
    Text,
  };
  Kind kind = Any;
  int64_t value = 0;
  std::string name;
  Position position;
};

/// A qualified name, or a glob over qualified names.
struct NamePattern {
  std::string text;
  bool isGlob = false;
  Position position;

  bool matches(llvm::StringRef qualifiedName) const;
};

struct CallPattern {
  enum class Form : uint8_t {
    Call,
    /// `[[acquire_capability]](m)`: any function with that attribute.
    Attribute,
    /// `m = MACRO`, in traits: a variable or field initialised by that macro.
    Initialiser,
    /// A bare name or glob, in traits: the variables and fields so named.
    Declaration,
    /// `[[reads name]]` and `[[writes name]]`, of a field or a global.
    Reads,
    Writes,
    /// `[[enters name]]` and `[[leaves name]]`: the beginning and a return of a
    /// root that is stored in that field, or passed to that function.
    Enters,
    Leaves,
  };
  enum class ObjectPlace : uint8_t {
    None,
    Result,
    Receiver,
    Argument,
    Stored,
    /// `on 2`: the handle that all code knows by `number`.
    Number,
  };
  /// `on name`, a global variable, `on holder->name`, an argument's field,
  /// `on *holder`, which has no name, or `on _`.
  struct StoredObject {
    std::string holder, name;

    bool isAny() const { return holder.empty() && name == "_"; }
  };

  Form form = Form::Call;
  NamePattern name;
  ObjectPlace object = ObjectPlace::None;
  std::vector<ArgumentPattern> arguments;
  /// Ends in `...`.
  bool acceptsMoreArguments = false;
  std::optional<Condition> condition;
  /// The condition came after `assuming`, not `when`.
  bool assumed = false;
  std::optional<Condition> times;
  /// It matches only the calls whose own text shows that this holds.
  std::optional<Condition> given;
  StoredObject stored;
  int64_t number = 0;
  /// What stands in the object's place is its owner.
  bool isOnOwner = false;
  /// After `owner`: the owner is the result, or else a named argument.
  bool returnsOwner = false;

  /// `for "N" skipping "()"`: the last named argument is a format. Each letter
  /// that is not skipped stands for one of the arguments that follow.
  struct Format {
    /// Those that stand for an object.
    std::string letters;
    std::string skipped;
  };
  Format format;

  /// Whether only the text of a call can tell what it matches.
  bool needsWrittenCall() const { return given || !format.letters.empty(); }
};

struct Event {
  std::string name;
  std::vector<CallPattern> patterns;
  /// Its first declaration had no pattern, so a bare annotation binds it.
  bool boundByAnnotation = false;
};

/// A lasting quality of a variable or field, such as being a recursive mutex.
struct Trait {
  std::string name;
  std::string objectName;
  std::vector<CallPattern> patterns;
};

/// What an event of a lock property does to its lock.
enum class LockEvent : uint8_t {
  None,
  Lock,
  LockShared,
  TryLock,
  TryLockShared,
  Unlock,
  /// It says that the try before it has failed after all.
  Refusal,
};

/// A property or a constraint.
struct Protocol {
  /// The body for objects with a trait: `if recursive { ... }`.
  struct Variant {
    TraitId trait;
    std::shared_ptr<Acceptor> acceptor;
  };

  std::string name;
  std::string description;
  /// Empty if there is one automaton for the whole run.
  std::string objectName;
  bool isConstraint = false;
  std::vector<Event> events;
  /// Unseen functions that only use the object, or that take it over.
  std::vector<CallPattern> borrowers, takers;
  /// Empty unless events may name an object by what owns it.
  std::string ownerName;
  /// The calls that give an object its owner.
  std::vector<CallPattern> links;
  std::optional<Condition> ignore;
  /// The events that are wrong on an ignored value from a call that is known to
  /// have failed.
  std::vector<EventId> needSuccess;
  std::shared_ptr<Acceptor> acceptor;
  std::vector<Variant> variants;
  /// `acceptor` is made from an `all` or a `none`.
  bool isRegex = false;
  bool perThread = false;
  bool unfinishedAtExit = false, unfinishedAtJump = false;
  /// No state is unfinished, so no root needs evidence for how it leaves one.
  bool unfinishedAnywhere = false;
  /// It has events like `[[lock]]`, which those of the lock properties give it.
  bool observesLocks = false;
  /// Its locks must be taken in one order.
  bool isAcyclic = false;
  /// What `[[enters]]` names leaves no trace on the objects of its caller.
  bool separatesEntries = false;
  /// The functions that it names write only to their outputs.
  bool hasLocalEffects = false;
  /// Its body is `counted`; see Counted.h.
  bool isCounted = false;
  /// Declared as `default property`: another of its name takes its place.
  bool isDefault = false;
  /// It is off unless the property of this name, if any, is on.
  std::string needs;
  /// For each event, if it is a lock property; else empty.
  std::vector<LockEvent> lockEvents;
  bool neutral = false;
  std::vector<NamePattern> neutralExceptions;
  Position position;
  /// The tokens of its declaration, to tell whether two files agree on it.
  std::string spelling;

  bool hasObject() const { return !objectName.empty(); }
  bool hasPattern(llvm::function_ref<bool(const CallPattern &)> isWanted) const;
  bool matchesTexts() const;
  /// Whether a trait may forbid something. Those of the packs only allow more.
  bool mayAllowLess() const;
};

/// What a function does to memory or control flow, whatever the protocol.
enum class Role : uint8_t {
  None,
  NoReturn,
  Allocates,
  AllocatesZeroed,
  /// Ends the life of what its first argument points to.
  Frees,
  StartsThread,
  EndsThread,
  /// Waits while other threads change shared memory.
  Waits,
  SetsJump,
  Jumps,
  /// Writes nothing, and gives equal arguments equal results.
  Pure,
  CancelsThread,
  /// Stands for the point at which a coroutine is suspended.
  Suspends,
  // `Function::play` makes other things of the rest.
  /// Ends the process after running its exit handlers.
  Exits,
  RunsAtExit,
  /// Makes the last `SetsJump` the place where the thread goes on if it ends.
  SetsCleanup,
  Reallocates,
  Copies,
  Fills,
  Zeroes,
  /// Throws by design, and so also to a handler that is not in sight.
  Throws,
  /// Throws only when something runs out.
  Fails,
  /// Returns, or else `Jumps`.
  Raises,
  /// Most likely gives equal arguments equal results.
  Observes,
  /// Has a function run at any later time, in the middle of other code.
  SetsHandler,
  KeepsBuffer,
  KeepsCallbacks,
  /// 0 or -1.
  ReturnsStatus,
  /// 0 or a negated error number.
  ReturnsError,
  /// Always -1.
  ReturnsFailure,
  ReturnsNull,
  /// -1 or more.
  ReturnsCount,
  /// A call of which it is not known whether it `Exits`.
  MayExit,
  /// Does what `RoleRule::model` says.
  Models,
};

struct RoleRule {
  Role role = Role::None;
  NamePattern name;
  /// The classes that it throws; empty if that may be any.
  std::vector<std::string> thrown;
  Model model = Model::None;
};

/// A role that only some calls of a function have.
struct CallRole {
  Role role = Role::None;
  /// Always with `given`.
  CallPattern pattern;
};

/// A function that may run between any two steps of other code. Its `enable`
/// and `disable` patterns are among the `sync` rules.
struct Interrupt {
  NamePattern handler;
  bool startsEnabled = true;

  /// What the operations that switch it have for `times`, in every file.
  int32_t number() const;
};

/// The contents of a rule file, or what stands in one `PV_RULES(...)`.
struct RuleText {
  std::string text;
  /// Where the text begins.
  Position start;

  auto operator<=>(const RuleText &) const = default;
};

struct RuleSet {
  static constexpr unsigned MaxTraits = 32;
  static constexpr unsigned MaxEventsPerProtocol = 256;

  /// Those that are not disabled.
  std::vector<Protocol> protocols;
  /// Annotations may still name these, to no effect.
  std::vector<Protocol> disabled;
  /// The `sync` rules, as a protocol with an event for each `Sync` and no body.
  Protocol synchronisation{.objectName = "<object>"};
  std::vector<Trait> traits;
  std::vector<RoleRule> roles;
  std::vector<CallRole> callRoles;
  std::vector<NamePattern> entries;
  std::vector<Interrupt> interrupts;
  /// Globs over absolute paths.
  std::vector<NamePattern> exclusions;
  /// The settings of `option` rules, already checked, in order.
  std::vector<std::string> options;
  /// The rule files that were read from disk.
  std::vector<std::string> files;
  /// All that was read but the packs, in that order.
  std::vector<RuleText> texts;
  /// The rules of other files will join these when the program is linked.
  bool isPartial = false;

  const Protocol &operator[](ProtocolId id) const {
    return id ? protocols[id.index] : synchronisation;
  }
  bool excludes(llvm::StringRef absolutePath) const;
  /// Takes those out of force that are `isOff`, and those that need them.
  void switchOff(llvm::function_ref<bool(const Protocol &)> isOff);
};

} // namespace pathverify
