#include "engine/Findings.h"

#include "constraints/Values.h"
#include "transfer/Objects.h"

namespace pathverify {

constexpr size_t MaxFineGuards = 4, MaxGuardFacts = 8, MaxBirths = 8;
constexpr unsigned MaxDepth = 14, MaxDepthInCycle = 7;

bool isForCallers(const Run &run, TermId term) {
  return run.terms.depth(term) <= (run.isInCycle ? MaxDepthInCycle : MaxDepth);
}

Findings::Key Findings::keyOf(const Finding &finding) const {
  const Effect &effect = finding.effect;
  Key key{finding.object.index, finding.kind,
          (finding.isUnbounded ? 1U : 0) + (finding.isForRoots ? 2U : 0)};
  if (!finding.object)
    return key;
  key.append({effect.from, effect.isGrounded ? 1U : 0, effect.popped.size()});
  for (const Symbols &symbols : effect.popped)
    key.append({symbols.symbol.index, run.terms.shape(symbols.count)});
  // Whether these fail is up to the caller's stack.
  if (run.analysis.automaton(finding.variant).pushdown &&
      effect.pushed.empty() && !effect.isGrounded)
    key.append({effect.to, finding.event.index});
  return key;
}

static void addBirths(llvm::SmallVectorImpl<Site> &known,
                      llvm::ArrayRef<Site> more) {
  for (const Site birth : more)
    if (auto *place = llvm::lower_bound(known, birth);
        place == known.end() || *place != birth)
      known.insert(place, birth);
  if (known.size() > MaxBirths)
    known.assign({Site()});
}

void Findings::add(Finding finding) {
  Terms &terms = run.terms;

  if (finding.object && !run.asGiven(finding.object))
    finding.declarations = declarationsOf(run, finding.object);
  // They are not worth more rounds of a recursion.
  if (run.isInCycle)
    finding.births = {Site()};
  else if (finding.declarations.empty() &&
           (finding.object || finding.births.empty()))
    finding.births = {finding.object &&
                              terms[finding.object].kind == Term::Handle
                          ? terms[finding.object].origin()
                          : Site()};
  if (finding.object)
    finding.object = finding.effect.isKnown && !terms.isLasting(finding.object)
                         ? TermId()
                         : run.asGiven(finding.object);
  if (finding.object)
    run.subjectOf(finding.object).variant = finding.variant;
  size_t kept = 0;
  finding.guard.forget([&](const Fact &fact) {
    const bool isNamed =
        llvm::all_of(terms.leaves(fact.term), [&](TermId leaf) {
          return terms.isLasting(leaf) ||
                 llvm::any_of(finding.effect.popped,
                              [&](const Symbols &symbols) {
                                return llvm::is_contained(
                                    terms.leaves(symbols.count), leaf);
                              });
        });
    return !isNamed || !isForCallers(run, fact.term) || ++kept > MaxGuardFacts;
  });

  auto &alike = byKey[keyOf(finding)];
  for (const unsigned index : alike) {
    all[index].sources.add(finding.sources);
    addBirths(all[index].births, finding.births);
    for (const CellId declaration : finding.declarations)
      Notes::add(all[index].declarations, declaration);
    if (finding.effect.doubt == Doubt::None)
      all[index].effect.doubt = Doubt::None;
  }
  const auto joinedWith = [&](unsigned index) {
    return all[index].guard.join(terms, finding.guard,
                                 [&](TermId) { return widens; });
  };
  if (llvm::any_of(alike, [&](unsigned index) {
        return all[index].guard.empty() ||
               joinedWith(index) == all[index].guard;
      }))
    return;
  hasGrown = true;
  if (alike.size() < (run.precision == Precision::Coarse ? 1 : MaxFineGuards)) {
    alike.push_back(all.size());
    all.push_back(std::move(finding));
    return;
  }
  run.notes.set(Notes::IsInexact);
  const unsigned nearest =
      *llvm::max_element(alike, [&](unsigned x, unsigned y) {
        return joinedWith(x).all().size() < joinedWith(y).all().size();
      });
  all[nearest].guard = joinedWith(nearest);
}

} // namespace pathverify
