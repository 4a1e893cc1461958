#include "report/Ratchet.h"
#include "report/Fingerprint.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include <fmt/format.h>
#include <map>

namespace pathverify {
namespace {

std::string quoteContract(const std::string &contract) {
  return contract.empty() ? "none" : '"' + contract + '"';
}

class Ratchet {
public:
  explicit Ratchet(Report &report) : report(report) {
    for (const Warning &warning : report.warnings) {
      const Message &message = warning.message;
      const bool isKnown = warning.status == Warning::Status::Known;
      if (message.violation && isKnown)
        known.insert(
            defectOf(message.property, message.position, message.text));
      else if (!message.violation && !isKnown)
        warnedAt.emplace(message.property, message.position);
    }
  }

  void compare(const KnownProof &proof, const Successor &successor) {
    if (!successor.result) {
      if (successor.isComparable)
        warnOfNoEvents(proof, successor);
      return;
    }
    const Result &result = report.results[*successor.result];
    if (result.verdict == Verdict::Violated)
      warnOfViolation(successor);
    else if (result.verdict != Verdict::Verified)
      warnOfLoss(successor, result.verdict == Verdict::Tested
                                ? "it is only tested"
                                : result.reason);
    else if (successor.isComparable &&
             !isSameContract(proof.contract, asUtf8(result.contract)))
      warn(*successor.result, successor.root, Warning::Slip::ChangedContract,
           fmt::format("the contract of '{}' has changed from {} to {}",
                       result.function, quoteContract(proof.contract),
                       quoteContract(result.contract)));
  }

private:
  /// A new violation speaks for itself, and a silenced one is accepted. One in
  /// the baseline would hide that this function has come to reach it.
  void warnOfViolation(const Successor &successor) {
    const Result &result = report.results[*successor.result];
    if (!llvm::all_of(result.violations, std::mem_fn(&Violation::suppressed)))
      return;
    for (const Violation &violation : result.violations)
      if (known.contains(
              defectOf(result.property, violation.position, violation.message)))
        return warnOfLoss(successor,
                          fmt::format("it reaches a known warning ({}:{})",
                                      violation.position.file,
                                      violation.position.line));
  }

  void warnOfLoss(const Successor &successor, const std::string &why) {
    const Result &result = report.results[*successor.result];
    warn(*successor.result, successor.root, Warning::Slip::LostProof,
         fmt::format("'{}' is no longer proved in '{}'{}{}", result.property,
                     result.function, why.empty() ? "" : ": ", why));
  }

  /// Every warning has a result, so the function gets one.
  void warnOfNoEvents(const KnownProof &proof, const Successor &successor) {
    Result result = successor.root->blank;
    result.verdict = Verdict::Verified;
    result.reason = "it reaches no event";
    result.suppressed = false;
    for (PropertySummary &property : report.summary)
      property.verified += property.name == result.property ? 1 : 0;
    std::string text = fmt::format("'{}' no longer reaches an event of '{}'",
                                   result.function, result.property);
    report.results.push_back(std::move(result));
    const bool hadContract = !proof.contract.empty();
    warn(report.results.size() - 1, successor.root,
         hadContract ? Warning::Slip::ChangedContract
                     : Warning::Slip::LostProof,
         text + (hadContract
                     ? "; its contract was " + quoteContract(proof.contract)
                     : ", which was proved in it"));
  }

  /// Once for all the instantiations of a template, and not beside `strict`.
  void warn(size_t index, const WatchedRoot *root, Warning::Slip slip,
            std::string text) {
    Result &result = report.results[index];
    if (!warnedAt.emplace(result.property, result.position).second)
      return;
    const bool isSilenced = root && root->blank.suppressed;
    result.suppressed = isSilenced;
    report.warnings.push_back({.message = {.position = result.position,
                                           .text = std::move(text),
                                           .property = result.property,
                                           .result = index,
                                           .suppressed = isSilenced,
                                           .isSpared = root && root->isSpared},
                               .status = isSilenced ? Warning::Status::Silenced
                                                    : Warning::Status::New,
                               .slip = slip});
  }

  Report &report;
  std::set<Defect> known;
  /// The functions that have a warning at their names, by property.
  std::set<std::pair<std::string, Position>> warnedAt;
};

} // namespace

void applyRatchet(llvm::ArrayRef<KnownProof> proofs, Report &report,
                  WasSearched wasSearched) {
  const auto successors = findSuccessors(proofs, report, wasSearched);
  std::multimap<Position, std::pair<const KnownProof *, Successor>>
      inSourceOrder;
  for (const auto [proof, successor] : llvm::zip(proofs, successors))
    if (proof.isProved && successor)
      inSourceOrder.insert({successor->result
                                ? report.results[*successor->result].position
                                : successor->root->blank.position,
                            {&proof, *successor}});
    else if (proof.isProved && wasLookedFor(proof, wasSearched))
      ++report.absentProofs;
  Ratchet ratchet(report);
  for (const auto &[proof, successor] : llvm::make_second_range(inSourceOrder))
    ratchet.compare(*proof, successor);
  report.sortWarnings();
  addFingerprints(report);
}

} // namespace pathverify
