#include "verdict/Proof.h"

#include "constraints/Values.h"
#include "graph/Liveness.h"
#include "report/Wording.h"
#include "transfer/Owners.h"
#include "verdict/Callbacks.h"
#include "verdict/Contracts.h"
#include "verdict/Explain.h"
#include "verdict/Promises.h"
#include "verdict/Spelling.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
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
        isCallee(isCallee), summary(summary),
        terms(program.pointerBits, !analysis.property.isCounted),
        proof{&summary} {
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
    for (const CellId kept : summary.notes.keptUnnamed)
      proof.uses.push_back({.declared = {kept, kept}, .isKeptUnnamed = true});
    if (summary.rows.empty() && summary.notes.has(Notes::UsesConstraint) &&
        !summary.notes.has(Notes::MayStop) && proof.gap.empty()) {
      proof.gap = "the constraints leave no run at all";
      unnamed.sources.add(FunctionId());
    }
    if (proof.holds() && unnamed.sources.all.empty())
      if (const std::string doubt =
              doubtAboutCallbacks(analysis, root.function, summary);
          !doubt.empty()) {
        addGap(doubt, {}, "");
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
    // An access that is not followed hides no bad path that a search could
    // find.
    if (finding.isError() || summary.isGivenUp ||
        !analysis.property.observesLocks || finding.name != Span())
      suspectUnnamed(finding.sources, finding.isError() && isSure(&finding));
    if (finding.isError())
      suspect(finding);
    else
      addGap(finding.text, finding, nameOf(analysis, terms, {}, finding.name));
  }

  /// A callee spells the object with its own parameters.
  std::string nameOfSubject(const Subject &subject, TermId identity) const {
    const Body &body = program.body(root.function);
    const auto spellsIt = [&](const Node &node) {
      const auto *call = node.as<Call>();
      return call && llvm::any_of(call->arguments, [&](const Argument &one) {
               return one.span == subject.name;
             });
    };
    const std::string path = llvm::any_of(body.nodes, spellsIt)
                                 ? ""
                                 : AccessPaths{program, body, terms, cells}.of(
                                       identity, subject.declared);
    return path.empty() ? nameOf(analysis, terms, identity, subject.name)
                        : "'" + path + "'";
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
    const std::string name =
        subject ? nameOfSubject(*subject, identity)
                : nameOf(analysis, terms, identity, own.front()->name);
    const std::vector<Promise> promises =
        subject && hasPromises(analysis, root.function)
            ? promisesFor(analysis, root.function, summary, index)
            : std::vector<Promise>();
    const Opinion opinion =
        judgeObject({analysis, terms, root, isCallee, automaton, std::move(own),
                     [](llvm::ArrayRef<const Finding *>) { return true; },
                     [](const Finding &) { return false; },
                     [](const Finding &) { return size_t{0}; }, promises});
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
    if (subject && terms.hasSomewhere(identity) && !opinion.charges.empty())
      unnamed.elements.push_back(subject->declared);
    if (!subject || terms.hasSomewhere(identity))
      suspectUnnamed(sources, isError);
    else if (!opinion.charges.empty())
      proof.suspects.push_back({index, sources, isError ? sources : Sources()});
    const std::string contract =
        subject ? contractOf(*automaton.acceptor, opinion, name) : "";
    if (!contract.empty() && !llvm::is_contained(contracts, contract))
      contracts.push_back(contract);
    if (subject)
      proof.objects.push_back(
          {index, subject->moves ? Configuration() : opinion.entry});
    Use use{.name = name,
            .contract =
                contract.empty() ? "leaves " + name + " unfinished" : contract};
    if (subject)
      describeSubject(index, identity, opinion, use);
    addUse(opinion, std::move(use));
  }

  static std::string contractOf(Acceptor &acceptor, const Opinion &opinion,
                                const std::string &name) {
    if (!opinion.entry)
      return "the state that " + name + " needs depends on the arguments";
    llvm::SmallSetVector<Configuration, 2> exits;
    for (const Instanced &outcome : opinion.outcomes)
      exits.insert(outcome.state);
    return describeContract(name, acceptor, opinion.entry, opinion.isNeeded,
                            exits.getArrayRef());
  }

  void describeSubject(size_t index, TermId identity, const Opinion &opinion,
                       Use &use) {
    const Subject &subject = summary.subjects[index];
    const Term &origin = terms[rootOf(terms, identity)];
    use.subject = index;
    use.declared = subject.declared;
    use.holder = cells.lookup(identity);
    use.isParameter = terms[identity].kind == Term::Input;
    use.isOutOfReach =
        origin.kind == Term::Global && program[origin.cell()].isScoped &&
        llvm::any_of(program.body(root.function).nodes, [&](const Node &node) {
          return namesVariable(node, origin.cell());
        });
    use.isMovedHere = !subject.movers.all.empty();
    use.isUnclear = subject.isLeftMoved &&
                    (!opinion.charges.empty() || terms.hasSomewhere(identity));
  }

  bool namesVariable(const Node &node, CellId variable) const {
    bool names = false;
    for (const ExprId operand : operandsOf(node))
      program.walk(operand, [&](const Expr &expr) {
        names |= expr.op == Op::VariableAddress && expr.cell() == variable;
      });
    return names;
  }

  void addUse(const Opinion &opinion, Use use) {
    use.releases = opinion.releases;
    use.releasesAtWill = opinion.releasesAtWill;
    use.handsBack = !opinion.claims.empty();
    bool isMixed = false;
    for (const Claim &claim : opinion.claims) {
      const Finding &finding = *claim.main.finding;
      if (use.kinds.empty())
        use.place = placeOf(finding);
      if (!use.claims(claim.kind))
        use.kinds.push_back(claim.kind);
      use.handsBack &= claim.kind == Claim::Keeps && finding.parting->handsBack;
      use.isConfusing |= claim.isConfusing;
      use.isEarly |= claim.isEarly;
      use.mayBeIdle |= claim.mayBeIdle;
      const bool givesBack =
          claim.other.finding && claim.other.finding->effect.hasMoved;
      use.givesBack |= givesBack;
      use.givesBackLast |= givesBack && (claim.isConfusing || claim.isEarly);
      isMixed |= claim.other.finding || claim.kind == Claim::Varies ||
                 claim.kind == Claim::Drops;
      if (!use.subject && finding.parting) {
        use.declared = finding.parting->declared;
        use.holder = finding.parting->holder;
        use.mayReplace |= finding.parting->isDropped;
        use.isOutOfReach = use.holder && program[use.holder].isScoped;
      }
    }
    if (isMixed && use.subject && opinion.charges.empty() &&
        !terms.hasSomewhere(ids[summary.subjects[*use.subject].identity.index]))
      proof.suspects.push_back({.subject = use.subject,
                                .sources = {{FunctionId()}},
                                .isOnlyClaimed = true});
    if (use.subject ? use.isMovedHere || !use.kinds.empty()
                    : !use.kinds.empty())
      proof.uses.push_back(std::move(use));
  }

  Analysis &analysis;
  Program &program;
  const Root &root;
  bool isCallee;
  const Summary &summary;
  Terms terms;
  std::vector<TermId> ids;
  llvm::DenseMap<TermId, CellId> cells;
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
