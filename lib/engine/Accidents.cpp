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

/// Whether the path returns a zero status, a non-null pointer or `true`.
static bool succeeds(const Run &run, const Finding &finding) {
  const ScalarType type = run.analysis.program[run.root.function].resultType;
  const Exit *exit = rootExitOf(run, finding);
  if (exit && exit->byException)
    return false;
  if (type.bits == 0)
    return true;
  const bool isStatus = !type.isPointer && type.bits != 1;
  return finding.move.choices.resultIsZero == std::optional(isStatus);
}

/// Whether the fact is about an argument, or some of its bits, being zero.
static bool isFlag(const Terms &terms, TermId id) {
  const Term *term = &terms[terms.unconverted(id)];
  if (term->is(Op::And) && terms.constantValue(term->right))
    term = &terms[terms.unconverted(term->left)];
  return term->kind == Term::Input && !term->type.isPointer;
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

/// True if `kept` is settled, whatever other exits there are.
static bool judgePair(Cases &cases, const Finding &kept, const Finding &given,
                      unsigned &pairsLeft) {
  const Run &run = cases.run;
  const bool isKeptOnSuccess = succeeds(run, kept);
  if ((kept.object.accepts() && given.object.accepts()) ||
      (isKeptOnSuccess && !succeeds(run, given)))
    return false;
  const bool isErrorReturn =
      kept.node != given.node && !isKeptOnSuccess && succeeds(run, given);
  if (!isErrorReturn &&
      differInFlag(run.analysis.terms, kept.arguments, given.arguments))
    return false;
  if (pairsLeft == 0) {
    cases.leaveOpen("too many exits disagree to examine them all", kept);
    return true;
  }
  --pairsLeft;
  if (!cases.confirm(kept))
    return true;
  if (!cases.confirm(given, /*mindsDoubt=*/false) ||
      (!isErrorReturn && obeyFlag(cases, kept, given)))
    return false;
  if (isErrorReturn && mayMeanTrue(cases, kept))
    cases.leaveOpen("the exits disagree, perhaps as the result tells", kept);
  else
    cases.convict(explainAccident(run, kept, cases.examine(kept).path, given),
                  {&kept, &given});
  return true;
}

void judgeExits(Cases &cases, Configuration entry) {
  std::vector<const Finding *> keeping;
  std::vector<const Finding *> giving;
  for (const Finding &finding : cases.run.findings)
    if (finding.kind == Finding::Outcome && finding.object.entry == entry &&
        finding.object.changed)
      (finding.object.current == entry ? giving : keeping).push_back(&finding);

  unsigned pairsLeft = MaxExitPairs;
  for (const Finding *kept : keeping)
    for (const Finding *given : giving)
      if (judgePair(cases, *kept, *given, pairsLeft))
        break;
}

} // namespace pathverify
