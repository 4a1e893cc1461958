#pragma once

#include "report/Result.h"

namespace pathverify {

/// For a result about code that may not be the code that is built.
inline void makeInconclusive(Result &result, std::string reason) {
  result.verdict = Verdict::Inconclusive;
  result.reason = std::move(reason);
  result.contract.clear();
  result.violations.clear();
  result.culprits = {};
  for (SiteVerdict &site : result.sites)
    site.verdict = Verdict::Inconclusive;
}

} // namespace pathverify
