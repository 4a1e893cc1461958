#include "verdict/Proof.h"

#include "report/Wording.h"
#include "transfer/Owners.h"
#include "verdict/Callbacks.h"
#include "verdict/Contracts.h"
#include "verdict/Explain.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {
namespace {

bool isSure(const Finding *finding) {
  return finding->effect.doubt == Doubt::None;
}

class ProofReader {
public:
  ProofReader(Analysis &analysis, const Root &root, bool isCallee,
              const Summary &summary)
      : analysis(analysis), program(analysis.program), root(root),
        isCallee(isCallee), summary(summary), terms(program.pointerBits),
        proof{&summary} {
    llvm::DenseMap<TermId, CellId> cells;
    ids = unpack(summary.terms, terms, cells);
    const auto map = [&](TermId packed) { return ids[packed.index]; };
    for (const Finding &packed :
         llvm::concat<const Finding>(summary.findings, summary.outcomes)) {
      Finding &finding = findings.emplace_back(packed);
      mapTerms(finding.effect, map);
      mapTerms(finding.guard, map);
    }
  }

  Proof read() {
    llvm::MapVector<TermId, std::vector<const Finding *>> byObject;
    for (const Subject &subject : summary.subjects)
      byObject[subject.identity];
    for (const Finding &finding : findings)
      if (finding.object)
        byObject[finding.object].push_back(&finding);
      else
        readAnonymous(finding);
    for (const auto [index, entry] : llvm::enumerate(byObject))
      readObject(index, entry.first, entry.second);
    if (summary.rows.empty() && summary.notes.has(Notes::UsesConstraint) &&
        !summary.notes.has(Notes::MayStop) && proof.gap.empty()) {
      proof.gap = "the constraints leave no run at all";
      unnamed.sources.add(FunctionId());
    }
    if (proof.suspects.empty() && unnamed.sources.all.empty())
      if (const FunctionId callback = findLateCallback(analysis, summary)) {
        addGap("unseen code may keep '" + program[callback].name +
                   "', and run it later on an object that is used here",
               {}, "");
        unnamed.sources.add(FunctionId());
      }
    if (!unnamed.sources.all.empty())
      proof.suspects.push_back(std::move(unnamed));
    proof.contract = llvm::join(contracts, "; ");
    return std::move(proof);
  }

private:
  Position placeOf(const Finding &finding) const {
    return program.source().position(
        finding.place == Span() ? program[root.function].span : finding.place);
  }

  void addGap(const std::string &reason, const Finding &finding,
              const std::string &name) {
    proof.isUnbounded |=
        finding.isUnbounded || finding.kind == Finding::Outcome;
    if (proof.gap.empty())
      proof.gap = withPlace(fillIn(reason, name), placeOf(finding));
  }

  void suspect(const Finding &finding) {
    if (proof.suspicion.line == 0)
      proof.suspicion = placeOf(finding);
  }

  void suspectUnnamed(const Sources &sources, bool isError) {
    unnamed.sources.add(sources);
    if (isError)
      unnamed.sourcesOfErrors.add(sources);
  }

  void readAnonymous(const Finding &finding) {
    suspectUnnamed(finding.sources, finding.isError() && isSure(&finding));
    if (finding.isError())
      suspect(finding);
    else
      addGap(finding.text, finding, nameOf(analysis, terms, {}, finding.name));
  }

  /// An object that is not a subject has only been given to the root's caller.
  void readObject(size_t index, TermId packed,
                  std::vector<const Finding *> own) {
    const Subject *subject =
        index < summary.subjects.size() ? &summary.subjects[index] : nullptr;
    const TermId identity = ids[packed.index];
    // Only a caller can know what its argument owns.
    if (isOwnerKey(terms, identity))
      return;
    const Automaton &automaton =
        analysis.automaton(subject ? subject->variant : own.front()->variant);
    const std::string name = nameOf(
        analysis, terms, identity, subject ? subject->name : own.front()->name);
    const Opinion opinion =
        judgeObject({analysis, terms, root, isCallee, automaton, std::move(own),
                     [](llvm::ArrayRef<const Finding *>) { return true; },
                     [](const Finding &) { return false; },
                     [](const Finding &) { return size_t{0}; }});
    Sources sources;
    bool isError = false;
    for (const Charge &charge : opinion.charges) {
      const Finding &finding = *charge.main.finding;
      if (charge.kind == Charge::Open)
        addGap(charge.reason, finding, name);
      else
        suspect(finding);
      sources.add(finding.sources);
      for (const Finding *ground : charge.grounds)
        sources.add(ground->sources);
      isError |= charge.kind != Charge::Open && isSure(&finding) &&
                 llvm::all_of(charge.grounds, isSure);
    }
    // What goes wrong between the calls is up to those that move the object.
    if (subject && !subject->movers.all.empty() &&
        llvm::is_contained(sources.all, FunctionId())) {
      llvm::erase(sources.all, FunctionId());
      sources.add(subject->movers);
    }
    if (!subject || terms.hasSomewhere(identity))
      suspectUnnamed(sources, isError);
    else if (!opinion.charges.empty())
      proof.suspects.push_back({index, sources, isError ? sources : Sources()});
    if (subject)
      addContract(*automaton.acceptor, *subject, opinion,
                  {.subject = index, .name = name});
  }

  void addContract(Acceptor &acceptor, const Subject &subject,
                   const Opinion &opinion, GivenObject object) {
    std::vector<Configuration> exits;
    bool givesBack = false;
    for (const Instanced &outcome : opinion.outcomes) {
      if (!llvm::is_contained(exits, outcome.state))
        exits.push_back(outcome.state);
      const bool isMoved = outcome.state != outcome.entry;
      givesBack |= outcome.finding->effect.hasMoved && !isMoved;
      object.isChanged |= isMoved;
      object.isKept |=
          isMoved && acceptor.acceptance(outcome.state) != Acceptance::Accepts;
    }
    object.isReleased =
        object.isChanged &&
        acceptor.acceptance(opinion.entry) != Acceptance::Accepts;
    object.isKept &=
        !givesBack && !object.isReleased && opinion.charges.empty();
    object.restsIn = subject.moves ? Configuration() : opinion.entry;
    const std::string contract =
        opinion.entry ? describeContract(object.name, acceptor, opinion.entry,
                                         opinion.isNeeded, exits)
                      : "the state that " + object.name +
                            " needs depends on the arguments";
    if (!contract.empty() && !llvm::is_contained(contracts, contract))
      contracts.push_back(contract);
    proof.objects.push_back(std::move(object));
  }

  Analysis &analysis;
  Program &program;
  const Root &root;
  bool isCallee;
  const Summary &summary;
  Terms terms;
  std::vector<TermId> ids;
  /// Their objects are still packed.
  std::deque<Finding> findings;
  std::vector<std::string> contracts;
  Suspect unnamed;
  Proof proof;
};

} // namespace

Sources Proof::sources() const {
  Sources all;
  for (const Suspect &suspect : suspects)
    all.add(suspect.sources);
  return all;
}

Proof readProof(Analysis &analysis, const Root &root, bool isCallee,
                const Summary &summary) {
  return ProofReader(analysis, root, isCallee, summary).read();
}

} // namespace pathverify
