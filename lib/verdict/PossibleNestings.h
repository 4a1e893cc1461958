// Most nestings of locks lie on no cycle. That can be seen from the classes of
// the locks, on every path of the graph and without following a single value.
#pragma once

#include "transfer/Analysis.h"

#include <map>
#include <set>

namespace pathverify {

class PossibleNestings {
public:
  /// `analysis` is that of the order of locks.
  PossibleNestings(Analysis &analysis, llvm::ArrayRef<Root> roots);

  /// No is said only of a root that can have no part in a warning.
  bool mayBeOnCycle(FunctionId root);

private:
  /// How many more locks of each class may be held than on entry. The class of
  /// a lock that a pointer leads to is none.
  using Held = std::map<CellId, int>;
  struct Behaviour {
    std::set<CellId> taken;
    /// The one that is held comes first.
    std::set<std::pair<CellId, CellId>> nestings;
    Held atExit;
  };

  const Behaviour &behaviourOf(FunctionId function);
  Behaviour walk(FunctionId function);
  Behaviour inAnyOrder(FunctionId function);
  Held afterCall(const Call &call, FunctionId target, Held held,
                 Behaviour &own);
  void addEvents(const Call &call, FunctionId target, Held &held,
                 Behaviour &own);
  bool leadsTo(CellId from, CellId to) const;

  Analysis &analysis;
  Program &program;
  std::map<FunctionId, Behaviour> behaviours;
  /// The classes that a pointer may stand for.
  std::set<CellId> pointedTo;
  std::map<CellId, std::set<CellId>> takenInside;
  unsigned depth = 0;
};

} // namespace pathverify
