// A table of summaries that repeats no pass of an earlier run.
//
// A pass depends on its function's code and on the answers to its questions,
// and each question on the answers before it. So its record lists the questions
// with digests of their answers. If asking them again gives the same answers,
// the pass would end as it did. This holds for each round of a recursion too,
// and an edit goes up the calls only as far as it changes a summary.
#pragma once

#include "driver/Answers.h"
#include "driver/KeptPasses.h"
#include "driver/StampedLayout.h"
#include "engine/SummaryTable.h"

#include <atomic>

namespace pathverify {

/// Of the options and the target, on which every pass depends.
Digest digestOfOptions(const Program &program, const Options &options);

/// What the tasks of one program share.
struct PassMemory {
  PassMemory(std::unique_ptr<Stamps> stamps, std::string saved)
      : stamps(std::move(stamps)), records(std::move(saved)) {}

  std::unique_ptr<Stamps> stamps;
  KeptPasses records;
  std::atomic<unsigned> asked = 0, found = 0;
};

/// Unless it is the program's `listener`, it records only the questions for
/// summaries, and the stamps have to cover the others.
class KeptSummaries : public SummaryTable, public Listener {
public:
  /// `memory` is called when the first summary is needed.
  explicit KeptSummaries(llvm::function_ref<PassMemory &()> memory)
      : memory(memory) {}

  const Summary *find(Run &caller, const SummaryKey &key) override;
  const Summary &summaryOf(Analysis &analysis, const SummaryKey &key) override;
  void hear(const Question &question) override;

protected:
  /// What one pass or search has asked so far.
  struct Questions {
    Asker asker;
    std::string bytes;
    llvm::SmallDenseSet<const Summary *, 16> answers;
    /// The other questions, as hashes.
    llvm::SmallDenseSet<size_t, 16> heard;
    bool areAllKept = true;
  };
  enum class Answers : uint8_t { Same, Other, Postponed };

  /// Whether the states of its automata mean the same in another run.
  static bool hasLastingStates(const Analysis &analysis);
  /// None for a summary that has no lasting form.
  std::optional<Digest> digestOfSummary(const Summary &summary,
                                        bool isForCallers);
  /// Reads a record as far as its outcome.
  Answers askAgain(const Asker &asker, StampedLayout &record);
  /// Ends the record with what `writeOutcome` writes.
  void keep(Digest name, Questions &questions,
            llvm::function_ref<void(StampedLayout &)> writeOutcome);

  llvm::function_ref<PassMemory &()> memory;
  /// Of the work that is running, unless that is waiting for an answer.
  Questions *current = nullptr;

private:
  Summarised pass(Analysis &analysis, const SummaryKey &key,
                  const Summary *earlier, unsigned round) override;
  std::optional<Summarised> replay(Analysis &analysis, llvm::StringRef record);
  /// Runs `ask`, and adds its answer to the record of the work that waits.
  const Summary *note(const SummaryKey &key,
                      llvm::function_ref<const Summary *()> ask);
};

} // namespace pathverify
