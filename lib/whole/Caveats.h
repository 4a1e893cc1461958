// What linking had to assume, or could not know, in the results that it bears
// on.
#pragma once

#include "link/LinkedProgram.h"
#include "report/Result.h"

namespace pathverify {

class Caveats {
public:
  explicit Caveats(LinkedProgram &linked);

  void apply(FunctionId root, ProtocolId property, Result &result) const;
  /// One for each blind spot, which may also hide that a root has events.
  std::vector<std::string> notes() const;

private:
  using Functions = llvm::BitVector;
  struct Blindness {
    ProtocolId protocol;
    std::string reason;
    Functions affected;
  };

  void addFilesInDoubt();
  void addOldModels();
  void addSymbolsInDoubt();
  void addUntriedCombinations();
  Functions reaching(const LinkedFile &file);

  /// With all that call them or take their address, directly or not.
  Functions
  withCallers(llvm::function_ref<bool(const LinkedFunction &)> isSeed);
  Functions withCallers(std::vector<FunctionId> pending) const;

  LinkedProgram &linked;
  /// By the id of each function: those that call it or take its address.
  std::vector<std::vector<FunctionId>> users;
  Functions assumeNoOtherCode;
  std::vector<Blindness> blind;
  /// Those that are judged in only some of the programs that they may be in.
  Functions undertried;
};

} // namespace pathverify
