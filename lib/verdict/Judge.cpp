#include "verdict/Judge.h"

#include "verdict/Assumptions.h"
#include "verdict/Explain.h"
#include "verdict/PathTesting.h"
#include "verdict/Stretches.h"

namespace pathverify {

/// Callers do not repeat a ruling that has taken this part of the budget.
constexpr size_t DearShare = 8;

void addViolation(Result &result, Violation violation) {
  result.verdict = Verdict::Violated;
  result.reason.clear();
  result.contract.clear();
  if (llvm::none_of(result.violations, [&](const Violation &other) {
        return other.position == violation.position &&
               other.message == violation.message;
      }))
    result.violations.push_back(std::move(violation));
}

namespace {

class RootJudge {
public:
  RootJudge(Analysis &analysis, const Root &root, bool isCallee,
            Treatments treatmentOf)
      : analysis(analysis), options(analysis.options), root(root),
        isCallee(isCallee), treatmentOf(treatmentOf) {}

  Ruling judge() {
    prove(Precision::Coarse);
    if (!proof.isSettled() && options.variableConstraints &&
        (notes().has(Notes::IsInexact) || notes().has(Notes::UsesStack)) &&
        !dearSource() && !inheritsDoubt())
      prove(Precision::Fine);
    if (!notes().has(Notes::MeetsEvent) && proof.holds() &&
        !analysis.calls.reach(root.function).hasEvents())
      return {.proof = std::move(proof)};
    confirmation = analysis.searches
                       ? analysis.searches->confirm(analysis, root, isCallee,
                                                    proof, treatmentOf)
                       : confirm(analysis, root, isCallee, proof, treatmentOf);
    if (confirmation.violations.empty() && confirmation.neededSolver &&
        !isDear() && proof.gap.empty() && !inheritsDoubt() &&
        options.variableConstraints)
      prove(Precision::Solved);
    // The start of the function may have given an object its trait.
    if (!proof.holds() &&
        (confirmation.violations.empty() || confirmation.isIncomplete) &&
        !notes().has(Notes::AssumesTrait) && options.variableConstraints &&
        options.method == Options::Method::Auto)
      confirmStretches(analysis, root.function, *proof.summary, treatmentOf,
                       confirmation);
    conclude();
    result.assumptions = describeAssumptions(analysis, root, notes());
    const bool wasDear = !proof.holds() && isDear();
    return {std::move(result),
            !proof.holds() &&
                (confirmation.isIncomplete || !confirmation.doubt.empty()),
            std::move(confirmation.causes), std::move(proof), wasDear};
  }

private:
  const Notes &notes() const { return proof.summary->notes; }
  bool isFinite() const {
    return !notes().has(Notes::UsesStack) && !notes().has(Notes::UsesGeneral);
  }

  void prove(Precision precision) {
    SummaryKey key{
        root.function, analysis.propertyId, precision, {.kind = root.kind}};
    const Summary *summary = &analysis.summaries.summaryOf(analysis, key);
    // Its callers may test what it returns.
    key.context.isResultTested =
        summary->wishesResultUse && root.kind == Root::Callable;
    key.context.isRoot = summary->wishesRoot;
    if (key.context.isResultTested || key.context.isRoot)
      summary = &analysis.summaries.summaryOf(analysis, key);
    proof = readProof(analysis, root, isCallee, *summary);
    work += precision == Precision::Coarse ? 0 : proof.summary->work;
  }

  bool isDear() const {
    return confirmation.skipsCallee ||
           work + confirmation.work > options.budget / DearShare ||
           (proof.summary->isGivenUp && notes().has(Notes::RanOutOfBudget));
  }

  /// A callee that the proof fails on, and that much work has not proved.
  FunctionId dearSource() const {
    for (const FunctionId source : proof.sources().all)
      if (source && treatmentOf(source) != Treatment::Enter)
        return source;
    return {};
  }

  /// Whether the proof fails on something that a callee does by itself, and
  /// that the callee's finer summary has too. The root's would then be of no
  /// use.
  bool inheritsDoubt() const {
    const auto isCalleesOwn = [](const Finding &finding) {
      return !finding.object && !finding.isForRoots;
    };
    return llvm::any_of(proof.summary->findings, [&](const Finding &finding) {
      const FunctionId callee = finding.site.function;
      if (!isCalleesOwn(finding) || callee == root.function ||
          !analysis.isEventful(callee) ||
          !standsAlone(analysis.program[callee]))
        return false;
      const Summary &finer = analysis.summaries.summaryOf(
          analysis, {callee, analysis.propertyId, Precision::Fine});
      return finer.wishes.empty() &&
             llvm::any_of(finer.findings, [&](const Finding &same) {
               return isCalleesOwn(same) && same.kind == finding.kind &&
                      (same.kind == Finding::Gap || same.guard.empty());
             });
    });
  }

  Method method() const {
    if (options.method == Options::Method::Paths)
      return Method::FinitePaths;
    if (isFinite() ||
        (options.method == Options::Method::Propagate &&
         !(notes().has(Notes::UsesStack) && notes().has(Notes::GoesRound))))
      return Method::StatePropagation;
    if (proof.holds() ? hasFinitePaths(analysis, root, *proof.summary)
                      : !notes().has(Notes::RanOutOfBudget) &&
                            !notes().has(Notes::GoesRound))
      return Method::FinitePaths;
    return notes().has(Notes::UsesGeneral) ? Method::StatePropagation
                                           : Method::StackSummaries;
  }

  std::string reason() const {
    if (!confirmation.doubt.empty() || !proof.gap.empty())
      return confirmation.doubt.empty() ? proof.gap : confirmation.doubt;
    if (const FunctionId callee = dearSource())
      return withPlace("it calls '" + analysis.program[callee].name +
                           "', which is not proved",
                       proof.suspicion);
    return withPlace(
        confirmation.ranOutOfBudget
            ? "the search for a bad path ran out of its budget of steps"
        : options.variableConstraints
            ? "a bad path seems impossible, but that could not be proved of "
              "all paths like it"
            : "a bad path is impossible, but variable constraints are off",
        proof.suspicion);
  }

  bool wantsTesting() const {
    if (options.method == Options::Method::Test)
      return true;
    return options.method == Options::Method::Auto && !proof.holds() &&
           notes().has(Notes::GoesRound) && confirmation.doubt.empty() &&
           !confirmation.ranOutOfBudget && !confirmation.skipsCallee &&
           (!isFinite() ||
            (proof.isUnbounded &&
             analysis.property.acceptor->power() != Acceptor::Power::Finite));
  }

  void conclude() {
    result.method = method();
    std::string tested;
    if (confirmation.violations.empty() && wantsTesting())
      tested = testPaths(analysis, root, isCallee, confirmation);
    if (!tested.empty() || options.method == Options::Method::Test)
      result.method = Method::PathTesting;
    for (Violation &violation : confirmation.violations)
      addViolation(result, std::move(violation));
    if (!result.violations.empty())
      return;
    if (options.method == Options::Method::Paths &&
        !hasFinitePaths(analysis, root, *proof.summary)) {
      result.reason = "finite-path verification needs code whose events are in "
                      "no loop or recursion";
    } else if (!tested.empty() && confirmation.doubt.empty()) {
      result.verdict = Verdict::Tested;
      result.reason = tested;
    } else if (proof.holds() && options.method != Options::Method::Test) {
      result.verdict = Verdict::Verified;
      result.contract = proof.contract;
    } else {
      result.reason = reason();
      result.doubtfulPath = std::move(confirmation.doubtfulPath);
    }
  }

  Analysis &analysis;
  const Options &options;
  const Root &root;
  bool isCallee;
  Treatments treatmentOf;
  /// Of the finer summaries.
  size_t work = 0;
  Proof proof;
  Confirmation confirmation;
  Result result;
};

} // namespace

Ruling judgeOwnThread(Analysis &analysis, const Root &root, bool isCallee,
                      Treatments treatmentOf) {
  return RootJudge(analysis, root, isCallee, treatmentOf).judge();
}

} // namespace pathverify
