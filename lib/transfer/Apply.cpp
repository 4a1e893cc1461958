#include "transfer/Apply.h"

#include "constraints/Arithmetic.h"
#include "graph/ResultUse.h"
#include "transfer/Accesses.h"
#include "transfer/Calls.h"
#include "transfer/Constraints.h"
#include "transfer/Detours.h"
#include "transfer/Events.h"
#include "transfer/Inlining.h"
#include "transfer/InliningPlan.h"
#include "transfer/LibraryBlocks.h"
#include "transfer/LibraryGuesses.h"
#include "transfer/Nestings.h"
#include "transfer/Objects.h"
#include "transfer/Owners.h"
#include "transfer/Sharing.h"
#include "transfer/Specialise.h"
#include "transfer/Unseen.h"

namespace pathverify {

constexpr unsigned MaxSpecialisations = 8;
constexpr size_t MaxSmallNodes = 150;
/// In the coarse pass, a call costs one step for this many terms of its
/// summary.
constexpr size_t TermsPerStep = 16;

namespace {

class Application {
public:
  Application(Transfer &at, const Call &call, const CallValues &values,
              Instance &instance, Treatment treatment)
      : at(at), run(*at.run), terms(run.terms), call(call), values(values),
        instance(instance), summary(instance.summary), treatment(treatment) {}

  /// Whether the callee has to be seen to tell the story of the path.
  bool bearsOnFocus() {
    const Focus &focus = *run.focus;
    if (!summary.notes.has(Notes::MeetsEvent) ||
        summary.notes.has(Notes::Suspends))
      return false;
    if (run.wanted && !summary.isGivenUp)
      return llvm::any_of(summary.subjects,
                          std::mem_fn(&Subject::isLeftMoved)) ||
             summary.makesObjects || mayTakeWanted(at, instance);
    if (focus.kind == Focus::All && !run.wanted)
      return true;
    if (summary.isGivenUp) {
      if (treatment != Treatment::Enter)
        skipUnproved();
      return treatment == Treatment::Enter;
    }
    const bool isChoosing = !at.followed;
    if (isChoosing && treatment == Treatment::Enter &&
        (summary.makesObjects ||
         llvm::any_of(summary.findings, [&](const Finding &finding) {
           Facts facts = at.tuple.facts;
           return !finding.object && finding.isError() &&
                  instance.assume(facts, finding.guard);
         })))
      return true;
    return llvm::any_of(summary.subjects, [&](const Subject &subject) {
      const TermId identity = identityOf(terms, instance(subject.identity));
      if (isNearNull(terms, identity))
        return false;
      if (isChoosing ? !focus.mayChoose(terms, identity)
                     : identity != at.followed)
        return !isChoosing && subject.moves && mayBeFollowed(identity);
      return (subject.isLeftMoved && treatment != Treatment::Distrust) ||
             breaks(subject, identity, isChoosing);
    });
  }

  void apply(Transfer::Sink sink) {
    allowForLibrary(at, summary, values);
    noteLibraryLoss(at, summary, values);
    allowForUnseen(at, summary.notes, values.arguments);
    if (!summary.notes.walked.empty())
      meetWalk(at, summary.notes, values.arguments);
    if (!summary.notes.links.empty())
      meetChains(at, summary.notes, values.arguments);
    // What the callee is handed in turn may be finished before its own events.
    for (const Tuple &row : summary.rows)
      for (const Share &each : row.shares)
        if ((each.ways & Share::Exposed) != 0) {
          if (each.receiver)
            findCallbacks(at, {instance(each.value), each.ways, each.receiver});
          publish(at, instance(each.value));
          if (each.receiver && !at.isSearch())
            checkHandOver(at, {instance(each.value), each.ways, each.receiver});
        }
    if (summary.notes.has(Notes::Suspends))
      leaveSuspended();
    for (const Subject &subject : summary.subjects)
      run.addWay(identityOf(terms, instance(subject.identity)));
    instance.complete();
    at.choices.hidesEvents |= at.isSearch() && !summary.subjects.empty() &&
                              !run.analysis.property.hasObject();
    for (const Subject &subject : summary.subjects)
      check(subject);
    applyLocking(at, instance);
    for (const Finding &finding : summary.findings)
      if (!finding.object)
        passOn(finding);
    if (summary.rows.empty())
      return;
    for (const Tuple &row : llvm::drop_end(summary.rows))
      if (Facts facts = at.tuple.facts; instance.assume(facts, row.facts))
        applyRow(Transfer(at), row, sink);
    applyRow(std::move(at), summary.rows.back(), sink);
  }

private:
  /// It can do nothing to a handle of its caller's that it cannot get at.
  void skipUnproved() {
    at.tuple.hasSkippedUnproved = true;
    const auto isInReach = [&](const Object &object) {
      return terms[object.identity].kind == Term::Handle &&
             !isHiddenHandle(at, object.identity, values.arguments);
    };
    if (!run.analysis.calls.mayReturn(at.choices.callee) ||
        llvm::any_of(at.tuple.objects, isInReach))
      at.doubt = Doubt::Unproved;
  }

  /// The rest of a coroutine runs at some later time.
  void leaveSuspended() {
    if (!summary.subjects.empty() || summary.makesObjects)
      at.giveUp("it is not known when the coroutine '" +
                run.program[at.choices.callee].name + "' runs");
    for (const TermId value : values.arguments)
      lose(at, value);
    if (summary.notes.has(Notes::MeetsEvent))
      at.doubt = Doubt::Unmodelled;
  }

  bool mayBeFollowed(TermId identity) {
    return ownership(at, identity, at.followed) ||
           sameness(at, identity, at.followed) ||
           llvm::any_of(aliasesOf(terms, identity), [&](const Alias &alias) {
             return alias.term == at.followed;
           });
  }

  void recheck(const Subject &subject, Stepper &stepper, const Case &before) {
    for (const Finding &finding : summary.findings) {
      if (finding.object != subject.identity ||
          (treatment != Treatment::Enter && finding.effect.hasMoved) ||
          (!before.effect.isUntouched() &&
           finding.effect.from != Effect::Untouched &&
           before.effect.to != finding.effect.from))
        continue;
      if (Case each = before; instance.assume(each.guard, finding.guard) &&
                              at.isConsistent(each.guard))
        stepper.recheck(std::move(each), instance.effectOf(finding.effect),
                        finding);
    }
  }

  bool breaks(const Subject &subject, TermId identity, bool isChoosing) {
    Object object = objectFor(at, identity);
    Stepper stepper(at, object);
    stepper.isDry = true;
    for (const Case &each : possibleCases(at, object))
      if (!isChoosing || !each.effect.isUntouched())
        recheck(subject, stepper, each);
    return stepper.findings != 0;
  }

  /// Where the user last spelled the object out, on the way to its events.
  Span nameOf(const Subject &subject) {
    if (!run.program[at.frame->function].inSystemHeader)
      for (const auto [argument, value] :
           llvm::zip(call.arguments, values.arguments))
        if (value == instance(subject.identity) && argument.span != Span())
          return argument.span;
    return subject.name;
  }

  /// The argument that the object lies in may say more of its declaration.
  Declared declarationOf(const Subject &subject) const {
    const Term *base = &summary.terms[subject.identity.index];
    if (base->kind == Term::Initial && subject.declared.inner)
      base = &summary.terms[base->left.index];
    while (base->is(Op::Add))
      base = &summary.terms[base->left.index];
    if (base->kind != Term::Input ||
        static_cast<size_t>(base->value) >= call.arguments.size())
      return subject.declared;
    const Argument &argument = call.arguments[base->value];
    if (!subject.declared.inner)
      return argument.declared;
    const bool isPointer =
        run.program[run.program.unwrapped(argument.value)].op == Op::Load &&
        terms[values.arguments[base->value]].kind != Term::Input;
    return argument.declared.inner && !isPointer
               ? Declared{subject.declared.inner, argument.declared.outer}
               : subject.declared;
  }

  void check(const Subject &subject) {
    const TermId value = instance(subject.identity);
    if (isNothing(terms, value))
      return;
    actOn(at,
          {.value = value,
           .name = nameOf(subject),
           .isProbe = true,
           .isStored =
               summary.terms[subject.identity.index].kind == Term::Initial,
           .declared = declarationOf(subject)},
          [&](Stepper &stepper, const Case &each, Cases &) {
            recheck(subject, stepper, each);
          });
    if (const TermId given = run.asGiven(identityOf(terms, value));
        given && run.subjects.contains(given))
      run.subjectOf(given).moves |= subject.moves;
  }

  void passOn(const Finding &finding) {
    Finding own = finding;
    own.guard = at.tuple.facts;
    own.sources = {{at.choices.callee}};
    own.effect.popped.clear();
    own.effect.pushed.clear();
    if (finding.isForRoots || treatment != Treatment::Enter ||
        !instance.assume(own.guard, finding.guard))
      return;
    run.isHopeless |= finding.kind == Finding::Gap &&
                      summary.notes.has(Notes::RanOutOfBudget);
    at.report(std::move(own));
  }

  void applyShares(Transfer &after, const Tuple &row, uint8_t ways) {
    if (run.program[after.choices.callee].isNamedBy(run.analysis.propertyId))
      ways &= ~Share::Handed;
    for (const Share &each : row.shares)
      share(after, {instance(each.value),
                    static_cast<uint8_t>(each.ways & ways), each.receiver});
  }

  void applyWrites(Transfer &after, const Tuple &row) {
    const std::optional<Tuple> before =
        row.regions.empty() ? std::nullopt : std::optional(after.tuple);
    loseCells(after, row.lost);
    clobber(after, row.changed);
    const size_t shares = after.tuple.shares.size();
    for (Region region : row.regions) {
      region.address = instance(region.address);
      region.source = instance(region.source);
      region.isStale &=
          !after.isSearch() && isExposed(after, resolve(terms, region.address));
      fill(after, region, *before);
    }
    for (Slot slot : row.memory.all()) {
      slot.address = instance(slot.address);
      slot.value = instance(slot.value);
      slot.isStale &=
          !after.isSearch() && isExposed(after, resolve(terms, slot.address));
      // It will be lost from there, although the callee has kept it.
      if (after.isSearch() && terms.is(slot.value, Form::Among))
        share(after, {slot.value, Share::Handed, after.choices.callee});
      // The row may stand for paths that do not write it.
      const Facts facts = after.tuple.facts;
      const size_t tests = after.choices.tests.size();
      write(after, slot);
      if (after.isSearch() && summary.notes.has(Notes::IsInexact)) {
        after.tuple.facts = facts;
        after.choices.tests.truncate(tests);
        after.isImpossible = false;
      }
    }
    // The callee may have published a block before it called unseen code.
    if (after.tuple.shares.size() > shares)
      clobber(after, row.changed);
  }

  /// A callee has no case for a value that the property ignores. That is right
  /// unless the value is either an object or nothing.
  TermId isSomething(TermId value) {
    if (!run.analysis.property.ignore ||
        !terms.is(terms.unconverted(value), Form::Same))
      return {};
    return terms.negate(
        terms.hasSign(value, terms[value].type.isPointer ? 0 : -1));
  }

  void applyObject(Transfer &after, const Object &callee) {
    const TermId value = instance(callee.identity);
    if (isNothing(terms, value))
      return;
    const TermId identity = identityOf(terms, value);
    const bool isNew =
        !after.tuple.find(identity) &&
        llvm::none_of(summary.subjects, [&](const Subject &subject) {
          return subject.identity == callee.identity;
        });
    if (!isNew) {
      actOn(after,
            {.value = value,
             .condition = isSomething(value),
             .callee = after.choices.callee},
            [&](Stepper &stepper, Case each, Cases &out) {
              if (treatment == Treatment::Distrust)
                each.effect.doubt = Doubt::Unproved;
              for (const Case &theirs : callee.cases)
                if (Case both = each; instance.assume(both.guard, theirs.guard))
                  stepper.compose(std::move(both),
                                  instance.effectOf(theirs.effect), out);
            });
      return;
    }
    Cases cases;
    for (const Case &theirs : callee.cases)
      if (Case own{instance.effectOf(theirs.effect), after.tuple.facts};
          instance.assume(own.guard, theirs.guard))
        cases.push_back(std::move(own));
    run.addWay(identity);
    if (callee.variant != 0)
      run.variants[identity] = callee.variant;
    storeCases(after, {identity, callee.variant, callee.refuted},
               std::move(cases));
  }

  /// A summary does not say whether an object has left its owner in time.
  void checkNewOwners(Transfer &after, const Tuple &row) {
    for (const Slot &slot : row.variables.all())
      if (!slot.cell && isLink(terms, instance(slot.address)))
        for (const Subject &subject : summary.subjects)
          if (const TermId object = terms[instance(slot.address)].right;
              ownership(after, instance(subject.identity), object))
            after.giveUp(
                "a callee gives {} another owner, and acts on the old one",
                object);
  }

  bool applyFacts(Transfer &after, const Tuple &row) {
    for (const Fact &fact : row.facts.all()) {
      const TermId term = instance(fact.term);
      if (after.isSearch() && terms.hasGuess(term) &&
          after.doubt == Doubt::None && summary.rows.size() > 1 &&
          !isMadeByCallee(fact.term))
        after.doubt = Doubt::GuessedValue;
      if (after.isSearch() && summary.rows.size() > 1 &&
          !isMadeByCallee(fact.term) &&
          (row.isAbrupt || call.result || !summary.subjects.empty() ||
           !run.program[after.choices.callee].inSystemHeader))
        doubtIfLibraryGuess(after, term);
      if (!after.restrict(term, fact.values))
        return false;
    }
    if (!row.relations.empty() && !after.isSearch())
      after.tuple.relations.append(relationsOf(row));
    return after.isConsistent(after.tuple.facts);
  }

  bool isMadeByCallee(TermId packed) const {
    if (!packed)
      return false;
    const Term &term = summary.terms[packed.index];
    return term.kind >= Term::Symbol || isMadeByCallee(term.left) ||
           isMadeByCallee(term.right);
  }

  Relations relationsOf(const Tuple &row) {
    // Each atom gets a name of its own, since two may come to be one term.
    Relations all;
    Arithmetic arithmetic(terms, at.tuple.facts, {});
    llvm::SmallDenseMap<TermId, TermId> names;
    for (const TermId atom : row.relations.atoms()) {
      const TermId name = names[atom] =
          at.fresh(Term::Symbol, terms[instance(atom)].type);
      all.requireZero(LinearForm::of(name) - arithmetic.formOf(instance(atom)));
    }
    all.append(row.relations.renamed([&](TermId atom) { return names[atom]; }));
    return all.projected([&](TermId atom) {
      return !llvm::is_contained(llvm::make_second_range(names), atom);
    });
  }

  void applyRow(Transfer &&after, const Tuple &row, Transfer::Sink sink) {
    if (!applyFacts(after, row))
      return;
    if (row.hasSwept)
      endangerHandles(after);
    checkNewOwners(after, row);
    for (const Object &object : row.objects)
      applyObject(after, object);
    applyShares(after, row,
                Share::Exposed | Share::Handed | Share::Kept | Share::Shown);
    applyWrites(after, row);
    applyShares(after, row, Share::Freed | Share::MaybeFreed);
    if (summary.notes.has(Notes::MeetsForeignObject))
      meetForeignObject(after, {});
    if (summary.notes.has(Notes::MeetsLinkedObject))
      meetLinkedObject(after, {});
    after.tuple.hasLentHandle |= row.hasLentHandle;
    after.tuple.hasFiledHandle |= row.hasFiledHandle;
    after.tuple.hasSwept |= row.hasSwept;
    if (summary.notes.has(Notes::Suspends))
      clobber(after, {.extent = CellSet::All});
    CallValues done = values;
    for (const Slot &slot : row.variables.all())
      if (slot.cell)
        done.result = instance(slot.value);
      else
        writeConstraint(after, instance(slot.address), instance(slot.value));
    after.choices.endsAbruptly = after.tuple.isAbrupt = row.isAbrupt;
    if (row.isAbrupt && (row.exception.kind != Exception::Rethrown ||
                         after.tuple.exception.kind == Exception::None))
      after.tuple.exception = row.exception;
    if (row.isAbrupt && summary.isGivenUp)
      after.doubt = Doubt::GuessedExit;
    resumeCall(std::move(after), call, std::move(done), sink);
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  const Call &call;
  const CallValues &values;
  Instance &instance;
  const Summary &summary;
  Treatment treatment;
};

} // namespace

/// Whether more of the callee's paths are worth keeping apart for this call.
static bool deservesPrecision(Transfer &at, const Call &call,
                              const CallValues &values, const Summary &coarse) {
  if (!coarse.notes.has(Notes::IsInexact) || coarse.isGivenUp)
    return false;
  const Terms &terms = at.run->terms;
  // Constants most likely decide the result.
  if (call.result && !values.arguments.empty() &&
      llvm::all_of(values.arguments, [&](TermId value) {
        return terms.constantValue(value).has_value();
      }))
    return true;
  const bool isSmall =
      at.run->program.body(at.choices.callee).nodes.size() <= MaxSmallNodes;
  if (isSmall &&
      (call.result || llvm::any_of(values.arguments, [&](TermId value) {
         return terms[terms.address(value).base].isPrivate() ||
                terms[value].kind == Term::Input || at.run->isWay(value);
       })))
    return true;
  const auto setsHiddenFlag = [&](const Tuple &row) {
    return llvm::any_of(row.memory.all(), [&](const Slot &slot) {
      return at.run->program[slot.cell].isHidden;
    });
  };
  return coarse.isDelicate() || (isSmall && at.run->kind == Root::Main &&
                                 llvm::any_of(coarse.rows, setsHiddenFlag));
}

/// What a library's summary blurs is a guess from the start.
static bool blursResult(const Transfer &at, const Summary &summary) {
  Program &program = at.run->program;
  // An event on such a result tests which object it is.
  const auto isChoice = [&](const Slot &result) {
    const Term &term = summary.terms[result.value.index];
    return term.is(Form::Same) || term.is(Form::Among);
  };
  const auto returnsChoice = [&](const Tuple &row) {
    return llvm::any_of(row.variables.all(), isChoice);
  };
  return summary.notes.has(Notes::IsInexact) && !summary.isGivenUp &&
         !summary.notes.has(Notes::Suspends) &&
         !program[at.choices.callee].inSystemHeader &&
         (llvm::any_of(summary.rows, returnsChoice) ||
          useOfResult(program, program.body(at.frame->function), at.node) !=
              ResultUse::Untested);
}

/// The callee can reach those that have no parameter only in ways that are not
/// modelled.
static void loseVariadic(Transfer &at, const Call &call,
                         const CallValues &values, const SummaryKey &key) {
  const Terms &terms = at.run->terms;
  if (llvm::none_of(call.arguments, std::mem_fn(&Argument::variadic)) ||
      llvm::all_of(
          at.run->program.body(key.function).nodes,
          [](const Node &node) { return node.as<Skip>() || node.as<Exit>(); }))
    return;
  for (const auto [argument, value] : llvm::drop_begin(
           llvm::zip(call.arguments, values.arguments),
           std::min({at.run->program.body(key.function).parameters.size(),
                     call.arguments.size(), values.arguments.size()})))
    // A number is mostly there to be printed.
    if (argument.variadic &&
        (terms[value].type.isPointer || key.property || call.result))
      lose(at, value);
}

void applySummary(Transfer &&at, const Call &call, CallValues values,
                  Transfer::Sink sink) {
  Run &run = *at.run;
  Analysis &analysis = run.analysis;
  const FunctionId callee = at.choices.callee;
  SummaryKey key{callee, run.hasEvents && analysis.isEventful(callee)
                             ? analysis.propertyId
                             : ProtocolId()};
  key.context.hasHandler = isUnderHandler(at, call, callee) &&
                           analysis.calls.reach(callee).throwsUnseen;
  loseVariadic(at, call, values, key);
  doubtDroppedElements(at, values);
  if (run.inlinesCalls && callInPlace(at, values, key, sink))
    return;
  const auto find = [&] {
    const Summary *found = analysis.summaries.find(run, key);
    run.isPostponed |= !found;
    return found;
  };
  const Treatment treatment = key.property && run.treatmentOf
                                  ? run.treatmentOf(callee)
                                  : Treatment::Enter;
  const Summary *summary = find();
  if (summary && run.precision != Precision::Coarse &&
      treatment == Treatment::Enter &&
      !analysis.calls.areTangled(at.frame->function, callee) &&
      !summary->isHopeless() &&
      (deservesPrecision(at, call, values, *summary) ||
       (run.precision == Precision::Solved && summary->isDelicate()))) {
    key.precision = key.property ? run.precision : Precision::Fine;
    summary = find();
  }
  if (summary && summary->wishesResultUse && isResultTested(at)) {
    key.context.isResultTested = true;
    summary = find();
  }
  for (unsigned turn = 0; summary; ++turn, summary = find()) {
    run.steps += summary->appliedTerms /
                 (run.precision == Precision::Coarse ? TermsPerStep : 1);
    Instance instance(at, *summary, values.arguments);
    if (specialise(at, instance, key)) {
      if (turn < MaxSpecialisations)
        continue;
      at.giveUp("the arguments of '" + run.program[callee].name +
                "' overlap in too many ways");
    }
    Application application(at, call, values, instance, treatment);
    at.choices.blursResult = at.isSearch() && treatment == Treatment::Enter &&
                             blursResult(at, *summary);
    const bool isEntered =
        at.isSearch() && (application.bearsOnFocus() ||
                          (run.entersBlurring && at.choices.blursResult));
    if (treatment != Treatment::Enter)
      (isEntered ? run.entersDearCallee : run.skipsCallee) = true;
    if (!isEntered)
      return application.apply(sink);
    at.flow = Transfer::Flow::Enters;
    at.arguments = std::move(values);
    return sink(std::move(at));
  }
}

} // namespace pathverify
