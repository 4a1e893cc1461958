// The user's functions that any root leads to, and who calls whom among them.
// An answer rests on the whole program, and not only on a root's callees.
#pragma once

#include "graph/CallGraph.h"

namespace pathverify {

class Users {
public:
  Users(Program &program, CallGraph &calls, bool withUnusedRoots)
      : program(program), calls(calls), withUnusedRoots(withUnusedRoots) {}

  llvm::ArrayRef<FunctionId> all();
  llvm::ArrayRef<FunctionId> withEvents();
  llvm::ArrayRef<FunctionId> callersOf(FunctionId function);
  /// The function and all that lead to a call of it.
  llvm::DenseSet<FunctionId> leadingTo(FunctionId function);
  /// Whether it is passed to a call that starts a thread.
  bool isThreadRoutine(FunctionId function);
  /// Whether a function outside its own recursion calls it by name, and it is
  /// no such routine.
  bool isCalledInSight(FunctionId function);
  /// What such calls pass to it; empty unless all do that directly.
  std::vector<ExprId> threadArguments(FunctionId function);

  /// Grows whenever an answer is used, also one that was remembered.
  size_t questions = 0;

private:
  void gather();
  bool findCallInSight(FunctionId function);
  std::vector<ExprId> findThreadArguments(FunctionId function);
  bool startsThreadWith(const Call &call,
                        llvm::function_ref<bool(ExprId)> isTask,
                        unsigned depth);

  Program &program;
  CallGraph &calls;
  bool withUnusedRoots;
  bool isGathered = false;
  std::vector<FunctionId> functions, eventful;
  llvm::DenseMap<FunctionId, std::vector<FunctionId>> callers, mentioners;
  llvm::DenseMap<FunctionId, std::vector<ExprId>> passedTo;
  llvm::DenseMap<FunctionId, bool> inSight;
};

} // namespace pathverify
