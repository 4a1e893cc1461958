#include "transfer/InliningPlan.h"

#include "transfer/LibraryGuesses.h"
#include "llvm/ADT/Sequence.h"

namespace pathverify {

void noteLibraryLoss(Transfer &at, const Summary &summary,
                     const CallValues &values) {
  Notes &notes = at.run->notes;
  const auto losesValues = [](const Tuple &row) {
    return !row.shares.empty() || !row.regions.empty();
  };
  const bool isLibrary = at.run->program[at.choices.callee].inSystemHeader;
  if (!summary.notes.has(Notes::LosesInLibrary) &&
      !(isLibrary && (summary.notes.has(Notes::IsInexact) ||
                      llvm::any_of(summary.rows, losesValues))))
    return;
  notes.set(Notes::LosesInLibrary);
  if (at.run->hasEvents && worksOnOwnStorage(at, values.arguments))
    at.run->lossyCallees.insert(at.choices.callee);
}

static bool hasMetHandles(const Terms &terms) {
  return llvm::any_of(llvm::seq(terms.size()), [&](size_t index) {
    return terms[TermId(index)].kind == Term::Handle;
  });
}

/// Whether the function seems to put objects that it has not made into a
/// container of its own, and to fail on nothing else.
static bool storesObjects(Run &run, const Summary &coarse) {
  const auto isUsers = [&](FunctionId function) {
    return function && !run.program[function].inSystemHeader;
  };
  const auto isInheritedGap = [&](const Finding &finding) {
    return finding.kind == Finding::Gap && !finding.object &&
           llvm::any_of(finding.sources.all, isUsers);
  };
  const auto isBlurredLoss = [](const Finding &finding) {
    return finding.kind == Finding::Lost && finding.effect.doubt != Doubt::None;
  };
  const auto hasEvents = [&](FunctionId callee) {
    return !isUsers(callee) && run.analysis.isEventful(callee);
  };
  return !run.lossyCallees.empty() &&
         llvm::none_of(coarse.findings, isInheritedGap) &&
         (coarse.notes.has(Notes::MeetsLostObject) ||
          coarse.notes.has(Notes::MeetsForeignObject) ||
          llvm::any_of(coarse.findings, isBlurredLoss) ||
          llvm::any_of(run.lossyCallees, hasEvents));
}

/// What a callee runs into with any container, it may not with this one. Its
/// being unproved must then keep the caller from no finer pass and no search.
static void adopt(Run &run, Finding &finding) {
  if (finding.kind == Finding::Lost && finding.effect.doubt == Doubt::None)
    return;
  const size_t sources = finding.sources.all.size();
  llvm::erase_if(finding.sources.all, [&](FunctionId source) {
    return source && run.lossyCallees.contains(source);
  });
  if (finding.sources.all.size() == sources)
    return;
  finding.sources.add(FunctionId());
  finding.site = {run.root.function, Body::entry()};
}

void planInlining(Run &run, Summary &coarse) {
  const FunctionId function = run.root.function;
  if (!coarse.notes.has(Notes::LosesInLibrary) || !run.hasEvents ||
      !run.usesConstraints || run.isInCycle ||
      run.program[function].inSystemHeader ||
      !(hasMetHandles(run.terms) || storesObjects(run, coarse)))
    return;
  coarse.notes.flags |= Notes::DeservesInlining | Notes::IsInexact;
  for (Finding &finding : coarse.findings)
    adopt(run, finding);
  // A handle is marked as it goes into the library, but the way to a lock is
  // not.
  if (run.analysis.property.perThread &&
      coarse.notes.has(Notes::MeetsForeignObject)) {
    Finding &gap = coarse.findings.emplace_back(
        Finding{.text = "a lock comes out of a library's object, and may be "
                        "one that was put there",
                .site = {function, Body::entry()}});
    gap.sources.add(FunctionId());
  }
}

} // namespace pathverify
