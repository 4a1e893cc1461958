// The control-flow graph of one function.
#pragma once

#include "model/Expr.h"
#include "rules/RuleSet.h"
#include "llvm/ADT/SmallVector.h"
#include <string>
#include <variant>
#include <vector>

namespace pathverify {

using NodeId = Id<struct NodeTag>;
/// A C++ class or other type, for virtual calls and exceptions.
using TypeId = Id<struct TypeTag>;

/// A stretch of source that only the `ProgramSource` can decode; 0 is none.
struct Span {
  uint32_t begin = 0, end = 0;
  auto operator<=>(const Span &) const = default;
};

/// Does nothing. Forks and joins are these.
struct Skip {};

/// Writes the scalar `value` to `address`, as `cell`.
struct Assign {
  ExprId address, value;
  CellId cell;
  /// For an atomic update, the value read before; nothing comes in between.
  ExprId replaces;
  /// The memory order of an atomic read or write, as C numbers it; none is
  /// sequentially consistent.
  ExprId order;
};

/// Passes only if `condition`, a `boolean()`, equals `holds`. The two arms of
/// a branch share one `condition`, which is never a mere negation.
struct Assume {
  /// How a note words the step; the node's span is the text it quotes.
  enum Wording : uint8_t {
    Silent,
    IsTrue,
    IsFalse,
    TakesCase,
    TakesDefault,
    /// A switch has a case for each enumerator, and no default.
    TakesNoEnumerator,
  };
  ExprId condition;
  bool holds = true;
  Wording wording = Silent;
};

/// Replaces `bytes` bytes at `address` (0: all that follow in that object)
/// with a copy from `source`, with zeros, or else with unknown contents.
/// Small structures are written with an `Assign` for each scalar instead.
struct Overwrite {
  ExprId address;
  uint64_t bytes = 0;
  ExprId source;
  bool zeros = false;
  /// Only some of the bytes are written, and it is not known how many.
  bool isPartial = false;
  /// For that case, the number as the program computes it, if it does.
  ExprId length;
};

/// The fields or globals that an object is declared as, such as `lock` and
/// `queue` for `&server->queue.lock`. Both are none, or neither is. The cell of
/// a field stands for that one declaration here, and holds no value.
struct Declared {
  CellId inner, outer;
  /// An object without a declaration may be any.
  bool mayBe(const Declared &other) const {
    return !inner || !other.inner ||
           (inner == other.inner && (outer == other.outer || outer == inner ||
                                     other.outer == other.inner));
  }
  bool operator==(const Declared &) const = default;
};

struct Argument {
  ExprId value;
  /// For a pointer, the size of what it points to; 0 if that is unknown or an
  /// array of unknown length.
  uint64_t pointeeBytes = 0;
  /// A pointer or reference to something that is not const.
  bool writable = false;
  /// Matched by the `...` of the callee's prototype.
  bool variadic = false;
  /// What it points to holds pointers that the callee may write through.
  bool holdsPointers = false;
  /// What it points to is a structure.
  bool isRecord = false;
  Span span;
  /// What it points to.
  Declared declared;
};

/// Arguments come in the order of `Body::parameters`.
struct Call {
  /// The function, unless the call goes through `pointer`.
  FunctionId callee;
  ExprId pointer;
  /// For a virtual call of `callee`: a load of the receiver's `TypeId`.
  ExprId dynamicType;
  /// The index of `this` in `arguments`, for a virtual call.
  uint8_t receiver = 0;
  /// What a pointer or virtual call is seen to reach, and whether that is all.
  std::vector<FunctionId> candidates;
  bool candidatesComplete = false;
  /// Stands for the function-pointer field called, if a pattern names that.
  FunctionId namedAs;
  /// Functions and call operators that the arguments visibly hand over.
  std::vector<FunctionId> callbacks;

  std::vector<Argument> arguments;
  /// A temporary that takes the scalar result, if that is used.
  CellId result;
  /// The call marks the end of a macro's expansion, and `result` already holds
  /// the macro's value.
  bool isMacro = false;
  /// It destroys a parameter. A caller does that itself, so it counts only
  /// where its function is judged as a root.
  bool isForRoots = false;
  /// Protocols for which the call is part of a macro that is itself an event.
  std::vector<ProtocolId> mutedFor;

  /// Where an exception goes on; none if the callee cannot throw, or if that
  /// ends the process.
  NodeId onThrow;
  /// Inside a `try` block that is not in a system header.
  bool hasHandler = false;
  /// Where a `longjmp` goes on, in a function that calls `setjmp`.
  NodeId onJump;
};

/// A local variable leaves its scope, after its destructor. A `return` or an
/// exception that leaves the function needs none: `Exit` ends every local.
struct EndScope {
  CellId variable;
};

/// Makes an exception current; the successor begins the unwinding.
struct Throw {
  /// None for `throw;`, which keeps the current one.
  TypeId type;
  /// In a system header, where it counts as thrown by unseen code.
  bool byLibrary = false;
  /// As `Call::hasHandler`.
  bool hasHandler = false;
};

/// Passes only if the current exception is none of `earlier` and, unless
/// `type` is none, is a `type`.
struct Catch {
  TypeId type;
  std::vector<TypeId> earlier;
  /// The arm on which no handler matches and the unwinding goes on.
  bool passesOn = false;
  /// For that arm, as `Call::hasHandler` outside this `try`.
  bool hasHandler = false;
};

/// Leaves the function. Each `return` and the closing brace have their own,
/// after their destructors, so that the span says which one was taken.
struct Exit {
  bool byException = false;
};

/// A construct whose effect is unknown. Nothing is proved past it.
struct Unmodelled {
  std::string what;
};

/// A node without successors that is no `Exit` ends the process.
struct Node {
  using Action = std::variant<Skip, Assign, Assume, Overwrite, Call, EndScope,
                              Throw, Catch, Exit, Unmodelled>;
  Action action;
  Span span;
  llvm::SmallVector<NodeId, 2> successors;

  template <class Kind> const Kind *as() const {
    return std::get_if<Kind>(&action);
  }
  /// The successors, then a call's `onThrow` and `onJump`.
  llvm::SmallVector<NodeId, 4> allSuccessors() const;
};

struct Body {
  /// The first is the entry.
  std::vector<Node> nodes;
  /// All scalar: the address for a result of class or structure type, then
  /// `this`, then the declared ones. References, and structures passed by
  /// value, arrive as addresses.
  std::vector<CellId> parameters;
  /// The temporary that holds the scalar result at each `Exit`, if any.
  CellId result;
  /// The pointer fields of the structure that it ends, as a destructor or by
  /// freeing a parameter.
  std::vector<CellId> endedFields;

  const Node &operator[](NodeId id) const { return nodes[id.index]; }

  static NodeId entry() { return NodeId(0); }
};

} // namespace pathverify
