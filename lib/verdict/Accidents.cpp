#include "verdict/Accidents.h"

#include "llvm/ADT/STLExtras.h"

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

namespace {

/// What a result tells the caller. Some use a positive number for an error,
/// some for a count or for `true`.
enum class Status : uint8_t { Failure, Positive, Success };

class ExitJudge {
public:
  ExitJudge(const Evidence &evidence, std::vector<Charge> &charges)
      : evidence(evidence), program(evidence.analysis.program),
        root(evidence.root.function), charges(charges) {}

  void judge(llvm::ArrayRef<Instanced> outcomes) {
    std::vector<Instanced> keeping;
    std::vector<Instanced> giving;
    std::vector<Instanced> idle;
    for (const Instanced &outcome : outcomes)
      (!outcome.finding->effect.hasMoved ? idle
       : outcome.state == outcome.entry  ? giving
                                         : keeping)
          .push_back(outcome);
    for (const Instanced &kept : keeping) {
      if (llvm::any_of(giving, [&](const Instanced &given) {
            return !(accepts(kept) && accepts(given)) &&
                   judgePair(kept, given, true);
          }))
        continue;
      for (const Instanced &other : llvm::concat<Instanced>(keeping, idle)) {
        if (isOdd(kept, other))
          judgePair(kept, other, false);
        // An error return that keeps a lock which the normal return releases.
        else if (evidence.analysis.property.perThread &&
                 !other.finding->effect.hasMoved && accepts(kept) &&
                 statusOf(other) < statusOf(kept) &&
                 other.finding->site != kept.finding->site)
          judgePair(other, kept, false);
      }
    }
  }

private:
  bool accepts(const Instanced &outcome) const {
    return evidence.automaton.acceptor->acceptance(outcome.state) ==
           Acceptance::Accepts;
  }

  const Exit *exitOf(const Finding &finding) const {
    return finding.site.function == root
               ? program.body(root)[finding.site.node].as<Exit>()
               : nullptr;
  }

  Status statusOf(const Instanced &outcome) const {
    const ScalarType type = program[root].resultType;
    const Exit *exit = exitOf(*outcome.finding);
    const auto sign = outcome.finding->resultSign;
    if (exit && exit->byException)
      return Status::Failure;
    if (type.bits == 0)
      return Status::Success;
    if (!sign || *sign < 0)
      return Status::Failure;
    if (type.isPointer || type.bits == 1)
      return *sign == 0 ? Status::Failure : Status::Success;
    return *sign == 0 ? Status::Success : Status::Positive;
  }

  /// Whether it is the function's last `return`, of 1. In C that may well mean
  /// `true`.
  bool mayMeanTrue(const Finding &outcome) const {
    if (!outcome.returnsOne || !exitOf(outcome))
      return false;
    const Body &body = program.body(root);
    const auto lineOf = [&](const Node &node) {
      return program.source().position(node.span).line;
    };
    return llvm::none_of(body.nodes, [&](const Node &other) {
      const auto *later = other.as<Assign>();
      return later && later->cell == body.result &&
             lineOf(other) > lineOf(body[outcome.site.node]);
    });
  }

  /// True if `kept` is settled, whatever other exits there are. If the pair is
  /// not `isTelling`, a disagreement is a doubt and no more.
  bool judgePair(const Instanced &kept, const Instanced &given,
                 bool isTelling) {
    const Status whenKept = statusOf(kept);
    const Status whenGiven = statusOf(given);
    const bool areTwoExits = kept.finding->site != given.finding->site;
    // Zero is no success if the function's last word is `true`.
    const bool mayMeanFalse = isTelling && whenKept == Status::Success &&
                              whenGiven == Status::Positive && areTwoExits &&
                              mayMeanTrue(*given.finding);
    isTelling &= !mayMeanFalse;
    const bool isErrorReturn = areTwoExits && whenKept < whenGiven;
    if ((whenKept > whenGiven && !mayMeanFalse) || (!isTelling && isOpen) ||
        (!(isErrorReturn && isTelling) &&
         differInFlag(evidence.terms, kept.finding->guard,
                      given.finding->guard)))
      return false;
    if ((whenKept == Status::Success && kept.finding->returnsObject) ||
        !evidence.arePossible(kept.finding))
      return true;
    if (!evidence.arePossible(given.finding))
      return false;
    if (isTelling && !(isErrorReturn && mayMeanTrue(*kept.finding)))
      charges.push_back({Charge::Accident, kept, given});
    else if (!std::exchange(isOpen, true))
      charges.push_back({.kind = Charge::Open,
                         .main = kept,
                         .reason = "the exits disagree, perhaps on purpose"});
    return true;
  }

  /// Whether `kept` and `other` are worth comparing although `other` does not
  /// give back what it took. A wrapper may well act on some paths only, but
  /// then its result should not say the opposite.
  bool isOdd(const Instanced &kept, const Instanced &other) const {
    if (other.finding->effect.hasMoved)
      return !accepts(kept) && other.state != kept.state;
    return evidence.analysis.property.perThread && !accepts(kept) &&
           statusOf(kept) == Status::Failure && kept.finding->resultSign &&
           statusOf(other) == Status::Success;
  }

  const Evidence &evidence;
  Program &program;
  FunctionId root;
  std::vector<Charge> &charges;
  bool isOpen = false;
};

} // namespace

void findAccidents(const Evidence &evidence, llvm::ArrayRef<Instanced> outcomes,
                   std::vector<Charge> &charges) {
  ExitJudge(evidence, charges).judge(outcomes);
}

} // namespace pathverify
