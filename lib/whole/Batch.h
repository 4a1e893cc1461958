// The unit of work, and of the cache: one property in some functions of one
// file. Batches share only what never changes, so none depends on which ran
// before.
#pragma once

#include "engine/Judge.h"
#include "whole/CalleeTable.h"
#include "whole/Digests.h"

namespace pathverify {

struct Batch {
  ProtocolId property;
  const CalleeTable *table = nullptr;
  std::vector<Root> roots;
};

/// What judging one of a batch's roots gave.
struct Hearing {
  Ruling ruling;
  /// What `findUnreleased` reads of `Rulings::all`.
  std::vector<std::pair<FunctionId, Ruling>> lockers;
  /// The ruling stands while the table gives these answers.
  std::vector<CalleeTable::Answer> answers;
};

struct BatchOutcome {
  /// In the order of the roots.
  std::vector<Hearing> hearings;
  /// Those of all that was asked about the program.
  std::vector<Digest> grounds;
};

/// Without `digests`, the outcome has no `grounds`.
BatchOutcome judgeBatch(const Batch &batch, LinkedProgram &linked,
                        const Options &options, const Digests *digests);

} // namespace pathverify
