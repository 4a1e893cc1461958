#include "engine/Accidents.h"

#include "engine/Explain.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Pairs of exits examined in one round.
constexpr unsigned MaxExitPairs = 64;

static const Exit *rootExitOf(const Run &run, const Finding &finding) {
  return finding.function == run.root.function
             ? run.analysis.program.body(finding.function)[finding.node]
                   .as<Exit>()
             : nullptr;
}

namespace {
/// What a result tells the caller. Some use a positive number for an error,
/// some for a count or for `true`.
enum class Tidings : uint8_t { Failure, Positive, Success };
} // namespace

static Tidings tidingsOf(const Run &run, const Finding &finding) {
  const ScalarType type = run.analysis.program[run.root.function].resultType;
  const Exit *exit = rootExitOf(run, finding);
  const auto sign = finding.move.choices.resultSign;
  if (exit && exit->byException)
    return Tidings::Failure;
  if (type.bits == 0)
    return Tidings::Success;
  if (!sign || *sign < 0)
    return Tidings::Failure;
  if (type.isPointer || type.bits == 1)
    return *sign == 0 ? Tidings::Failure : Tidings::Success;
  return *sign == 0 ? Tidings::Success : Tidings::Positive;
}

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

/// The tests on nothing but the root's arguments, and what they show.
static Facts argumentFacts(Terms &terms, const PathCondition &condition,
                           std::vector<size_t> &tests) {
  Facts facts;
  for (const auto [index, test] : llvm::enumerate(condition.tests))
    if (test.isDecisive && terms.leaves(test.term).size() == 1 &&
        terms.isStable(test.term) && facts.assume(terms, test.term, true))
      tests.push_back(index);
  return facts;
}

/// Whether `kept` is the function's last `return`, of a positive constant. In C
/// that may well mean `true`.
static bool mayMeanTrue(Cases &cases, const Finding &kept) {
  Program &program = cases.run.analysis.program;
  const Body &body = program.body(cases.run.root.function);
  if (!rootExitOf(cases.run, kept) || !body.result)
    return false;
  const auto lineOf = [&](const Node &node) {
    return program.source().position(node.span).line;
  };
  for (const Step &step : llvm::reverse(cases.examine(kept).path)) {
    const Node &node = program.body(step.function)[step.node];
    const auto *assign = node.as<Assign>();
    if (!assign || assign->cell != body.result)
      continue;
    const Expr &value = program[assign->value];
    return value.op == Op::Constant && value.value == 1 &&
           llvm::none_of(body.nodes, [&](const Node &other) {
             const auto *later = other.as<Assign>();
             return later && later->cell == body.result &&
                    lineOf(other) > lineOf(node);
           });
  }
  return false;
}

/// Whether the two paths are apart only because of a flag among the arguments.
/// If that is not tracked yet, it will be.
static bool obeyFlag(Cases &cases, const Finding &kept, const Finding &given) {
  Terms &terms = cases.run.analysis.terms;
  const PathCondition &first = cases.examine(kept).condition;
  const PathCondition &second = cases.examine(given).condition;
  std::vector<size_t> firstTests;
  std::vector<size_t> secondTests;
  if (!differInFlag(terms, argumentFacts(terms, first, firstTests),
                    argumentFacts(terms, second, secondTests)))
    return false;
  const bool isNews = cases.refinement.keepArguments(first, firstTests);
  if (!cases.refinement.keepArguments(second, secondTests) && !isNews)
    cases.leaveOpen("the exits disagree, perhaps as an argument asks", kept);
  return true;
}

/// True if `kept` is settled, whatever other exits there are. If the pair is
/// not `isTelling`, a disagreement is a doubt and no more.
static bool judgePair(Cases &cases, const Finding &kept, const Finding &given,
                      bool isTelling, unsigned &pairsLeft) {
  const Run &run = cases.run;
  const Tidings whenKept = tidingsOf(run, kept);
  const Tidings whenGiven = tidingsOf(run, given);
  // Zero is no success if the function's last word is `true`.
  const bool mayMeanFalse = isTelling && whenKept == Tidings::Success &&
                            whenGiven == Tidings::Positive &&
                            kept.node != given.node &&
                            mayMeanTrue(cases, given);
  isTelling &= !mayMeanFalse;
  if ((whenKept > whenGiven && !mayMeanFalse) ||
      (!isTelling && !cases.judgement.reason.empty()))
    return false;
  const bool isErrorReturn = kept.node != given.node && whenKept < whenGiven;
  const bool isTracked =
      differInFlag(run.analysis.terms, kept.arguments, given.arguments);
  if (isTracked && !(isErrorReturn && isTelling))
    return false;
  if (pairsLeft == 0) {
    cases.leaveOpen("too many exits disagree to examine them all", kept);
    return true;
  }
  --pairsLeft;
  if (!cases.confirm(kept, isTelling) ||
      (whenKept == Tidings::Success &&
       cases.examine(kept).condition.returnsObject))
    return true;
  if (!cases.confirm(given, /*mindsDoubt=*/false) ||
      (!(isErrorReturn && isTelling) && obeyFlag(cases, kept, given)))
    return false;
  if (!isTelling || (isErrorReturn && mayMeanTrue(cases, kept)))
    cases.leaveOpen("the exits disagree, perhaps on purpose", kept);
  else
    cases.convict(explainAccident(run, kept, cases.examine(kept).path, given),
                  {&kept, &given});
  return true;
}

/// Whether `kept` and `other` are worth comparing although `other` does not
/// give back what it took. A wrapper may well act on some paths only, but then
/// its result should not say the opposite.
static bool isOdd(const Run &run, const Finding &kept, const Finding &other) {
  if (other.object.changed)
    return !kept.object.accepts() &&
           other.object.current != kept.object.current;
  return run.analysis.property.perThread && !kept.object.accepts() &&
         tidingsOf(run, kept) == Tidings::Failure &&
         kept.move.choices.resultSign &&
         tidingsOf(run, other) == Tidings::Success;
}

void judgeExits(Cases &cases, Configuration entry) {
  const Run &run = cases.run;
  std::vector<const Finding *> keeping;
  std::vector<const Finding *> giving;
  std::vector<const Finding *> idle;
  for (const Finding &finding : run.findings) {
    const Object &object = finding.object;
    if (finding.kind != Finding::Outcome ||
        (object.acceptor && object.entry != entry))
      continue;
    (!object.changed           ? idle
     : object.current == entry ? giving
                               : keeping)
        .push_back(&finding);
  }

  unsigned pairsLeft = MaxExitPairs;
  for (const Finding *kept : keeping) {
    const auto isSettledBy = [&](const Finding *given) {
      return !(kept->object.accepts() && given->object.accepts()) &&
             judgePair(cases, *kept, *given, true, pairsLeft);
    };
    if (llvm::any_of(giving, isSettledBy))
      continue;
    for (const Finding *other : llvm::concat<const Finding *>(keeping, idle)) {
      if (isOdd(run, *kept, *other))
        judgePair(cases, *kept, *other, false, pairsLeft);
      // An error return that keeps a lock which the normal return releases.
      else if (run.analysis.property.perThread && !other->object.changed &&
               kept->object.accepts() &&
               tidingsOf(run, *other) < tidingsOf(run, *kept) &&
               other->node != kept->node)
        judgePair(cases, *other, *kept, false, pairsLeft);
    }
  }
}

} // namespace pathverify
