// What the property and its constraints name. All else is refined away.
#pragma once

#include "graph/CallGraph.h"
#include "support/IdSet.h"

namespace pathverify {

/// The variable constraints in force. They start empty and grow with each
/// spurious path.
struct VariableConstraints {
  /// Cells whose values are tracked.
  llvm::DenseSet<CellId> variables;
  /// Those among them that some function other than the root reads.
  llvm::DenseSet<CellId> readByCallees;
  /// Conditions whose outcome is remembered.
  llvm::DenseSet<ExprId> tests;
  /// Those among them that ranges cannot decide.
  llvm::DenseSet<ExprId> solvedTests;
  /// Functions without events that are searched all the same.
  llvm::DenseSet<FunctionId> entered;
  /// How often a value is recomputed in a loop before it is forgotten.
  unsigned unrolling = 1;
  /// Facts about the root's arguments last to the end, for its contract.
  bool keepsArguments = false;
  /// Unseen code and other pointers are taken to change nothing. This finds
  /// violations, but proves nothing.
  bool optimistic = false;

  bool empty() const {
    return variables.empty() && tests.empty() && entered.empty();
  }
};

/// Beside events and constraints, the alphabet has the cells that tell objects
/// apart. Those are found while propagating, and each `add` says whether it
/// was news.
class Alphabet {
public:
  Alphabet(Program &program, CallGraph &calls, bool hasObjects)
      : program(program), calls(calls), hasObjects(hasObjects) {}

  /// Whether the node stays in the refined graph.
  bool names(const Node &node);

  const VariableConstraints &constraints() const { return variables; }
  void constrain(const VariableConstraints &constraints);

  /// A thorough search follows every write that may lead to an object. One that
  /// grows too large starts again, and takes the ways to objects to be stable.
  bool isThorough() const { return thorough; }
  void setThorough(bool value);

  /// An identity is a cell from which an event's object is computed.
  bool isIdentity(CellId cell) const {
    return identities.contains(cell) ||
           (identitiesInMemory && thorough && sharesBytesWithIdentity(cell));
  }
  bool addIdentity(CellId cell);
  /// Adds every cell that `expr` reads.
  bool addIdentitiesOf(ExprId expr);
  /// Adds what `body` passes for identities, which a run would have to start
  /// again for.
  void addIdentitiesPassedBy(const Body &body);
  bool hasIdentitiesInMemory() const { return identitiesInMemory; }

  /// Adds the results that tell whether an event happened, and their copies:
  /// the first spurious path would ask for them anyway.
  void addEventResults(const Body &body, ProtocolId property);

  /// A carrier is a cell that a followed object, or a way to it, may be copied
  /// to. No other value is remembered there.
  void addCarrier(CellId cell);

  /// A holder is a local variable with tracked contents, so that every copy of
  /// its address has to be followed.
  bool isHolder(CellId variable) const { return holders.contains(variable); }
  bool addHolder(CellId variable);

  bool isConstrained(CellId cell) const { return constrained.contains(cell); }
  /// Whether all values of the cell are tracked.
  bool tracks(CellId cell) const {
    return isConstrained(cell) || eventResults.contains(cell) ||
           isIdentity(cell);
  }
  /// Whether a pointer to the function has to be followed.
  bool mattersAsTarget(FunctionId function);

  /// Changes whenever any other version does.
  unsigned version() const { return sharedVersion + localChanges; }
  /// Changes whenever `names` may change for a node of `function`.
  unsigned version(FunctionId function) const {
    return sharedVersion + localVersions.lookup(function);
  }

private:
  bool mayHoldValue(CellId cell) const {
    return tracks(cell) || carriers.contains(cell);
  }
  bool sharesBytesWithIdentity(CellId cell) const;
  bool mayCarry(ExprId expr);
  bool readsValue(ExprId expr);
  bool namesCall(const Call &call);
  bool tracksMemory() const { return carriersInMemory || constraintsInMemory; }
  void noteNew(CellId cell);

  Program &program;
  CallGraph &calls;
  bool hasObjects;
  VariableConstraints variables;
  IdSet<CellId> identities, constrained, eventResults, carriers, holders;
  /// The pointee cells for the types of the identities in memory.
  IdSet<CellId> identityTypes;
  bool thorough = true;
  /// What the other kind of search has found.
  struct {
    IdSet<CellId> identities, identityTypes, carriers, holders;
    bool identitiesInMemory = false;
    bool carriersInMemory = false;
  } idle;
  bool identitiesInMemory = false;
  bool carriersInMemory = false;
  bool constraintsInMemory = false;
  unsigned sharedVersion = 0, localChanges = 0;
  llvm::DenseMap<FunctionId, unsigned> localVersions;
};

} // namespace pathverify
