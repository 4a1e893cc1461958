#include "engine/Summarise.h"

#include "engine/Findings.h"
#include "engine/Handovers.h"
#include "engine/StatePropagation.h"
#include "engine/Trim.h"
#include "transfer/Accesses.h"
#include "transfer/InliningPlan.h"
#include "transfer/Lifetimes.h"
#include "transfer/Sharing.h"

#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

constexpr size_t MaxRows = 8;
constexpr size_t MaxWrites = 16, MaxTangledWrites = 4, MaxSubjects = 256;
/// Each call pays for a summary's terms. One that proves nothing, or that a
/// large recursion works out again and again, is worth fewer.
constexpr size_t MaxTerms = 4096, MaxDoubtfulTerms = 256;
/// A finer summary that may well succeed gets its allowance this many times.
constexpr size_t PromisingAllowances = 3, CountingAllowances = 12;
/// For each node.
constexpr size_t EasySteps = 12;

namespace {

bool countsDepth(const Summary &coarse) {
  return coarse.notes.has(Notes::UsesStack) &&
         coarse.notes.has(Notes::GoesRound);
}

/// Keeping more paths apart rarely brings a lost object back. Nor does it often
/// tie a depth that a loop changes to a counter, if pointers lead to the
/// object.
bool isPromising(const Summary &coarse) {
  return !coarse.notes.has(Notes::MeetsLostObject) &&
         !(countsDepth(coarse) &&
           llvm::any_of(coarse.subjects, [&](const Subject &subject) {
             return coarse.terms[subject.identity.index].kind ==
                        Term::Initial ||
                    coarse.dependsOnArguments(subject.identity);
           }));
}

class Summariser {
public:
  Summariser(Analysis &analysis, const SummaryKey &key)
      : key(key), run(analysis, key), terms(run.terms), findings(run) {
    run.report = [&](Transfer &, Finding finding) {
      if (finding.kind == Finding::Outcome)
        addOutcome(std::move(finding));
      else
        findings.add(std::move(finding));
    };
  }

  Summarised summarise(const Summary *earlier, unsigned round) {
    run.isInCycle = earlier;
    if (std::optional<Finding> gap =
            run.inlinesCalls ? std::nullopt : inheritedGap())
      return {Summarised::Hopeless, giveUp(std::move(*gap))};
    const Steps steps = allowedSteps();
    if (run.isPostponed)
      return {Summarised::Postponed};
    if (earlier)
      restore(*earlier, round);
    const size_t subjects = run.subjects.size();
    const size_t wishes = run.wishes.size();
    const Notes notes = run.notes;
    const size_t lockings = run.locking.size();
    const auto leave = [&](Transfer &&at) {
      if (run.hasEvents)
        exits.emplace_back(at.node, at.tuple);
      addRow(std::move(at));
    };
    StatePropagation propagation(run, leave);
    width = std::min(propagation.width(), MaxRows);
    if (!propagation.propagate(steps) || run.subjects.size() > MaxSubjects)
      return {run.isPostponed ? Summarised::Postponed
                              : Summarised::OutOfBudget};
    run.notes.set(Notes::GoesRound, earlier && run.hasEvents);
    const bool isUnchanged =
        earlier && !rows.hasChanged() && !findings.hasGrown &&
        notes == run.notes && subjects == run.subjects.size() &&
        lockings == run.locking.size() && wishes == run.wishes.size();
    judgeExits();
    Summary summary = pack();
    if (summary.appliedTerms >
        (summary.gap() || isTangled() ? MaxDoubtfulTerms : MaxTerms))
      return {Summarised::OutOfBudget};
    return {isUnchanged ? Summarised::Unchanged : Summarised::Done,
            std::move(summary)};
  }

  Summary giveUp(Finding gap) {
    Transfer at = startOf(run);
    const bool isUnbounded = gap.isUnbounded;
    at.report(std::move(gap));
    if (!run.hasEvents)
      findings.all.clear();
    const Reach &reach = run.analysis.calls.reach(run.root.function);
    run.notes.set(Notes::MeetsEvent, run.hasEvents);
    run.notes.flags |= Notes::MayStop | Notes::MayReplace;
    run.notes.set(isUnbounded ? Notes::GoesRound : Notes::RanOutOfBudget);
    if (reach.startsThread)
      Notes::add(run.notes.tasks, {});
    Notes::add(run.notes.callbacks, {});
    if (run.hasEvents && run.analysis.followsLocking)
      run.locking = {{Taking()}, {Nesting()}};

    const Body &body = run.program.body(run.root.function);
    for (const auto [index, cell] : llvm::enumerate(body.parameters))
      lose(at, terms.leaf(Term::Input, static_cast<int64_t>(index),
                          run.program[cell].type));
    at.tuple.variables = {};
    at.tuple.memory = {};
    at.tuple.changed.extent = CellSet::All;
    const Writes &writes = run.analysis.calls.writes(run.root.function);
    for (const unsigned cell : writes.cells.set_bits())
      at.tuple.lost.cells.edit().emplace_back(cell);
    for (const auto &[happens, kind] :
         {std::pair(reach.throws || run.root.hasHandler, Exception::Thrown),
          std::pair(reach.jumps, Exception::Jump)})
      if (Tuple abrupt = at.tuple; happens) {
        abrupt.isAbrupt = true;
        abrupt.exception = {kind};
        rows.restore(std::move(abrupt), 0);
      }
    if (body.result)
      at.tuple.variables.put(
          {at.addressOf(body.result),
           at.fresh(Term::Lost, run.program[body.result].type, Loss::Joined),
           body.result});
    rows.restore(std::move(at.tuple), 0);
    Summary summary = pack();
    summary.isGivenUp = true;
    return summary;
  }

  /// Makes the joins of a coarse pass keep less once it has taken many steps
  /// for its size, and at once in a large recursion.
  void press() {
    if (run.precision == Precision::Coarse)
      run.pressure =
          isTangled()
              ? 0
              : EasySteps *
                    (SpareNodes + run.program.body(key.function).nodes.size());
  }
  bool mayHaveShedObject() {
    return run.meetsLostObject && !run.meetsLostUnpressed && !run.isHopeless &&
           !isTangled();
  }

  /// Makes a finer pass run callees in place, if that may help.
  bool inlineCalls() {
    if (run.precision == Precision::Coarse || !run.hasEvents)
      return false;
    SummaryKey coarseKey = key;
    coarseKey.precision = Precision::Coarse;
    const Summary *coarse = run.analysis.summaries.find(run, coarseKey);
    return run.inlinesCalls =
               coarse && coarse->notes.has(Notes::DeservesInlining);
  }

  size_t work() const { return run.work(); }

private:
  bool isTangled() {
    return run.analysis.calls.areTangled(run.root.function, run.root.function);
  }

  Steps allowedSteps() {
    SummaryKey key = this->key;
    Analysis &analysis = run.analysis;
    if (const size_t budget = budgetFor(analysis, key.function);
        std::exchange(key.precision, Precision::Coarse) == Precision::Coarse)
      return {budget, budget};
    const Summary *coarse = analysis.summaries.find(run, key);
    run.isPostponed |= !coarse;
    const size_t allowance = allowanceFor(analysis, key.function);
    if (!coarse || !key.property ||
        !(isPromising(*coarse) || run.inlinesCalls) ||
        run.program.body(key.function).nodes.size() > NodesAtFullWidth)
      return {allowance / 2, allowance};
    // Counts cost most in the loops that make them, wherever those lie.
    if (countsDepth(*coarse))
      return {allowance * CountingAllowances, allowance * CountingAllowances};
    return {allowance / 2, allowance * PromisingAllowances};
  }

  /// The gap of a hopeless callee, if the function could add no fault to it.
  std::optional<Finding> inheritedGap() {
    if (!run.hasEvents)
      return std::nullopt;
    CallGraph &calls = run.analysis.calls;
    std::vector<FunctionId> callees = calls.eventfulCallees(run.root.function);
    if (!llvm::all_of(callees, [&](FunctionId callee) {
          return calls.isSearched(callee);
        }))
      return std::nullopt;
    std::optional<Finding> gap;
    for (const FunctionId callee : callees) {
      const Summary *summary =
          run.analysis.summaries.find(run, {callee, run.analysis.propertyId});
      run.isPostponed |= !summary;
      if (!summary || (!summary->isHopeless() && summary->isSurelyDelicate()))
        return std::nullopt;
      if (!summary->isHopeless())
        continue;
      if (!gap)
        gap = {.text = summary->gap()->text, .place = summary->gap()->place};
      gap->sources.add(callee);
    }
    return gap;
  }

  void restore(const Summary &earlier, unsigned round) {
    const std::vector<TermId> ids = unpack(earlier.terms, terms, run.cells);
    run.nextOrdinal = ids.size();
    const auto map = [&](TermId packed) {
      return packed ? ids[packed.index] : packed;
    };
    for (Subject subject : earlier.subjects) {
      subject.identity = map(subject.identity);
      run.subjectOf(subject.identity) = subject;
    }
    for (Finding finding : earlier.findings) {
      mapFinding(finding, map);
      findings.add(std::move(finding));
    }
    for (Tuple row : earlier.rows) {
      row.mapTerms(map);
      rows.restore(std::move(row), round);
    }
    for (const TermId wish : earlier.wishes)
      run.wishes.insert(map(wish));
    run.notes = earlier.notes;
    run.locking = earlier.locking;
    run.locking.mapTerms(map);
    findings.hasGrown = false;
    findings.widens = true;
  }

  static void mapFinding(Finding &finding,
                         llvm::function_ref<TermId(TermId)> map) {
    finding.object = map(finding.object);
    mapTerms(finding.effect, map);
    mapTerms(finding.guard, map);
  }

  /// Takes out of an exit's tuple what is of no use to a caller.
  void addRow(Transfer &&at) {
    Tuple &tuple = at.tuple;
    at.ordinal = run.nextOrdinal;
    keepCopiedReads(at);
    for (const Memory known = tuple.memory; const Slot &slot : known.all())
      if (slot.isWritten && (!isForCallers(run, slot.address) ||
                             (!isForCallers(run, slot.value) &&
                              !terms.hasAlternatives(slot.value))))
        loseSlot(at, slot);
    for (const Memory known = tuple.variables; Slot slot : known.all())
      if (!isForCallers(run, slot.value) &&
          !terms.hasAlternatives(slot.value)) {
        lose(at, slot.value);
        slot.value = at.fresh(Term::Lost, terms[slot.value].type, Loss::Joined);
        tuple.variables.put(slot);
      }
    const size_t slots = tuple.memory.all().size();
    tuple.memory.erase([](const Slot &slot) { return !slot.isWritten; });
    tuple.regions.erase([&](const Region &region) {
      const bool goes = !isForCallers(run, region.address);
      tuple.changed.extent = goes ? CellSet::All : tuple.changed.extent;
      return goes;
    });
    const auto isUseless = [&](const Fact &fact) {
      return !isForCallers(run, fact.term);
    };
    tuple.facts.forget(isUseless);
    tuple.shares.erase(
        [&](const Share &one) { return !isForCallers(run, one.value); });
    for (const Object &object : tuple.objects)
      if (const TermId given = run.asGiven(object.identity);
          given && !object.isNeutral())
        run.subjectOf(given).isLeftMoved = true;
    // The next round is to find the row as this one leaves it.
    if (run.isInCycle)
      tuple.objects.erase([&](const Object &object) {
        return object.isNeutral() && terms.isLasting(object.identity);
      });
    tuple.isCounting = tuple.hasFailure = tuple.hasAcquired = false;
    trim(at, isTangled() ? MaxTangledWrites : MaxWrites);
    if (slots != tuple.memory.all().size())
      collect(at);
    const auto never = [](CellId) { return false; };
    rows.add(
        std::move(at),
        {width,
         run.isInCycle,
         {},
         run.isInCycle ? llvm::function_ref<bool(CellId)>(never) : nullptr});
  }

  void addOutcome(Finding outcome) {
    outcome.guard.forget([&](const Fact &fact) {
      return !terms.isStable(fact.term) || terms.readsInitialMemory(fact.term);
    });
    outcomes.push_back(std::move(outcome));
  }

  void judgeExits() {
    std::vector<Transfer> all;
    for (auto &[node, tuple] : exits)
      all.emplace_back(run, run.root, node, std::move(tuple), run.nextOrdinal);
    doubtUntoldHandovers(all);
    doubtEndedHandovers(all);
    for (Transfer &at : all) {
      at.ordinal = run.nextOrdinal;
      leaveRoot(at);
    }
  }

  Summary pack() {
    Summary summary{.wishesResultUse = run.wishesResultUse,
                    .wishesRoot = run.wishesRoot,
                    .reached = run.reached,
                    .notes = run.notes,
                    .locking = run.locking};
    Packer packer(terms, run.cells, summary.terms);
    for (Subject subject : llvm::make_second_range(run.subjects)) {
      subject.identity = packer(subject.identity);
      summary.subjects.push_back(std::move(subject));
    }
    for (const TermId wish : run.wishes)
      summary.wishes.push_back(packer(wish));
    summary.locking.mapTerms(packer);
    for (Finding &finding : findings.all)
      mapFinding(summary.findings.emplace_back(std::move(finding)), packer);
    for (Tuple &row : rows.takeAll()) {
      row.objects.erase([&](const Object &object) {
        summary.makesObjects |= !terms.isLasting(object.identity);
        const auto subject = run.subjects.find(object.identity);
        return subject != run.subjects.end() && !subject->second.isLeftMoved;
      });
      row.mapTerms(packer);
      summary.rows.push_back(std::move(row));
    }
    // The facts say which row a call takes.
    summary.notes.set(Notes::IsInexact,
                      run.hasJoinedFacts && summary.rows.size() > 1);
    if (run.precision == Precision::Coarse)
      planInlining(run, summary);
    summary.appliedTerms = summary.terms.size();
    for (Finding &outcome : outcomes)
      mapFinding(summary.outcomes.emplace_back(std::move(outcome)), packer);
    return summary;
  }

  const SummaryKey &key;
  Run run;
  Terms &terms;
  Findings findings;
  Tuples rows;
  size_t width = 1;
  std::vector<std::pair<NodeId, Tuple>> exits;
  std::vector<Finding> outcomes;
};

} // namespace

Summarised summarise(Analysis &analysis, const SummaryKey &key,
                     const Summary *earlier, unsigned round) {
  const llvm::TimeTraceScope scope("pathverify propagate",
                                   analysis.program[key.function].name);
  Summariser summariser(analysis, key);
  summariser.press();
  const bool inlines = !earlier && summariser.inlineCalls();
  Summarised made = summariser.summarise(earlier, round);
  const bool isMade =
      made.kind == Summarised::Done || made.kind == Summarised::Unchanged;
  if (isMade ? summariser.mayHaveShedObject()
             : inlines && made.kind == Summarised::OutOfBudget)
    made = Summariser(analysis, key).summarise(earlier, round);
  made.summary.work = summariser.work();
  made.hasInlined = inlines;
  return made;
}

Summary giveUp(Analysis &analysis, const SummaryKey &key, std::string reason,
               bool isUnbounded) {
  Finding gap{.text = std::move(reason),
              .place = analysis.program[key.function].span,
              .isUnbounded = isUnbounded};
  for (const FunctionId callee : analysis.calls.eventfulCallees(key.function))
    gap.sources.add(analysis.calls.isSearched(callee) ? callee : FunctionId());
  return Summariser(analysis, key).giveUp(std::move(gap));
}

} // namespace pathverify
