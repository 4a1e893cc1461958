#include "verdict/Confirm.h"

#include "engine/StatePropagation.h"
#include "report/Wording.h"
#include "transfer/Blocks.h"
#include "transfer/Objects.h"
#include "verdict/Contracts.h"
#include "verdict/Explain.h"
#include "verdict/PathDoubts.h"
#include "verdict/Promises.h"
#include <set>

namespace pathverify {

/// Each search is this much wider than the one before.
constexpr size_t FirstWidth = Search::MinWidth, Widening = 6;

/// The outermost operation in `id` that the model leaves open.
static TermId opaquePart(const Terms &terms, TermId id, unsigned depth = 4) {
  if (!id || depth == 0 || terms[id].kind != Term::Operation)
    return {};
  if (terms[id].op == Op::Opaque)
    return terms[id].value >= 0 ? id : TermId();
  const TermId left = opaquePart(terms, terms[id].left, depth - 1);
  return left ? left : opaquePart(terms, terms[id].right, depth - 1);
}

/// Whether two tests apply different operations of that kind, such as
/// comparisons of floats, to one value.
static bool relatesOpaqueValues(const Terms &terms,
                                llvm::ArrayRef<TermId> conditions) {
  llvm::SmallVector<TermId> parts;
  for (const TermId condition : conditions)
    if (const TermId part = opaquePart(terms, condition);
        part && !llvm::is_contained(parts, part))
      parts.push_back(part);
  return llvm::any_of(parts, [&](TermId part) {
    return (terms.leaves(part).empty() && !terms.readsInitialMemory(part)) ||
           llvm::any_of(parts, [&](TermId other) {
             return other != part &&
                    llvm::any_of(
                        std::array{terms[part].left, terms[part].right},
                        [&](TermId operand) {
                          return operand && !terms.constantValue(operand) &&
                                 terms.contains(other, operand);
                        });
           });
  });
}

namespace {

static bool isVariable(const ValueSet &result) {
  return !result.empty() && !result.single();
}

/// What a search is to show, beside errors.
struct Brief {
  bool isCallee = false;
  std::vector<Promise> promises;
  /// If set, only that is shown.
  const Accusation *accusation = nullptr;
};

class SearchJudge {
public:
  SearchJudge(Search &search, const Brief &brief, Confirmation &out)
      : search(search), run(search.run), analysis(run.analysis),
        terms(run.terms), brief(brief), out(out) {}

  void judge() {
    // Paths make their own leaves, so an object is known by its shape.
    llvm::MapVector<uint64_t, std::vector<const Finding *>> byObject;
    for (const Witness &witness : search.witnesses) {
      const Finding &finding = witness.finding;
      witnesses[&finding] = &witness;
      if (finding.object)
        byObject[(terms.shape(finding.object) >> 2U) ^
                 (finding.effect.isKnown ? 1 : 0)]
            .push_back(&finding);
      else if (!brief.accusation && !run.guessesOpeners)
        leaveOpen(finding.text, {&finding}, !run.skipsCallee);
    }
    for (const auto &findings : llvm::make_second_range(byObject)) {
      const Automaton &automaton =
          analysis.automaton(findings.front()->variant);
      const Opinion opinion =
          judgeObject({analysis,
                       terms,
                       {run.root.function, run.kind},
                       brief.isCallee,
                       automaton,
                       findings,
                       [&](llvm::ArrayRef<const Finding *> all) {
                         return arePossible(all);
                       },
                       [&](const Finding &one) {
                         return witnesses[&one]->doubt != Doubt::None ||
                                hasUntestedFailure(search, *witnesses[&one]);
                       },
                       [&](const Finding &one) {
                         return storyOf({&one}).eventSteps().size();
                       },
                       brief.promises,
                       [&](TermId value) { return isOwnFlag(value); }});
      for (const Claim &claim : opinion.claims)
        judgeClaim(automaton, claim);
      for (const Charge &charge : opinion.charges)
        if (!brief.accusation &&
            (!run.guessesOpeners || isLossOfLearned(charge)))
          judgeCharge(automaton, charge);
    }
  }

private:
  bool isOwnFlag(TermId value) const {
    const CellId cell = run.cells.lookup(terms.unconverted(value));
    return cell && !analysis.property.perThread &&
           analysis.calls.writes(run.root.function)
               .mayChange(run.program, cell);
  }

  bool isLossOfLearned(const Charge &charge) const {
    const Finding &finding = *charge.main.finding;
    if (finding.kind != Finding::Lost ||
        terms[finding.object].kind != Term::Handle)
      return false;
    const Call *call = run.makerOf(finding.object);
    return call && analysis.habits.openers().contains(call->callee);
  }

  void judgeClaim(const Automaton &automaton, const Claim &claim) {
    const Accusation *accusation = brief.accusation;
    const Finding &finding = *claim.main.finding;
    const bool hasTwin =
        claim.other.finding && claim.other.state != claim.main.state;
    if (!accusation) {
      // No caller can name what the function has looked up, unless the result
      // tells.
      if (hasTwin && claim.kind == Claim::Keeps &&
          claim.other.finding->effect.hasMoved &&
          !run.isGiven(finding.object) && !run.guessesOpeners &&
          (claim.isConfusing || (!finding.parting->handsBack &&
                                 !isVariable(finding.parting->result))))
        judgeCharge(automaton, {Charge::Accident, claim.main, claim.other},
                    claim.isConfusing ? Declared() : finding.parting->declared);
      return;
    }
    if (claim.kind != accusation->kind ||
        (accusation->restsOn && !(claim.*accusation->restsOn)) ||
        (!claim.isConfusing && finding.parting && finding.parting->handsBack))
      return;
    const size_t known = out.violations.size();
    judgeCharge(automaton, {finding.isError() ? Charge::Error
                            : hasTwin         ? Charge::Accident
                                              : Charge::Unexplained,
                            claim.main,
                            claim.other,
                            {},
                            accusation->message});
    if (out.violations.size() > known && !accusation->note.note.empty())
      out.violations.back().trace.push_back(accusation->note);
  }

  /// Two new objects are equal only if both fail.
  void addDistinctness(std::vector<TermId> &conditions) {
    for (const TermId test : std::vector(conditions)) {
      llvm::SmallVector<TermId, 2> made;
      llvm::copy_if(
          terms.leaves(test), std::back_inserter(made),
          [&](TermId leaf) { return terms[leaf].kind == Term::Handle; });
      if (made.size() == 2 && terms[made[0]].type == terms[made[1]].type)
        conditions.push_back(terms.binary(
            Op::Or, terms.negate(terms.binary(Op::Equal, made[0], made[1])),
            terms.hasSign(made[0], terms[made[0]].type.isPointer ? 0 : -1)));
    }
  }

  bool arePossible(llvm::ArrayRef<const Finding *> findings) {
    // No warning could come of the answer, which may be dear.
    if (llvm::any_of(findings, [&](const Finding *one) {
          return witnesses[one]->doubt != Doubt::None ||
                 one->kind == Finding::Gap;
        }))
      return true;
    if (findings.size() == 1)
      if (const auto known = possible.find(findings[0]);
          known != possible.end())
        return known->second;
    std::vector<TermId> conditions;
    for (const Finding *finding : findings)
      for (const TermId test : search.conditionsOf(*witnesses[finding]))
        // Each path may find other memory, and get other answers.
        if (findings.size() == 1 ||
            (terms.isStable(test) && !terms.readsInitialMemory(test)))
          conditions.push_back(test);
    addDistinctness(conditions);
    const Solver::Answer answer = run.solver().check(conditions);
    out.neededSolver |= answer == Solver::Answer::Impossible;
    if (findings.size() != 1)
      return answer == Solver::Answer::Possible;
    if (answer == Solver::Answer::Unknown)
      leaveOpen("the solver could not tell whether a bad path is possible",
                {findings[0]}, false);
    if (relatesOpaqueValues(terms, conditions))
      restsOnOpaque.insert(findings[0]);
    return possible[findings[0]] = answer == Solver::Answer::Possible;
  }

  Story storyOf(const Instanced &seen) {
    const Finding &finding = *seen.finding;
    return {analysis, search.pathTo(witnesses[&finding]->last), finding.object,
            *analysis.automaton(finding.variant).acceptor, seen.entry};
  }

  std::string nameIn(const Story &story, const Finding &finding) const {
    if (finding.object &&
        (terms[finding.object].kind == Term::Handle ||
         isFollowedBlock(run, finding.object)) &&
        !(run.guessesOpeners && run.spellings.contains(finding.object)))
      return story.nameOfCreated();
    if (std::string own = story.spellingAt(story.lastUserStep()); !own.empty())
      return own;
    return nameOf(analysis, terms, finding.object,
                  run.spellings.lookup(finding.object));
  }

  void leaveOpen(const std::string &reason, const Instanced &about,
                 bool checks = true) {
    if (!out.doubt.empty() || (checks && !arePossible(about.finding)))
      return;
    const Story story = storyOf(about);
    out.doubt = withPlace(fillIn(reason, nameIn(story, *about.finding)),
                          story.positionOf(story.lastUserStep()));
    if (!analysis.options.reportsProofs)
      return;
    out.doubtfulPath = story.notes(story.lastUserStep());
    out.doubtfulPath.push_back(
        {story.positionOf(story.lastUserStep()), "", "the doubt arises here"});
  }

  void judgeCharge(const Automaton &automaton, const Charge &charge,
                   Declared kept = {}) {
    if (charge.kind == Charge::Open)
      return leaveOpen(charge.reason, charge.main);
    const auto isDoubtful = [&](const Finding *finding) {
      const Doubt doubt = doubtAbout(search, *witnesses[finding]);
      if (doubt == Doubt::None && !restsOnOpaque.contains(finding))
        return false;
      // Only the first doubt is told, and its rule takes the whole path.
      if (out.doubt.empty())
        leaveOpen(describeDoubt(run.program, doubt, finding->effect.receiver) +
                      ruleAgainst(analysis, doubt, finding->effect.receiver,
                                  search.pathTo(witnesses[finding]->last)),
                  {finding, finding->kind, charge.main.entry});
      return true;
    };
    if (isDoubtful(charge.main.finding) ||
        llvm::any_of(charge.grounds, isDoubtful))
      return;
    const Story story = storyOf(charge.main);
    Violation violation = explain(analysis, automaton, charge, story,
                                  nameIn(story, *charge.main.finding));

    const std::pair place(violation.position,
                          terms.shape(charge.main.finding->object));
    if (shown.insert(place).second &&
        llvm::none_of(out.violations, [&](const Violation &other) {
          return other.position == violation.position &&
                 other.message == violation.message;
        })) {
      const bool isInTheWay = charge.main.kind == Finding::BadEvent &&
                              automaton.acceptor->acceptance(
                                  charge.main.state) == Acceptance::Rejects;
      if (charge.main.kind >= Finding::Broken || isInTheWay)
        violation.forgotten = {nameIn(story, *charge.main.finding),
                               story.openers(), isInTheWay};
      out.causes.push_back(
          {violation.position,
           story.calleesOfLastMove(charge.main.kind <= Finding::Taken), kept,
           story.calleesAroundOnlyEvent()});
      out.violations.push_back(std::move(violation));
    }
  }

  Search &search;
  Run &run;
  Analysis &analysis;
  Terms &terms;
  const Brief &brief;
  Confirmation &out;
  llvm::DenseMap<const Finding *, const Witness *> witnesses;
  llvm::DenseMap<const Finding *, bool> possible;
  llvm::DenseSet<const Finding *> restsOnOpaque;
  std::set<std::pair<Position, uint64_t>> shown;
};

} // namespace

void judgeSearch(Search &search, bool isCallee, Confirmation &confirmation) {
  SearchJudge(search, {isCallee}, confirmation).judge();
}

static void focusOn(Search &search, const Summary &summary, size_t index) {
  Run &run = search.run;
  const Subject &subject = summary.subjects[index];
  const TermId identity =
      unpack(summary.terms, run.terms, run.cells)[subject.identity.index];
  run.focus = {Focus::Given, identity};
  run.subjectOf(identity).isStatic = subject.isStatic;
  if (subject.variant != 0)
    run.variants[identity] = subject.variant;
  if (subject.name != Span())
    run.spellings[identity] = subject.name;
}

void assumeStarters(Search &search) {
  Run &run = search.run;
  Program &program = run.program;
  const std::vector<CellId> &parameters =
      program.body(run.root.function).parameters;
  if (parameters.size() != 1 || !program[parameters.front()].type.isPointer)
    return;
  const ScalarType type = program[parameters.front()].type;
  const TermId input = run.terms.leaf(Term::Input, 0, type);
  ValueSet values;
  for (const ExprId passed :
       run.analysis.users.threadArguments(run.root.function)) {
    const Expr &value = program[passed];
    values = values | (value.op == Op::Constant
                           ? ValueSet::only(numberOf(value.value, type))
                           : ValueSet::allOf(type));
    if (value.op == Op::WithTraits && (value.value & ~SettledTraits) != 0)
      run.mixed.insert(input);
  }
  if (!values.empty())
    std::ignore = search.premises.restrict(run.terms, input, values);
}

namespace {

/// Runs the searches of one root, which share its budget.
class Follower {
public:
  Follower(Analysis &analysis, const Root &root, Treatments treatmentOf)
      : analysis(analysis), root(root), treatmentOf(treatmentOf),
        left(budgetFor(analysis, root.function)),
        leftForWider(allowanceFor(analysis, root.function)) {}

  void follow(const Brief &brief, llvm::function_ref<void(Search &)> focus) {
    Confirmation best;
    for (size_t width = FirstWidth;; width *= Widening) {
      size_t &steps = width == FirstWidth ? left : leftForWider;
      Search search(analysis, root, width);
      search.run.treatmentOf = treatmentOf;
      focus(search);
      assumeStarters(search);
      search.explore(steps);
      // The other objects are as hard to get at.
      if (search.ranOutOfBudget)
        left /= 2;
      Confirmation found;
      SearchJudge(search, brief, found).judge();
      steps -= std::min(steps, search.run.work());
      all.work += search.run.work();
      const bool skips = search.run.skipsCallee || search.run.entersDearCallee;
      const bool isCut = search.ranOutOfBudget || skips;
      found.isIncomplete = search.isNarrow || isCut;
      found.ranOutOfBudget = search.ranOutOfBudget && width == FirstWidth;
      all.skipsCallee |= skips;
      all.neededSolver |= found.neededSolver;
      // A later search has the same paths, and perhaps more.
      if (width == FirstWidth ||
          found.violations.size() > best.violations.size() ||
          (best.violations.empty() && best.doubt.empty()))
        best = std::move(found);
      // One that could not get much further is not begun.
      if (!search.isNarrow || isCut ||
          search.run.work() * Widening / 2 > leftForWider)
        break;
    }
    llvm::append_range(all.violations, best.violations);
    llvm::append_range(all.causes, best.causes);
    if (all.doubt.empty()) {
      all.doubt = std::move(best.doubt);
      all.doubtfulPath = std::move(best.doubtfulPath);
    }
    all.isIncomplete |= best.isIncomplete;
    all.ranOutOfBudget |= best.ranOutOfBudget;
  }

  Confirmation all;

private:
  Analysis &analysis;
  const Root &root;
  Treatments treatmentOf;
  size_t left, leftForWider;
};

} // namespace

Confirmation accuse(Analysis &analysis, const Root &root, bool isCallee,
                    const Summary &summary, const Use &use,
                    const Accusation &accusation, Treatments treatmentOf) {
  Follower follower(analysis, root, treatmentOf);
  follower.follow({isCallee, {}, &accusation}, [&](Search &search) {
    Run &run = search.run;
    if (use.subject)
      focusOn(search, summary, *use.subject);
    if (!use.subject || run.terms.hasSomewhere(run.focus->given))
      run.focus = {Focus::Own};
    if (accusation.isOutOfReach)
      run.unnameable = use.declared.inner;
  });
  return std::move(follower.all);
}

Confirmation confirmLossesOfLearned(Analysis &analysis, const Root &root,
                                    Treatments treatmentOf) {
  Follower follower(analysis, root, treatmentOf);
  follower.follow({}, [](Search &search) { search.run.guessesOpeners = true; });
  return std::move(follower.all);
}

Confirmation confirm(Analysis &analysis, const Root &root, bool isCallee,
                     const Proof &proof, Treatments treatmentOf) {
  Follower follower(analysis, root, treatmentOf);
  Confirmation &all = follower.all;
  const auto isDear = [&](FunctionId source) {
    return source && treatmentOf(source) != Treatment::Enter;
  };
  // A search gets past few gaps, and past none beside such a callee.
  const bool skipsGaps =
      !proof.summary->isGivenUp && llvm::any_of(proof.sources().all, isDear);
  const auto isPromising = [&](FunctionId source) {
    return !source || (!isDear(source) &&
                       (!proof.summary->isGivenUp ||
                        analysis.summaries
                            .summaryOf(analysis, {source, analysis.propertyId})
                            .isSurelyDelicate()));
  };
  for (const Suspect &suspect : proof.suspects) {
    if (llvm::none_of(
            (skipsGaps ? suspect.sourcesOfErrors : suspect.sources).all,
            isPromising)) {
      all.skipsCallee = all.isIncomplete = true;
    } else if (suspect.subject) {
      Brief brief{isCallee};
      if (hasPromises(analysis, root.function))
        brief.promises = promisesFor(analysis, root.function, *proof.summary,
                                     *suspect.subject);
      follower.follow(brief, [&](Search &search) {
        focusOn(search, *proof.summary, *suspect.subject);
      });
    } else if (analysis.property.hasObject()) {
      // With no summary, nothing says which objects there are.
      follower.follow({isCallee}, [&](Search &search) {
        search.run.focus = {proof.summary->isGivenUp ? Focus::Any : Focus::Own};
      });
    } else if (proof.suspects.size() == 1) {
      follower.follow({isCallee}, [](Search &search) {
        search.run.focus = {Focus::Given, wholeRun(search.run.terms)};
      });
    }
  }
  return std::move(all);
}

} // namespace pathverify
