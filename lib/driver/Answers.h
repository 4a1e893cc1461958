// The answer to a `Question`, in a form that is the same in another parse.
#pragma once

#include "driver/Stamps.h"
#include "transfer/Run.h"

namespace pathverify {

/// Who asks: a pass or a search of this analysis.
struct Asker {
  Analysis &analysis;
  /// Only a search has these.
  Treatments treatmentOf;
};

/// None if it has no lasting form.
std::optional<Digest> digestOfAnswer(const Asker &asker, Stamps &stamps,
                                     const Question &question);

} // namespace pathverify
