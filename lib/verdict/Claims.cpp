#include "verdict/Claims.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace pathverify {

static bool isFlag(const Terms &terms, TermId id) {
  const Term *term = &terms[terms.unconverted(id)];
  const bool isBits = term->is(Op::And) && terms.constantValue(term->right);
  if (isBits)
    term = &terms[terms.unconverted(term->left)];
  return term->kind == Term::Input && !term->type.isPointer &&
         (isBits || term->type.bits < 64);
}

bool isAboutFlag(const Terms &terms, const Fact &fact) {
  const ValueSet all = ValueSet::allOf(terms[fact.term].type);
  const bool isOrder =
      !fact.values.single() && fact.values.parts().size() == 1 &&
      (fact.values.min() > 1 || fact.values.max() < all.max() ||
       (all.min() < 0 && fact.values.min() >= 0));
  return isFlag(terms, fact.term) && (!isOrder || terms[fact.term].is(Op::And));
}

static bool differInFlag(Terms &terms, const Facts &a, const Facts &b) {
  return llvm::any_of(a.all(), [&](const Fact &fact) {
    const ValueSet other = b.valuesOf(terms, fact.term);
    return isFlag(terms, fact.term) && (fact.values & other).empty() &&
           (fact.values.single() || other.single());
  });
}

static bool accepts(const Evidence &evidence, Configuration state) {
  return evidence.automaton.acceptor->acceptance(state) == Acceptance::Accepts;
}

static bool refusesRelease(const Evidence &evidence, Configuration state) {
  Acceptor &acceptor = *evidence.automaton.acceptor;
  return llvm::any_of(llvm::seq(evidence.analysis.property.events.size()),
                      [&](size_t event) {
                        return finishes(acceptor, EventId(event)) &&
                               acceptor.step(state, EventId(event)).kind ==
                                   Transition::Violates;
                      });
}

/// Whether a caller could not act on the difference between two exits.
static bool lookAlike(Terms &terms, const Finding &kept, const Finding &other) {
  const Parting &a = *kept.parting;
  const Parting &b = *other.parting;
  if (a.isAbrupt || b.isAbrupt)
    return !b.isAbrupt && other.effect.hasMoved;
  return a.result == b.result && !a.result.empty() && a.marks == b.marks &&
         !differInFlag(terms, kept.guard, other.guard);
}

/// A flag among the arguments may be there to choose between two such exits.
static bool isEarlierExit(const Evidence &evidence, const Finding &kept,
                          const Finding &given) {
  Program &program = evidence.analysis.program;
  const FunctionId root = evidence.root.function;
  const Body &body = program.body(root);
  if (given.site.function != root || kept.site.function != root ||
      (kept.parting->result == given.parting->result
           ? differInFlag(evidence.terms, kept.guard, given.guard)
           : kept.site == given.site))
    return false;
  program.tell({Question::Order, root});
  const auto placeOf = [&](const Node &node) {
    return program.source().position(node.span);
  };
  const Position last = placeOf(body[given.site.node]);
  return placeOf(body[kept.site.node]) <= last &&
         llvm::none_of(body.nodes, [&](const Node &node) {
           const auto *assign = node.as<Assign>();
           return assign && assign->cell == body.result &&
                  last.line < placeOf(node).line;
         });
}

/// Finds the exit to hold against one that leaves the object unfinished.
static void compare(const Evidence &evidence,
                    llvm::ArrayRef<Instanced> outcomes, Claim &claim) {
  const Finding &kept = *claim.main.finding;
  const auto rank = [&](const Instanced &other) {
    const Finding &finding = *other.finding;
    // To take a lock in another mode is not to forget its release.
    const bool keepsToo =
        claim.kind == Claim::Keeps && evidence.analysis.property.perThread &&
        !evidence.automaton.pushdown && !accepts(evidence, other.state);
    // Without the object, a caller cannot finish it.
    const bool isConfusing =
        other.state == claim.main.state || keepsToo
            ? finding.parting->handsBack && !kept.parting->handsBack
            : lookAlike(evidence.terms, kept, finding);
    const bool givesBack =
        other.state == other.entry && finding.effect.hasMoved;
    return std::tuple(isConfusing,
                      givesBack && isEarlierExit(evidence, kept, finding),
                      givesBack);
  };
  std::tuple best(false, false, false);
  for (const Instanced &other : outcomes)
    if (const auto found = rank(other);
        found > best && evidence.arePossible(other.finding)) {
      best = found;
      claim.other = other;
    }
  std::tie(claim.isConfusing, claim.isEarly, std::ignore) = best;
}

void findClaims(const Evidence &evidence, Configuration entry,
                llvm::ArrayRef<Instanced> outcomes, Opinion &opinion) {
  const Analysis &analysis = evidence.analysis;
  const bool isLock = analysis.property.perThread;
  const auto isFinished = [&](const Instanced &outcome) {
    return accepts(evidence, outcome.state);
  };
  const auto add = [&](Claim::Kind kind, const Instanced &outcome) {
    if (evidence.arePossible(outcome.finding))
      opinion.claims.push_back({kind, outcome});
  };
  if (accepts(evidence, entry)) {
    for (const Instanced &outcome : outcomes)
      if (!isFinished(outcome) && (isLock || !analysis.hasHandles) &&
          evidence.arePossible(outcome.finding))
        compare(evidence, outcomes,
                opinion.claims.emplace_back(Claim::Keeps, outcome));
    return;
  }
  const bool releases = llvm::any_of(outcomes, isFinished);
  opinion.releases |= releases;
  const bool restores = llvm::any_of(outcomes, [](const Instanced &outcome) {
    return outcome.state == outcome.entry && outcome.finding->effect.hasMoved;
  });
  for (const Instanced &outcome : outcomes) {
    const Parting &parting = *outcome.finding->parting;
    if (restores && outcome.state != entry &&
        (isLock || !analysis.hasHandles) &&
        evidence.arePossible(outcome.finding))
      compare(evidence, outcomes,
              opinion.claims.emplace_back(Claim::Needs, outcome));
    const bool isStored = analysis.hasHandles && !isLock && parting.holder;
    if (isFinished(outcome)) {
      if (isStored && !parting.isDropped &&
          analysis.program[parting.holder].isScoped)
        add(Claim::Dangles, outcome);
      continue;
    }
    opinion.releasesAtWill |= releases && !outcome.finding->effect.hasMoved;
    if (parting.isDropped)
      add(Claim::Drops, outcome);
    else if (releases && !isLock && !isStored && !parting.handsBack &&
             !restores)
      add(Claim::Varies, outcome);
  }
}

void findOwnClaims(const Evidence &evidence, llvm::ArrayRef<Instanced> outcomes,
                   Opinion &opinion) {
  const Analysis &analysis = evidence.analysis;
  for (Instanced outcome : outcomes) {
    if (!evidence.arePossible(outcome.finding))
      continue;
    if (!accepts(evidence, outcome.state)) {
      opinion.claims.push_back(
          {analysis.property.perThread ? Claim::Keeps : Claim::Parks, outcome});
    } else if (analysis.hasHandles && !evidence.isCallee &&
               outcome.state == outcome.entry &&
               refusesRelease(evidence, outcome.state)) {
      outcome.kind = Finding::Returned;
      opinion.charges.push_back({Charge::Error, outcome});
    }
  }
}

} // namespace pathverify
