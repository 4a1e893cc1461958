// The memory of a replay: exact values, each with the history that a
// refinement needs in order to know what to track.
#pragma once

#include "constraints/Evaluator.h"
#include "constraints/Memory.h"
#include "constraints/PathCondition.h"
#include "graph/CallGraph.h"

namespace pathverify {

/// A value and its links in `PathCondition::dependencies`.
struct Traced {
  TermId value;
  llvm::SmallVector<uint32_t, 2> sources;
};

class ReplayMemory : public Evaluator {
public:
  ReplayMemory(Program &program, CallGraph &calls, Terms &terms,
               std::vector<Dependency> &dependencies, unsigned pathNumber,
               bool seesInitialValues);

  void pushFrame(FunctionId function);
  void popFrame();
  /// Tells apart the calls that are and were under way.
  uint32_t frameNumber() const { return frames.back().number; }

  FunctionId function() const { return frames.back().function; }

  Traced trace(ExprId expr, const CallValues *call = nullptr);
  Traced read(CellId variable);
  TermId fresh(Term::Kind kind, ScalarType type);
  uint32_t link(Dependency dependency);

  void write(const Traced &address, const Traced &value, CellId cell,
             bool isRecomputed = false);
  void write(CellId variable, const Traced &value);
  void overwrite(TermId address, uint64_t bytes, TermId source, bool zeros);
  void overwrite(const Argument &output, TermId pointer);
  void endScope(CellId variable);
  /// Notes a call that was passed over, as a suspect for later reads.
  void passOver(FunctionId callee) { skipped.push_back(callee); }
  /// Notes that `pointer` is copied to where a callee may find it.
  void show(TermId pointer, FunctionId callee = {});
  /// Changes with each write to the object that `pointer` points into.
  int64_t epoch(TermId pointer) const;
  void touch(TermId pointer);

  Memory memory;
  /// Pointers that the path reads or writes through, and so are not null.
  llvm::SetVector<TermId> dereferenced;

private:
  struct Frame {
    FunctionId function;
    uint32_t number;
  };
  struct Region {
    Access bytes;
    bool zeros;
  };

  TermId localAddress(CellId variable) override;
  TermId load(TermId address, CellId cell, ScalarType type) override;
  TermId unknown(ScalarType type) override;
  TermId firstValue(TermId address, CellId cell, ScalarType type);
  void noteUse(TermId address);
  FunctionId suspect(TermId address, CellId cell);

  CallGraph &calls;
  std::vector<Dependency> &dependencies;
  llvm::SmallVector<uint32_t, 2> reads;
  std::vector<Frame> frames;
  /// Raw writes, for the addresses in them that have no slot. Newest last.
  std::vector<Region> regions;
  std::vector<FunctionId> skipped;
  /// With the visible callees that were passed over, and may have kept a copy.
  llvm::DenseMap<TermId, llvm::SmallVector<uint32_t, 1>> shown;
  /// How many calls had been passed over when an address was last used.
  llvm::DenseMap<TermId, size_t> lastUse;
  llvm::DenseMap<TermId, int64_t> epochs;
  unsigned pathNumber;
  uint32_t serial = 0;
  bool seesInitialValues;
};

} // namespace pathverify
