// What a call can lead to, worked out only for the functions asked about.
#pragma once

#include "model/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallBitVector.h"

namespace pathverify {

/// What one function and all its callees do, as far as one property cares.
struct Reach {
  /// The property's events.
  llvm::SmallBitVector events;
  /// A `borrows` or `takes` pattern, or an event of a constraint.
  bool otherBindings = false;
  /// A `takes` pattern.
  bool takesObjects = false;
  /// Some event returns or writes a new object.
  bool makesObjects = false;
  bool startsThread = false, cancelsThread = false;
  bool throws = false;
  /// Calls unseen code that is allowed to throw, or a library's `throw`.
  bool throwsUnseen = false;
  bool jumps = false;
  bool halts = false;
  /// Calls a function without a body that is known only to other properties, or
  /// as an allocator, or that keeps a buffer.
  bool callsKnownUnseen = false;
  /// Calls one of the user's functions for whose body a rule stands.
  bool skipsBody = false;
  /// The first few functions without a body, to name in an assumption.
  llvm::SmallVector<FunctionId, 4> unseen;

  bool hasEvents() const { return events.any(); }
  void merge(const Reach &other);
};

/// Whether a write to the cell `written` can change the cell `read`.
bool mayShareStorage(Program &program, CellId written, CellId read);

/// Whether rules name it that say nothing of what it writes.
bool isOnlyNamed(const RuleSet &rules, const Function &function);

/// Whether `function` calls or mentions, directly or not, one with such an
/// operation.
bool leadsToOperation(Program &program, FunctionId function,
                      llvm::function_ref<bool(const Binding &)> isWanted);

/// The memory outside its own frame that a function and its callees may write.
struct Writes {
  /// By their indices.
  llvm::BitVector cells;
  /// Calls unseen code, or overwrites raw bytes.
  bool anything = false;
  /// Calls a leaf of the library, which may write whatever is no field.
  bool anyButFields = false;

  void merge(const Writes &other);
  /// By a write that can be seen, whatever `anything` says.
  bool mayChange(Program &program, CellId cell) const;
  /// Whether it initialises a static local variable.
  bool setsGuard(Program &program) const;
};

class CallGraph {
public:
  CallGraph(Program &program, const RuleSet &rules, ProtocolId property)
      : program(program), rules(rules), property(property) {}

  ProtocolId propertyId() const { return property; }

  /// Whether the function's body is analysed: it has one, and neither a role
  /// nor a pattern of the property says what it does instead. A role hides no
  /// events.
  bool isSearched(FunctionId function);
  /// From outlines alone.
  const Reach &reach(FunctionId function);
  /// The unseen functions that a `Reach` names depend on where its recursion is
  /// first entered. After this, they do not depend on what is asked.
  void enterFromRoots();
  /// The events reached if every function whose address is taken on the way is
  /// called as well.
  const llvm::SmallBitVector &eventsLedTo(FunctionId function);
  bool leadsToEvents(FunctionId function) {
    return eventsLedTo(function).any();
  }
  /// Its direct callees that have events or lead to some.
  std::vector<FunctionId> eventfulCallees(FunctionId function);
  /// The searched functions that it calls, directly or not, and that have
  /// events.
  std::vector<FunctionId> calleesWithEvents(FunctionId function);
  /// Of the functions whose address is taken on the way, those that lead to
  /// events.
  std::vector<FunctionId> eventfulMentions(FunctionId function);
  /// The first of those that `suits`, if any.
  FunctionId findEventfulMention(FunctionId function,
                                 llvm::function_ref<bool(FunctionId)> suits);
  /// The functions that it calls and that call it, directly or not. Empty if it
  /// is not recursive.
  llvm::ArrayRef<FunctionId> cycleOf(FunctionId function);
  bool areInOneCycle(FunctionId first, FunctionId second);
  /// The same, if to take a function's address counts as a call.
  bool mentionEachOther(FunctionId first, FunctionId second) {
    return &eventsLedTo(first) == &eventsLedTo(second);
  }
  /// Whether both are in one recursion of more than a few functions. Only the
  /// coarse pass follows such a call.
  bool areTangled(FunctionId caller, FunctionId callee);
  /// Needs the bodies of all callees.
  const Writes &writes(FunctionId function);
  /// False if every path ends the process, throws or runs for ever.
  bool mayReturn(FunctionId function, unsigned depth = 0);

  /// The user's functions met so far whose patterns or attributes say what they
  /// do, although they have a body.
  std::vector<FunctionId> describedBodies;

private:
  bool hasEventsInBody(FunctionId function);
  Reach ownReach(FunctionId function);
  Writes ownWrites(FunctionId function);
  std::vector<FunctionId> callees(FunctionId function, bool withMentions);

  template <class Summary> struct Closure {
    explicit Closure(bool followsMentions) : followsMentions(followsMentions) {}
    bool followsMentions;
    llvm::DenseMap<FunctionId, const Summary *> of;
    std::deque<Summary> storage;
    llvm::DenseMap<const Summary *, std::vector<FunctionId>> cycles;
  };
  template <class Summary>
  const Summary &close(FunctionId start, Closure<Summary> &closure,
                       Summary (CallGraph::*own)(FunctionId));

  Program &program;
  const RuleSet &rules;
  ProtocolId property;
  Closure<Reach> reaches{false};
  Closure<Reach> reachesByMention{true};
  Closure<Writes> written{false};
  llvm::DenseMap<FunctionId, bool> returning, eventfulBodies;
};

} // namespace pathverify
