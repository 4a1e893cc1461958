// The targets of virtual calls and calls through pointers, over all files.
#pragma once

#include "link/Exposure.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace pathverify {

class IndirectCalls {
public:
  /// The functions of `program` must be complete but for their bodies.
  IndirectCalls(const SymbolTable &symbols, const Exposure &exposure,
                Program &program);

  /// Completes the candidates and the callbacks of a decoded call. True if the
  /// result rests on there being no other code than what was linked.
  bool resolve(Call &call);
  /// The same for what only an outline shows.
  void resolve(Outline &hidden);

private:
  struct Targets {
    llvm::SetVector<FunctionId> functions;
    bool isComplete = true;
  };

  bool isHolder(FunctionId id) const {
    return id.index >= symbols.functions.size();
  }
  const Entity<StoredHolder> &holderOf(FunctionId id) const {
    return symbols.holders[id.index - symbols.functions.size()];
  }
  bool seesAllStores(const Entity<StoredHolder> &holder) const;
  const Targets &contentsOf(FunctionId holder);
  const Targets &overridersOf(FunctionId method);
  /// Replaces each holder with its contents.
  Targets expand(llvm::ArrayRef<FunctionId> functions);

  const SymbolTable &symbols;
  Program &program;
  /// The variables and functions of the program that it alone can reach.
  llvm::StringSet<> enclosed;
  /// No class is derived, and no object made, where that cannot be seen.
  bool seesAllClasses;
  llvm::DenseMap<FunctionId, std::vector<Dispatch>> directOverriders;
  std::map<FunctionId, Targets> contents, overriders;
};

} // namespace pathverify
