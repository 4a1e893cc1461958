// The sites of a run, each once, and how many have which verdict.
#pragma once

#include "report/Result.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace pathverify {

struct ListedSite {
  std::string property;
  SiteVerdict site;
};

/// By place. One that several files give has the worst of their verdicts.
std::vector<ListedSite> sitesOf(llvm::ArrayRef<Result> results);

struct SiteCount {
  unsigned proved = 0, violated = 0, undecided = 0;
  void add(Verdict verdict);
};

struct SiteCounts {
  explicit SiteCounts(llvm::ArrayRef<Result> results);

  SiteCount all;
  std::map<std::string, SiteCount> byFolder, byFile;
};

} // namespace pathverify
