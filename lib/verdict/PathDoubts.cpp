#include "verdict/PathDoubts.h"

#include "model/MemberNames.h"
#include "transfer/Habits.h"
#include "transfer/ResultWalk.h"
#include "verdict/LockDoubts.h"
#include "verdict/UnlikelyValues.h"

namespace pathverify {

static bool testsMirror(Search &search, const Witness &witness) {
  Run &run = search.run;
  if (run.analysis.hasHandles)
    return false;
  llvm::SetVector<TermId> parts;
  parts.set_union(search.conditionsOf(witness));
  for (size_t next = 0; next < parts.size(); ++next) {
    const TermId part = parts[next];
    if (!part || !run.terms.readsInitialMemory(part))
      continue;
    if (const CellId cell = run.cells.lookup(part);
        cell && run.analysis.habits.mirrors().contains(cell))
      return true;
    parts.insert(run.terms[part].left);
    parts.insert(run.terms[part].right);
  }
  return false;
}

/// Whether the path goes on after `close(fd); die();`.
static bool passesEnd(Search &search, const Witness &witness,
                      const Path &path) {
  if (witness.finding.kind != Finding::BadEvent)
    return false;
  bool followsEvent = false;
  for (const Step &step : path) {
    const Choices &choices = step.choices;
    if (followsEvent && choices.callee &&
        search.run.analysis.habits.endsBranches(choices.callee))
      return true;
    followsEvent = (followsEvent && choices.tests.empty()) ||
                   choices.concerns(witness.finding.object);
  }
  return false;
}

bool hasUntestedFailure(Search &search, const Witness &witness) {
  if (!search.run.hasFailedLock)
    return false;
  Terms &terms = search.run.terms;
  // One for each failure so far: what would hold if the call had succeeded.
  std::vector<Facts> successes;
  for (const Step &step : search.pathTo(witness.last)) {
    for (const TermId test : step.choices.tests)
      std::erase_if(successes, [&](Facts &facts) {
        return !facts.assume(terms, test, true);
      });
    for (const BindingOutcome &outcome : step.choices.outcomes)
      if (outcome.assumed && outcome.object == witness.finding.object)
        std::ignore =
            successes.emplace_back().assume(terms, outcome.assumed, true);
  }
  return !successes.empty();
}

/// Whether the result of the call at `step` decides if an event happens, but
/// not if its function gets to `later`.
static bool switchesEvent(Analysis &analysis, const Step &step, NodeId later) {
  Program &program = analysis.program;
  const Body &body = program.body(step.function);
  const ValueSet all = allResults(program, *body[step.node].as<Call>());
  llvm::DenseMap<NodeId, ValueSet> reachedWith;
  followResult(program, body, step.node, all,
               [&](NodeId id, const ResultState &state) {
                 const auto *call = body[id].as<Call>();
                 if (id == later || (call && analysis.isEventful(*call)))
                   reachedWith[id] = reachedWith[id] | state.values;
                 return id != later && id != step.node;
               });
  return (!later || reachedWith.lookup(later) == all) &&
         llvm::any_of(reachedWith,
                      [&](const auto &one) { return one.second != all; });
}

/// Whether the result rests on what only the call itself finds out.
static bool isOpenQuestion(Analysis &analysis, const Terms &terms,
                           const Step &step) {
  const Choices &choices = step.choices;
  // A summary forgets the tests that only lead to a constant.
  if (terms.constantValue(choices.answer) && choices.tests.empty() &&
      analysis.calls.isSearched(choices.callee) &&
      !analysis.isEventful(choices.callee))
    return llvm::any_of(
        analysis.summaries.summaryOf(analysis, {choices.callee}).terms,
        [](const Term &term) { return term.kind == Term::Symbol; });
  const auto isFoundOut = [&](TermId value) {
    return llvm::any_of(terms.leaves(value), [&](TermId leaf) {
      return terms[leaf].kind >= Term::Symbol &&
             terms[leaf].origin() == Site{step.function, step.node};
    });
  };
  return isFoundOut(choices.answer) || llvm::any_of(choices.tests, isFoundOut);
}

/// Whether the path needs two answers to one question, as where a lock is
/// both taken and released under `if (is_threaded())`.
static bool changesAnswer(Search &search, const Witness &witness,
                          const Path &path) {
  Run &run = search.run;
  std::vector<TermId> conditions = search.conditionsOf(witness);
  const size_t tests = conditions.size();
  llvm::DenseMap<uint64_t, const Step *> asked;
  for (const Step &step : path) {
    const Choices &choices = step.choices;
    if (!choices.answer)
      continue;
    // But for a lock, your own function may well be meant to sense a change.
    const bool isOpen = isOpenQuestion(run.analysis, run.terms, step);
    if (!run.program[choices.callee].inSystemHeader &&
        !(isOpen && run.analysis.property.perThread))
      continue;
    const Step *earlier = std::exchange(asked[choices.question >> 2U], &step);
    if (!earlier || earlier->choices.answer == choices.answer ||
        !(isOpen || isOpenQuestion(run.analysis, run.terms, *earlier)))
      continue;
    if (earlier->function == step.function
            ? earlier->node != step.node &&
                  switchesEvent(run.analysis, *earlier, step.node)
            : switchesEvent(run.analysis, *earlier, {}) &&
                  switchesEvent(run.analysis, step, {}))
      conditions.push_back(
          run.terms.binary(Op::Equal, earlier->choices.answer, choices.answer));
  }
  return conditions.size() > tests &&
         run.solver().check(conditions) != Solver::Answer::Possible;
}

/// The field that `test` compares with zero, as it was read, and whether it is
/// found to be zero.
static std::pair<TermId, bool> flagIn(const Terms &terms, TermId test) {
  bool isZero = false;
  for (test = terms.unconverted(test);
       terms[test].is(Op::Equal) && terms.constantValue(terms[test].right) == 0;
       test = terms.unconverted(terms[test].left))
    isZero = !isZero;
  return {terms[test].kind == Term::Initial && !terms[test].type.isPointer
              ? test
              : TermId(),
          isZero};
}

/// Whether one field, read in two ways, chooses one call on a lock by being set
/// and another by being clear. The two ways may lead to the same structure.
static bool mixesModes(Search &search, const Path &path) {
  Run &run = search.run;
  if (!run.analysis.property.perThread)
    return false;
  llvm::SmallDenseMap<CellId, bool> modes;
  const Step *lastTest = nullptr;
  for (const Step &step : path) {
    const auto *test = run.program.body(step.function)[step.node].as<Assume>();
    if (test && !step.choices.tests.empty())
      lastTest = &step;
    if (!lastTest || lastTest->function != step.function ||
        step.choices.outcomes.empty())
      continue;
    const auto [flag, isZero] = flagIn(
        run.terms, std::exchange(lastTest, nullptr)->choices.tests.back());
    if (const CellId cell = flag ? run.cells.lookup(flag) : CellId();
        cell && run.program[cell].kind == Cell::Field &&
        modes.try_emplace(cell, isZero).first->second != isZero)
      return true;
  }
  return false;
}

/// Whether the fault lies in a callee that the path has not entered, and whose
/// summary has merged its paths.
static bool restsOnSummary(Search &search, const Witness &witness,
                           const Path &path) {
  Analysis &analysis = search.run.analysis;
  if (witness.finding.kind != Finding::BadEvent ||
      !analysis.property.perThread || analysis.property.observesLocks)
    return false;
  const Step &last = path.back();
  const FunctionId callee = last.choices.callee;
  return last.kind == Step::Executes && callee &&
         analysis.calls.isSearched(callee) &&
         !analysis.program[callee].inSystemHeader &&
         analysis.summaries.summaryOf(analysis, {callee, analysis.propertyId})
             .notes.has(Notes::IsInexact);
}

/// No other thread has an object yet, or any more, so its guards do not count.
static bool endsInConstructor(Search &search, const Witness &witness,
                              const Path &path) {
  if (!search.run.analysis.property.observesLocks ||
      !search.run.analysis.property.hasObject() ||
      witness.finding.kind != Finding::BadEvent)
    return false;
  llvm::SmallVector<FunctionId> underWay{search.run.root.function};
  for (const Step &step : path)
    if (step.kind == Step::Enters)
      underWay.push_back(step.choices.callee);
    else if (step.kind == Step::Resumes)
      underWay.pop_back();
  return llvm::any_of(underWay, [&](FunctionId function) {
    const std::string &name = search.run.program[function].name;
    return isConstructor(name) || isDestructor(name);
  });
}

static bool leavesLockTaken(Analysis &analysis, const Call &call) {
  if (!call.callee || !analysis.isEventful(call) ||
      isDestructor(analysis.program[call.callee].name))
    return false;
  if (!analysis.calls.isSearched(call.callee))
    return mayBegin(analysis, call.callee);
  return llvm::any_of(
      analysis.summaries.summaryOf(analysis, {call.callee, analysis.propertyId})
          .subjects,
      std::mem_fn(&Subject::isLeftMoved));
}

/// Whether the path to a guarded access passes by no call that takes a lock.
/// The lock is then free there however the path's tests turn out.
static bool skipsNoLock(Search &search, const Witness &witness,
                        const Path &path) {
  Analysis &analysis = search.run.analysis;
  if (!analysis.property.observesLocks ||
      witness.finding.kind != Finding::BadEvent)
    return false;
  llvm::SmallVector<std::pair<FunctionId, llvm::SmallVector<NodeId>>> underWay(
      1);
  for (const Step &step : path) {
    if (step.kind == Step::Resumes)
      underWay.pop_back();
    underWay.back().first = step.function;
    underWay.back().second.push_back(step.node);
    if (step.kind == Step::Enters)
      underWay.emplace_back();
  }
  return llvm::all_of(underWay, [&](const auto &frame) {
    const auto &[function, passed] = frame;
    if (passed.empty())
      return false;
    const FunctionGraph &graph = analysis.graph.graphOf(function);
    return llvm::none_of(
        graph.loops.order().take_front(graph.loops.placeOf(passed.back())),
        [&](NodeId id) {
          const auto *call = graph.body[id].template as<Call>();
          return call && !llvm::is_contained(passed, id) &&
                 leavesLockTaken(analysis, *call);
        });
  });
}

/// Whether a handle is dropped only since the loop that would release it takes
/// no turn. There is no such element then.
static bool skipsReleasingLoop(Search &search, const Witness &witness,
                               const Path &path) {
  const Finding &finding = witness.finding;
  if (!finding.parting || !finding.parting->isDropped ||
      finding.effect.hasMoved)
    return false;
  Analysis &analysis = search.run.analysis;
  Program &program = analysis.program;
  const auto passesHolder = [&](const Argument &argument) {
    const Expr &read = program[program.unwrapped(argument.value)];
    return read.op == Op::Load && read.cell() == finding.parting->holder;
  };
  return llvm::any_of(path, [&](const Step &step) {
    const FunctionGraph &graph = analysis.graph.graphOf(step.function);
    if (!graph.loops.isHead(step.node))
      return false;
    return llvm::any_of(graph.loops.nodesOf(step.node), [&](NodeId id) {
      const auto *call = graph.body[id].as<Call>();
      return call && analysis.isEventful(*call) &&
             llvm::any_of(call->arguments, passesHolder);
    });
  });
}

Doubt doubtAbout(Search &search, const Witness &witness) {
  const bool isOfValue = witness.doubt == Doubt::GuessedValue ||
                         witness.doubt == Doubt::SkippedLoop;
  if (witness.doubt != Doubt::None && !isOfValue)
    return witness.doubt;
  const Path path = search.pathTo(witness.last);
  if (isOfValue && !skipsNoLock(search, witness, path))
    return witness.doubt;
  if (endsInConstructor(search, witness, path))
    return Doubt::Unshared;
  if (skipsReleasingLoop(search, witness, path))
    return Doubt::SkippedLoop;
  if (testsMirror(search, witness))
    return Doubt::Mirrored;
  if (needsUnlikelyValue(search, witness))
    return Doubt::UnlikelyValue;
  if (passesEnd(search, witness, path))
    return Doubt::MayNotReturn;
  if (hasUntestedFailure(search, witness))
    return Doubt::UntestedFailure;
  if (changesAnswer(search, witness, path))
    return Doubt::ChangedAnswer;
  if (restsOnSummary(search, witness, path))
    return Doubt::Unproved;
  if (mixesModes(search, path))
    return Doubt::Aliased;
  if (const Doubt doubt = doubtAboutConventions(search, witness);
      doubt != Doubt::None)
    return doubt;
  return search.bearsOut(witness) ? Doubt::None : Doubt::GuessedValue;
}

} // namespace pathverify
