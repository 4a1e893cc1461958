// What a summary says, in a form that is the same in another parse.
#pragma once

#include "store/CodeDigester.h"
#include "transfer/Summary.h"

namespace pathverify {

struct SummaryDigest {
  /// Of what a call does.
  Digest effects = 0;
  /// Of what the rulings on functions other than its callers may ask.
  Digest evidence = 0;
  /// Or else they leave something out, and show no summary to be the same.
  bool isWhole = true;

  bool operator==(const SummaryDigest &other) const {
    return isWhole && other.isWhole && effects == other.effects;
  }
};

SummaryDigest digestOfSummary(const Summary &summary, CodeDigester &names);

} // namespace pathverify
