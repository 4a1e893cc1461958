// A callee's summary in the caller's terms.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

class Instance {
public:
  /// Reads the caller's memory from `before`.
  Instance(Transfer &before, const Summary &summary,
           llvm::ArrayRef<TermId> arguments);

  TermId operator()(TermId packed);
  /// Maps all that a call needs, so that `before` may be changed.
  void complete();
  /// False if the callee's facts contradict those known.
  [[nodiscard]] bool assume(Facts &known, const Facts &callee);
  Effect effectOf(Effect packed);

  const Summary &summary;

private:
  TermId map(const Term &term);
  TermId mapStale(const Term &term);
  TermId mapAlternatives(const Term &term);

  Transfer &before;
  Terms &terms;
  llvm::ArrayRef<TermId> arguments;
  llvm::SmallVector<TermId, 64> mapped;
  /// What the summary has joined depends on storage that the caller knows.
  bool guessesForLibrary;
};

} // namespace pathverify
