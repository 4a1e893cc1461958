#include "report/SiteCounts.h"

#include "llvm/Support/Path.h"

namespace pathverify {

std::vector<ListedSite> sitesOf(llvm::ArrayRef<Result> results) {
  std::map<std::pair<Position, std::string>, SiteVerdict> worst;
  for (const Result &result : results)
    for (SiteVerdict site : result.sites) {
      site.position.handle = 0;
      SiteVerdict &kept =
          worst.try_emplace({site.position, result.property}, site)
              .first->second;
      kept.verdict = std::max(kept.verdict, site.verdict);
    }
  std::vector<ListedSite> all;
  for (auto &[key, site] : worst)
    all.push_back({key.second, std::move(site)});
  return all;
}

void SiteCount::add(Verdict verdict) {
  ++(verdict == Verdict::Verified   ? proved
     : verdict == Verdict::Violated ? violated
                                    : undecided);
}

SiteCounts::SiteCounts(llvm::ArrayRef<Result> results) {
  for (const auto &[property, site] : sitesOf(results)) {
    const llvm::StringRef folder =
        llvm::sys::path::parent_path(site.position.file);
    all.add(site.verdict);
    byFolder[folder.empty() ? "." : folder.str()].add(site.verdict);
    byFile[site.position.file].add(site.verdict);
  }
}

} // namespace pathverify
