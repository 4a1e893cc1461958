// The call graph of a linked program, from callees to their callers.
#pragma once

#include "link/LinkedProgram.h"

namespace pathverify {

class Callers {
public:
  struct Use {
    FunctionId user;
    /// It takes the function's address.
    bool isMention = false;
  };
  using Filter = llvm::function_ref<bool(const Use &, FunctionId used)>;

  explicit Callers(LinkedProgram &linked);

  llvm::ArrayRef<Use> of(FunctionId function) const {
    return uses[function.index];
  }
  /// `seeds`, and all that lead to them through uses that `counts`; by id.
  llvm::BitVector above(llvm::ArrayRef<FunctionId> seeds, Filter counts) const;

private:
  std::vector<std::vector<Use>> uses;
};

} // namespace pathverify
