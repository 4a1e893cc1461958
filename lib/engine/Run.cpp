#include "engine/Run.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Spares, in case the first path to a finding can be neither confirmed nor
/// ruled out.
constexpr ptrdiff_t MaxAlikeFindings = 3;

static bool areAlike(const Finding &a, const Finding &b) {
  const auto essence = [](const Finding &finding) {
    return std::tie(finding.kind, finding.event, finding.doubt, finding.text,
                    finding.object.entry, finding.object.current,
                    finding.object.changed, finding.object.isCertain,
                    finding.arguments, finding.move.choices.resultSign);
  };
  return essence(a) == essence(b) && (a.object.kind != Object::Created ||
                                      a.object.identity == b.object.identity);
}

void Run::report(Finding finding) {
  std::vector<size_t> &here = byNode[{finding.function, finding.node}];
  const auto alike = llvm::count_if(
      here, [&](size_t index) { return areAlike(findings[index], finding); });
  // Each call of a function is a place of its own in the user's eyes.
  const ptrdiff_t limit = finding.function == root.function
                              ? MaxAlikeFindings
                              : 4 * MaxAlikeFindings;
  if (alike >= limit)
    return;
  here.push_back(findings.size());
  findings.push_back(std::move(finding));
}

} // namespace pathverify
