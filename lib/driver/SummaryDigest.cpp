#include "driver/SummaryDigest.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

namespace {

class SummaryDigester {
public:
  SummaryDigester(const Summary &summary, CodeDigester &names)
      : summary(summary), names(names) {
    for (const Term &term : summary.terms)
      terms.push_back(digestOf(term.kind, static_cast<unsigned>(term.op),
                               term.type.packed(),
                               static_cast<unsigned>(term.loss), of(term.left),
                               of(term.right), valueOf(term)));
  }

  SummaryDigest digest() {
    const Notes &notes = summary.notes;
    const Digest evidence =
        digestOf(all(summary.subjects), all(summary.outcomes),
                 all(summary.locking.nestings), all(notes.keptUnnamed),
                 all(notes.tasks), summary.isGivenUp);
    return {digestOf(evidence, all(summary.rows), all(summary.findings),
                     all(summary.wishes), all(summary.locking.takings),
                     notes.flags, all(notes.callbacks), all(notes.holders),
                     all(notes.walked), all(notes.links), all(notes.unguarded)),
            evidence};
  }

private:
  /// Where a leaf was made moves with each edit, and means nothing to a caller.
  Digest valueOf(const Term &term) {
    if (term.kind == Term::Function)
      return of(FunctionId(term.value));
    if (term.kind == Term::Global || term.kind == Term::Initial)
      return of(term.cell());
    return term.kind > Term::Input ? 0 : term.value;
  }

  /// The same in any order, since that follows the ids.
  template <class Items> Digest all(const Items &items) {
    Digest sum = 0;
    for (const auto &item : items)
      sum += digestOf(of(item));
    return sum;
  }

  Digest of(TermId term) const { return term ? terms[term.index] : 0; }
  Digest of(CellId cell) { return names.of(cell); }
  Digest of(FunctionId function) { return names.of(function); }
  Digest of(Declared declared) {
    return digestOf(of(declared.inner), of(declared.outer));
  }
  Digest of(const Fact &fact) {
    return digestOf(of(fact.term), static_cast<size_t>(fact.values.hash()));
  }
  Digest of(const Symbols &run) {
    return digestOf(run.symbol.index, of(run.count));
  }
  Digest of(const Effect &effect) {
    return digestOf(effect.from, effect.to, all(effect.popped),
                    all(effect.pushed), effect.isAbsent, effect.hasMoved,
                    effect.isTaken, effect.isKept,
                    static_cast<unsigned>(effect.doubt));
  }
  Digest of(const Case &each) {
    return digestOf(of(each.effect), all(each.guard.all()));
  }
  Digest of(const Object &object) {
    return digestOf(of(object.identity), object.variant, all(object.cases));
  }
  Digest of(const Slot &slot) {
    return digestOf(of(slot.address), of(slot.value), slot.isStale);
  }
  Digest of(const Region &region) {
    return digestOf(of(region.address), region.bytes, region.kind,
                    of(region.source));
  }
  Digest of(const Share &share) {
    return digestOf(of(share.value), share.ways);
  }
  Digest of(const CellSet &set) {
    return digestOf(set.extent, set.isReleased, all(set.cells));
  }
  Digest of(const Tuple &row) {
    return digestOf(all(row.variables.all()), all(row.memory.all()),
                    all(row.regions), all(row.shares), of(row.changed),
                    of(row.lost), all(row.facts.all()), row.relations.size(),
                    all(row.objects), row.isAbrupt, row.exception.kind);
  }
  Digest of(const Subject &subject) {
    return digestOf(of(subject.identity), subject.variant, subject.moves,
                    subject.isLeftMoved, of(subject.declared));
  }
  Digest of(const Finding &finding) {
    return digestOf(
        finding.kind, of(finding.object), of(finding.effect),
        finding.event.index, all(finding.guard.all()), finding.text,
        finding.parting
            ? digestOf(static_cast<size_t>(finding.parting->result.hash()),
                       finding.parting->surplus, of(finding.parting->holder),
                       of(finding.parting->store))
            : 0);
  }
  Digest of(const LockName &lock) {
    return digestOf(of(lock.identity), of(lock.declared), of(lock.variable));
  }
  Digest of(const Taking &taking) {
    return digestOf(of(taking.lock), taking.isShared, taking.waits,
                    all(taking.gates));
  }
  Digest of(const Nesting &nesting) {
    return digestOf(of(nesting.held), of(nesting.taken), nesting.isAscending);
  }

  const Summary &summary;
  CodeDigester &names;
  std::vector<Digest> terms;
};

} // namespace

SummaryDigest digestOfSummary(const Summary &summary, CodeDigester &names) {
  return SummaryDigester(summary, names).digest();
}

} // namespace pathverify
