// The program as plain values. Bodies are made on demand, because most
// functions never matter to any protocol.
#pragma once

#include "model/Body.h"
#include "model/Question.h"
#include "support/Position.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>
#include <map>
#include <memory>
#include <optional>

namespace pathverify {

/// A kind of storage, and the unit in which values are tracked: one variable,
/// one field of all structures, or all that pointers of one type point to.
/// An array's elements belong to the cell of the array.
struct Cell {
  enum Kind : uint8_t { Local, Global, Field, Pointee };
  Kind kind = Local;
  std::string name;
  /// Of its scalar or its scalar elements; no bits for a structure.
  ScalarType type;
  /// The size of a variable; 0 if unknown.
  uint64_t bytes = 0;
  /// The function of a local.
  FunctionId owner;
  /// False only for a scalar local that is never reached through an address.
  bool inMemory = true;
  /// Made up to hold an intermediate value; it has no scope of its own.
  bool isTemporary = false;
  /// A global that keeps its initial value.
  bool isConstant = false;
  /// A global or a field that code in other files can name.
  bool isExported = false;
  /// A static variable of a function.
  bool isScoped = false;
  bool isThreadLocal = false;
  /// Says whether a static local variable has been initialised.
  bool isGuard = false;
  /// A made-up global, which no pointer and no unseen code can reach.
  bool isHidden = false;
  /// A number that the library keeps, as it does that of the last error.
  bool isErrorNumber = false;
  /// What a global semaphore, latch or barrier is constructed with.
  std::optional<int64_t> startCount;

  bool isVariable() const { return kind == Local || kind == Global; }
};

/// What one pattern or annotation makes of a call. Its expressions are over
/// `Op::Argument` and `Op::Result`.
struct Binding {
  enum Effect : uint8_t {
    Emits,
    Borrows,
    Takes,
    Links,
    /// Events may happen that are not followed; the function's name says why.
    Hides,
  };
  enum Place : uint8_t {
    NoObject,
    /// `object` is the object.
    Passed,
    /// The result is a new object.
    Returned,
    /// A new object of type `outputType` is written to the address `object`.
    Written,
    /// The objects are those that `object` owns.
    Owner,
  };
  ProtocolId protocol;
  Effect effect = Emits;
  EventId event;
  Place place = NoObject;
  ExprId object;
  ScalarType outputType;
  /// A `boolean()`: constant arguments and `when` together. None is true.
  ExprId condition;
  /// A `boolean()` that holds unless the code tests the result.
  ExprId assumed;
  /// A `boolean()`: the protocol's `ignore` clause. In it, `Op::Result` stands
  /// for an object that is `Returned` or `Written`.
  ExprId ignored;
  ExprId times;
  /// For an operation, the arguments that its pattern gives these names. For a
  /// link, `argument` is the owner.
  ExprId task, argument;
  /// The user says so, by a pattern or an attribute, and not a pack.
  bool isPromise = false;
  /// It counts only where its function is judged as a root.
  bool isForRoots = false;

  bool makesObject() const {
    return effect != Links && (place == Returned || place == Written);
  }
  /// Only for one of `Function::operations`.
  Sync operation() const { return static_cast<Sync>(event.index); }
};

/// A function, or what stands for one in a pattern: a macro, a
/// function-pointer field, a `PV_EMIT`, or the allocation in `new`.
struct Function {
  /// Qualified.
  std::string name;
  /// Of its name, in the definition if there is one.
  Span span;
  /// No bits if it returns nothing, or returns through an address.
  ScalarType resultType;
  bool hasBody = false;
  bool inSystemHeader = false;
  /// Writes no memory: `pure` or `const` by attribute.
  bool isPure = false;
  /// A C library function that neither waits nor calls back, and so changes no
  /// field but through its arguments.
  bool isLeaf = false;
  /// It probably gives the same answer twice, as a const method does.
  bool isObserver = false;
  /// A function that it is given may later run in the middle of any other.
  bool setsHandler = false;
  /// Its library may write through its arguments in any later call.
  bool keepsBuffer = false;
  /// It keeps the functions that it is given, or else runs those kept.
  bool keepsCallbacks = false;
  /// The role that says which results it has, if one does.
  Role returns = Role::None;
  bool mayThrow = false, mayJump = false;
  /// What it throws may reach a handler that is not in sight.
  bool throwsByDesign = false;
  /// What runs before or after `main`. It is passed over if it has no events.
  bool isPhase = false;
  Role role = Role::None;
  /// The role that lowering gives to a direct call, and so is not stored.
  Role loweredAs = Role::None;
  Model model = Model::None;
  /// All that it throws; empty if that is not known.
  llvm::SmallVector<TypeId, 0> thrown;
  /// In the order of their events' declarations.
  std::vector<Binding> bindings;
  /// What attributes declare, where the body tells more than they do.
  std::vector<Binding> promises;
  /// What `sync` rules make of a call. They have no protocol. An `object` that
  /// is a load names the first word of an object, where it keeps a handle.
  std::vector<Binding> operations;
  /// If the task of an operation is a callable of C++: a function with the same
  /// parameters, which calls that with its arguments.
  FunctionId invocation;

  /// Whether a pattern or annotation of `protocol` names the function.
  bool isNamedBy(ProtocolId protocol) const;
  /// Whether one says what the function does. One of the user's that only
  /// borrows may still have events of its own.
  bool isDescribedBy(ProtocolId protocol) const;
  bool runsTaskOnce() const;
  void play(Role given);
};

/// What a quick look at a body shows: at least all that its graph would.
struct Outline {
  /// With implicit destructors, `candidates` and `namedAs`.
  std::vector<FunctionId> callees;
  /// Functions whose address it takes, and the `callbacks` of its calls.
  std::vector<FunctionId> mentions;
  bool throws = false;
};

/// A function that a run, or unseen code, may begin with.
struct Root {
  enum Kind : uint8_t { Main, Entry, Callable };
  FunctionId function;
  Kind kind = Callable;
  /// An inline function of an included header that the file does not use.
  bool isUnused = false;
};

/// Begins the name of an `Op::Opaque` function that says whether its operand is
/// a string literal that matches the glob in the rest of that name.
inline constexpr llvm::StringLiteral MatchesText = "matches ";

/// The name of what is called, with two locks, to declare their order.
inline constexpr llvm::StringLiteral DeclaresOrder = "acquired before";

/// An overrider, and what to add to the receiver's address for it.
struct Dispatch {
  FunctionId function;
  int64_t receiverOffset = 0;
};

/// Answers on demand what is too dear to work out for the whole program. Any
/// answer may add cells, functions and expressions to the `Program`.
class ProgramSource {
public:
  virtual ~ProgramSource() = default;

  /// Both only for a function that `hasBody`.
  virtual Outline outline(FunctionId function) = 0;
  virtual Body body(FunctionId function) = 0;

  /// The scalar at `offset` in a global before the program starts, as an
  /// expression without loads; none if that is not known.
  virtual ExprId initialValue(CellId global, int64_t offset,
                              ScalarType type) = 0;
  /// What a virtual call of `method` runs on an object marked `dynamicType`;
  /// no function if that is not known.
  virtual Dispatch dispatch(FunctionId method, TypeId dynamicType) = 0;
  /// The methods that a virtual call may run on an object that has `value` in
  /// `cell`; none unless that marks its type.
  virtual std::vector<FunctionId> methodsMarkedBy(CellId, int64_t /*value*/,
                                                  bool /*withDestructor*/) {
    return {};
  }
  virtual bool catches(TypeId handler, TypeId thrown) = 0;
  /// Whether only code that is not in sight sets up the field, as in
  /// `Declared`, and may give it a trait.
  virtual bool isSetUpElsewhere(CellId /*declaration*/) { return false; }

  /// Where `span` begins; inside a macro, where that macro is used.
  virtual Position position(Span span) = 0;
  /// What the user wrote, on one line; empty if nothing.
  virtual std::string text(Span span) = 0;
  /// As in "void (bool)".
  virtual std::string signature(FunctionId function) = 0;
};

/// References to cells, functions, expressions and bodies stay valid as the
/// program grows.
class Program {
public:
  explicit Program(ProgramSource &source) : origin(source) {}

  CellId add(Cell cell);
  FunctionId add(Function function);
  /// Equal expressions get equal ids.
  ExprId intern(const Expr &expr);
  /// The number of the `Op::Opaque` function that has this name.
  int64_t opaqueNumber(llvm::StringRef name);
  /// The one `Cell::Pointee` for scalars of the size and kind of `type`.
  CellId pointeeCell(ScalarType type);

  Cell &operator[](CellId id) { return tables->cells[id.index]; }
  Function &operator[](FunctionId id) {
    return tables->functions[id.index].function;
  }
  const Expr &operator[](ExprId id) const { return tables->exprs[id.index]; }

  size_t cellCount() const { return tables->cells.size(); }

  const Outline &outline(FunctionId function);
  const Body &body(FunctionId function);
  ProgramSource &source() { return origin; }
  void tell(const Question &question) const {
    if (listener)
      listener->hear(question);
  }

  /// Calls `visit` for `root` and all its operands, operands first.
  void walk(ExprId root, llvm::function_ref<void(const Expr &)> visit) const;
  /// `expr` without the conversions and traits around it.
  ExprId unwrapped(ExprId expr) const;
  /// The variable that `address` certainly lies in, if any.
  CellId variableAt(ExprId address) const;

  /// In source order.
  std::vector<Root> roots;
  /// On the target.
  uint8_t pointerBits = 64;
  bool isBigEndian = false;
  /// What the source calls each `Op::Opaque` function, by its number.
  std::map<int64_t, std::string> opaqueNames;
  /// Only for a program that one thread has to itself.
  Listener *listener = nullptr;

private:
  struct FunctionEntry {
    Function function;
    std::optional<Outline> outline;
    std::optional<Body> body;
  };
  using ExprKey = std::tuple<unsigned, ExprId, ExprId, int64_t>;
  struct Tables {
    std::deque<Cell> cells;
    std::deque<FunctionEntry> functions;
    std::deque<Expr> exprs;
    llvm::DenseMap<ExprKey, ExprId> exprIds;
    llvm::DenseMap<unsigned, CellId> pointeeCells;
  };

  ProgramSource &origin;
  std::unique_ptr<Tables> tables = std::make_unique<Tables>();
};

} // namespace pathverify
