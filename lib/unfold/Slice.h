// The part of a program that decides which events and synchronisations happen,
// and on what. All else is passed over: its branches are taken both ways.
#pragma once

#include "transfer/Analysis.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace pathverify::threads {

/// How to get to the next node that has to be run.
struct Way {
  NodeId node;
  /// The loop that begins another turn on the way.
  NodeId head;
  /// Unseen code throws or jumps on the way.
  bool isAbrupt = false;
};

class Slice {
public:
  /// If it `mayLeaveOut`, and the root is too large to inline, a function with
  /// events is not taken in only because a pointer may lead to it.
  Slice(Analysis &analysis, FunctionId root, bool mayLeaveOut = false);
  /// Takes in the function, and all that it leads to.
  void add(FunctionId function);

  /// Whether its body is followed, and not described by a rule or unseen.
  bool isVisible(FunctionId function) const;
  /// Whether the root calls or mentions it, directly or not.
  bool contains(FunctionId function) const {
    return members.contains(function);
  }
  /// Whether a binding or an operation takes part.
  bool concerns(const Binding &binding) const;
  bool tracks(CellId cell) const;
  bool tracksAll(ExprId expr) const;
  bool leadsToObject(CellId cell) const {
    return needs.lookup(cell) == Need::Identity;
  }
  /// Whether an object that the root's events create may get into the cell.
  bool mayHoldObject(CellId cell) const;
  /// Whether one may get anywhere but into local variables.
  bool mayPublishObjects() const;
  /// False for a constant, and for a scalar that is not tracked.
  bool mayHoldTracked(CellId variable) const;
  /// Whether a call of it has to be entered.
  bool isActive(FunctionId function) const;
  /// Whether it leads to an event, a synchronisation or an atomic access.
  bool synchronises(FunctionId function) const;
  /// Whether it is a library's, and only works on what it is given.
  bool isHelper(FunctionId function) const;
  /// Those that synchronise, of the functions whose address is taken.
  std::vector<FunctionId> eventfulMentions(size_t parameters) const;
  /// Functions whose address is taken, and that no call is seen to be given or
  /// to reach, such as a signal handler in a structure.
  std::vector<FunctionId> strayMentions() const;
  /// What a body does that a `sync none` rule keeps from being followed.
  enum class Hidden : uint8_t { Nothing, Waits, Acts };
  Hidden hiddenIn(FunctionId function);
  /// Whether it has events, lets in what its caller keeps out, or may be part
  /// of a deadlock.
  bool mattersAsCallback(FunctionId function) const;
  /// Whether rules name that argument as an object, or as a task's.
  bool isObjectOf(const Function &callee, size_t argument) const;

  /// From the entry if `after` is none. An exception or a jump that leaves that
  /// call goes to `landing`. If `isUnderHandler`, a caller catches what unseen
  /// code throws.
  llvm::ArrayRef<Way> waysOn(FunctionId function, NodeId after, NodeId landing,
                             bool isUnderHandler);

  Analysis &analysis;
  Program &program;
  CallGraph &calls;
  ProtocolId property;
  bool callsUnseenUserCode = false, callsUnseenLibrary = false;
  bool hasScheduler = false;
  /// The handlers that may strike; each has been added.
  std::vector<std::pair<FunctionId, const Interrupt *>> interrupts;

private:
  enum class Need : uint8_t { None, Control, Identity };
  enum class Part : uint8_t {
    None,
    /// May only spoil what is known, so the branches around it need not be.
    Spoils,
    Matters,
  };
  struct Member {
    std::vector<Part> parts;
    llvm::BitVector decisive;
    bool isActive = false, synchronises = false;
    /// Has a node that `Matters`.
    bool matters = false;
    bool runsUserCode = false;
    /// By the arguments of `waysOn`.
    std::map<std::tuple<NodeId, NodeId, bool>, std::vector<Way>> ways;
  };

  void collect(FunctionId root);
  Need needOf(CellId cell) const;
  void need(CellId cell, Need level);
  void need(ExprId expr, Need level);
  void set(bool &flag, bool value);
  Part partOf(Member &member, const Node &node);
  Part partOfCall(Member &member, const Call &call);
  Part partOfTarget(Member &member, const Call &call, FunctionId target);
  Part partOfDescribed(const Call &call, FunctionId id);
  Part partOfUnseen(const Call &call, const Function *callee);
  bool mayHoldTracked(ExprId address) const;
  bool loadsHolder(ExprId expr) const;
  bool overwritesRead(const Assign &assign) const;
  void addHolder(CellId cell);

  llvm::ArrayRef<NodeId> successorsOf(const Node &node);
  void findBranches(FunctionId function, Member &member);
  bool isSpin(const FunctionGraph &graph, const Member &member,
              NodeId branch) const;
  void makeDecisive(const Body &body, Member &member, NodeId branch);
  bool isStop(FunctionId function, NodeId node);

  bool leavesOut;
  llvm::MapVector<FunctionId, Member> members;
  llvm::SetVector<FunctionId> mentions;
  llvm::DenseMap<CellId, Need> needs;
  /// For each `Cell::Pointee`, the need of the cells that it may overlap.
  llvm::DenseMap<CellId, Need> needsByShape;
  /// What the needed loads read, by the spelling of the address.
  llvm::DenseSet<std::pair<ExprId, int64_t>> readBytes;
  /// The cells that a new object may get into. It is not lost while it is in
  /// one.
  llvm::DenseSet<CellId> holders;
  llvm::DenseMap<FunctionId, Hidden> hidden;
  bool writesNewObjects = false;
  bool hasGrown = false;
};

} // namespace pathverify::threads
