// A table of summaries that repeats no pass of an earlier run.
//
// A pass depends on its function's code and on the summaries that it asks for,
// and each question on the answers before it. So its record lists the questions
// with digests of their answers. If asking them again gives the same answers,
// the pass would end as it did. This holds for each round of a recursion too,
// and an edit goes up the calls only as far as it changes a summary.
#pragma once

#include "engine/SummaryTable.h"
#include "whole/KeptPasses.h"
#include "whole/Stamps.h"

#include <atomic>

namespace pathverify {

/// What the tasks of one program share.
struct PassMemory {
  PassMemory(LinkedProgram &linked, const Parts &parts, Cache &cache,
             Digest program)
      : stamps(linked, parts), records(cache, program) {}

  Stamps stamps;
  KeptPasses records;
  std::atomic<unsigned> asked = 0, found = 0;
};

class KeptSummaries final : public SummaryTable {
public:
  /// `memory` is called when the first summary is needed.
  explicit KeptSummaries(llvm::function_ref<PassMemory &()> memory)
      : memory(memory) {}

  const Summary *find(Run &caller, const SummaryKey &key) override;

private:
  /// What one pass has asked so far.
  struct Questions {
    std::string bytes;
    llvm::SmallDenseSet<const Summary *, 16> answers;
    bool areAllKept = true;
  };

  Summarised pass(Analysis &analysis, const SummaryKey &key,
                  const Summary *earlier, unsigned round) override;
  std::optional<Summarised> replay(Analysis &analysis, llvm::StringRef record);
  void keep(Digest key, Questions &questions, Summarised &made);
  /// None for a summary that has no lasting form.
  std::optional<Digest> digestOfAnswer(const Summary &summary);

  llvm::function_ref<PassMemory &()> memory;
  /// Of the pass that is running, unless that is waiting for an answer.
  Questions *current = nullptr;
};

} // namespace pathverify
