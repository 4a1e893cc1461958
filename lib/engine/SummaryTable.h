// The summaries of a program, each made once and when it is first needed. Those
// of a recursion begin as "never returns", and grow until none changes.
#pragma once

#include "engine/Summarise.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

class SummaryTable : public Summaries {
public:
  const Summary *find(Run &caller, const SummaryKey &key) override {
    return ask(caller.analysis, key);
  }
  const Summary &summaryOf(Analysis &analysis, const SummaryKey &key) override;

protected:
  const Summary *ask(Analysis &analysis, const SummaryKey &key);
  /// Every pass is made here, so that a subclass can know its outcome already.
  virtual Summarised pass(Analysis &analysis, const SummaryKey &key,
                          const Summary *earlier, unsigned round) {
    return summarise(analysis, key, earlier, round);
  }

private:
  struct Cycle;
  struct Entry {
    SummaryKey key;
    std::unique_ptr<Summary> summary;
    bool isOpen = false, isDone = false;
    /// While it is open, if it is recursive.
    Cycle *cycle = nullptr;
    unsigned rounds = 0;
    /// Over all rounds.
    size_t work = 0;
    llvm::SmallSetVector<Entry *, 2> callers;
  };
  struct Cycle {
    llvm::ArrayRef<FunctionId> functions;
    std::vector<Entry *> members;
    llvm::DenseSet<Entry *> stale;
    Entry *current = nullptr;
  };

  Entry &entryFor(const SummaryKey &key);
  /// False if it was put off for the sake of `postponed`.
  bool solve(Analysis &analysis, Entry &entry);
  bool solveCycle(Analysis &analysis, Entry &entry);
  void addMember(Cycle &cycle, Entry &entry);
  bool iterate(Analysis &analysis, Cycle &cycle);
  static bool abandonRest(Analysis &analysis, Cycle &cycle, const Entry &cause);
  bool abandon(Analysis &analysis, Entry &entry, const Summary &attempt,
               bool isUnbounded);

  llvm::DenseMap<std::tuple<FunctionId, ProtocolId, unsigned>,
                 llvm::SmallVector<std::unique_ptr<Entry>, 1>>
      entries;
  /// The cycle that the function being summarised belongs to, if any.
  Cycle *innermost = nullptr;
  unsigned depth = 0;
  Entry *postponed = nullptr;
  std::deque<Summary> strays;
};

} // namespace pathverify
