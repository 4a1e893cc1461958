#include "driver/KeptSearches.h"

#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

static void describeOutcome(StampedLayout &layout, Confirmation &outcome) {
  [[maybe_unused]] auto &[violations, causes, doubt, doubtfulPath, neededSolver,
                          isIncomplete, ranOutOfBudget, skipsCallee, work] =
      outcome;
  layout.all(doubt, neededSolver, isIncomplete, ranOutOfBudget, skipsCallee,
             work);
}

Confirmation KeptSearches::confirm(Analysis &analysis, const Root &root,
                                   bool isCallee, const Proof &proof,
                                   Treatments treatmentOf) {
  if (proof.suspects.empty() || !hasLastingStates(analysis))
    return pathverify::confirm(analysis, root, isCallee, proof, treatmentOf);
  Stamps &stamps = *memory().stamps;
  const Digest code = stamps.ofCode(root.function);
  const std::optional<Digest> summary =
      digestOfSummary(*proof.summary, /*isForCallers=*/false);
  const std::optional<Digest> name =
      StampedLayout::digest(stamps, [&](StampedLayout &layout) {
        layout.write(std::string("search"), code, analysis.propertyId,
                     root.kind, isCallee, summary);
        for (const auto &[subject, sources, sourcesOfErrors, isOnlyClaimed,
                          elements] : proof.suspects)
          layout.write(subject, sources, sourcesOfErrors, isOnlyClaimed,
                       elements);
      });
  if (!summary || !name)
    return pathverify::confirm(analysis, root, isCallee, proof, treatmentOf);

  Questions questions{{analysis, treatmentOf}};
  Confirmation outcome;
  if (StampedLayout record(Archive::reading(memory().records.find(*name)),
                           stamps);
      askAgain(questions.asker, record) == Answers::Same) {
    describeOutcome(record, outcome);
    return outcome;
  }
  const auto treat = [&](FunctionId callee) {
    hear({Question::Treatment, callee});
    const llvm::SaveAndRestore<Questions *> waiting(current, nullptr);
    return treatmentOf(callee);
  };
  {
    const llvm::SaveAndRestore running(current, &questions);
    outcome = pathverify::confirm(analysis, root, isCallee, proof, treat);
  }
  // The words and places of a violation are those of this parse.
  if (outcome.violations.empty())
    keep(*name, questions,
         [&](StampedLayout &layout) { describeOutcome(layout, outcome); });
  return outcome;
}

} // namespace pathverify
