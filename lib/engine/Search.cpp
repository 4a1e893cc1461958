#include "engine/Search.h"

#include "engine/StatePropagation.h"
#include "graph/Liveness.h"
#include "transfer/Accesses.h"
#include "transfer/Calls.h"
#include "transfer/Events.h"
#include "transfer/Lifetimes.h"
#include "transfer/LockGuesses.h"
#include "transfer/Sharing.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

/// After this many turns, a loop with constant bounds skips to its last.
constexpr unsigned MaxCountedSearchTurns = 24;
/// A node lets this many states of the object through, at full width.
constexpr size_t MaxStatesAtNode = 16;
constexpr unsigned MaxWitnessesAtNode = 3;
constexpr size_t ReplayWidth = 4;
constexpr size_t MaxTupleSize = 512;
/// Each function that is entered adds this part of its allowance.
constexpr size_t CalleeShare = 8;
/// Past a callee that is not proved, few paths are left that a warning may rest
/// on. The search then gets this part of its allowance.
constexpr size_t SkippingShare = 4;

Search::Search(Analysis &analysis, const Root &root, size_t width)
    : run(analysis, {root.function,
                     analysis.propertyId,
                     Precision::Fine,
                     {.kind = root.kind,
                      .isResultTested = root.kind == Root::Callable,
                      .isRoot = true}}),
      width(width) {
  run.focus.emplace();
  run.usesConstraints = true;
  run.report = [&](Transfer &at, Finding finding) {
    note(at, std::move(finding));
  };
}

static bool wantsInlining(Run &run) {
  Analysis &analysis = run.analysis;
  const SummaryKey key{run.root.function,
                       analysis.propertyId,
                       Precision::Coarse,
                       {.kind = run.kind}};
  return analysis.summaries.summaryOf(analysis, key)
      .notes.has(Notes::DeservesInlining);
}

void Search::explore(size_t budget, Guide *given) {
  const llvm::TimeTraceScope scope("pathverify confirm",
                                   run.program[run.root.function].name);
  guide = given;
  run.inlinesCalls = !guide && !run.guessesOpeners && wantsInlining(run);
  begin();
  const auto isSpent = [&] {
    const size_t share =
        run.skipsCallee && !run.entersDearCallee ? SkippingShare : 1;
    return run.work() > (guide ? budget : std::min(budget, allowance / share));
  };
  while (!queue.empty() && !(ranOutOfBudget = isSpent()))
    advance(takeNext());
}

/// Gives the root's variables values of which nothing is known.
static void forgetVariables(Transfer &at) {
  Program &program = at.run->program;
  const Body &body = program.body(at.frame->function);
  llvm::SetVector<CellId> variables;
  for (const Node &node : body.nodes)
    for (const ExprId operand : operandsOf(node))
      program.walk(operand, [&](const Expr &expr) {
        if (expr.op == Op::VariableAddress &&
            program[expr.cell()].kind == Cell::Local &&
            !llvm::is_contained(body.parameters, expr.cell()))
          variables.insert(expr.cell());
      });
  for (const CellId variable : variables)
    if (program[variable].inMemory)
      share(at, {at.addressOf(variable), Share::Exposed});
    else
      at.tuple.variables.put({at.addressOf(variable),
                              at.fresh(Term::Symbol, program[variable].type),
                              variable});
}

void Search::begin() {
  arrivals.clear();
  Transfer at = startOf(run);
  if (start != Body::entry())
    forgetVariables(at);
  at.tuple.facts = premises;
  goOn({&run.root, {}, std::move(at.tuple), run.focus->given}, {}, start);
  allowance = allowanceFor(run.analysis, run.root.function);
}

Search::Walker Search::takeNext() {
  std::deque<Walker> &first = queue.begin()->second;
  Walker walker = std::move(first.front());
  first.pop_front();
  if (first.empty())
    queue.erase(queue.begin());
  return walker;
}

bool Search::bearsOut(const Witness &witness) {
  const Path path = pathTo(witness.last);
  if (guide || llvm::none_of(path, [](const Step &step) {
        return step.kind == Step::Executes && step.choices.blursResult;
      }))
    return true;
  const llvm::TimeTraceScope scope("pathverify replay",
                                   run.program[run.root.function].name);
  for (const Step &step : path)
    corridor[step.function].insert(step.node);
  const llvm::SaveAndRestore entering(run.entersBlurring, true);
  const llvm::SaveAndRestore narrow(isNarrow);
  const llvm::SaveAndRestore wide(width, ReplayWidth);
  const auto isSame = [&](const Witness &other) {
    const Finding &a = witness.finding;
    const Finding &b = other.finding;
    return a.kind == b.kind && a.site == b.site &&
           a.effect.from == b.effect.from && a.effect.to == b.effect.to &&
           run.solver().check(conditionsOf(other)) == Solver::Answer::Possible;
  };
  const size_t known = witnesses.size();
  const size_t work = run.work();
  queue.clear();
  begin();
  bool isFound = false;
  while (!queue.empty() && !isFound &&
         run.work() - work <= run.analysis.options.budget) {
    advance(takeNext());
    isFound = llvm::any_of(llvm::drop_begin(witnesses, known), isSame);
    witnesses.resize(known);
  }
  corridor.clear();
  run.sparedWork += run.work() - work;
  return isFound;
}

StepId Search::record(StepId previous, const Transfer &at, Step::Kind kind) {
  steps.push_back({{at.frame->function, at.node, kind, at.choices}, previous});
  return StepId(steps.size() - 1);
}

Path Search::pathTo(StepId last) const {
  Path path;
  for (StepId id = last; id; id = steps[id.index].second)
    path.push_back(steps[id.index].first);
  std::ranges::reverse(path);
  return path;
}

std::vector<TermId> Search::conditionsOf(const Witness &witness) {
  llvm::SetVector<TermId, std::vector<TermId>> all;
  for (const Fact &fact : witness.finding.guard.all())
    all.insert(asCondition(run.terms, fact));
  for (StepId id = witness.last; id; id = steps[id.index].second)
    for (const TermId test : steps[id.index].first.choices.tests)
      all.insert(test);
  std::vector<TermId> conditions = all.takeVector();
  std::ranges::reverse(conditions);
  return conditions;
}

void Search::note(Transfer &at, Finding finding) {
  const Terms &terms = run.terms;
  if (!current || (finding.isError() && !finding.object) || at.isImpossible ||
      (finding.kind == Finding::Outcome && at.doubt == Doubt::FailureHandler))
    return;
  if (finding.object && run.focus->kind != Focus::All &&
      (at.followed ? finding.object != at.followed
                   : !run.focus->mayChoose(terms, finding.object) ||
                         finding.kind == Finding::Outcome))
    return;
  if (guide)
    guide->meets(finding, current->mark);
  const bool isShared = at.tuple.hasThreads && finding.object &&
                        terms[terms.address(finding.object).base].isStorage() &&
                        isExposed(at, finding.object);
  const bool isMixed = finding.object && run.mixed.contains(finding.object) &&
                       !run.variants.contains(finding.object);
  const bool isInReachOfSkipped =
      at.tuple.hasSkippedUnproved &&
      !(finding.object && terms[finding.object].kind == Term::Handle);
  const Doubt doubt = finding.effect.doubt != Doubt::None ? finding.effect.doubt
                      : isInReachOfSkipped                ? Doubt::Unproved
                      : isMixed                           ? Doubt::MixedTraits
                      : isShared                          ? Doubt::Unmodelled
                      : at.doubt != Doubt::None ? at.doubt
                                                : doubtAboutLock(at, finding);
  uint64_t key = mixHash(std::bit_cast<uintptr_t>(at.frame), at.node.index);
  key = mixHash(mixHash(key, finding.effect.hash(terms)),
                finding.object ? terms.shape(finding.object) : 0);
  key = mixHash(key, (finding.kind * 2) + (doubt != Doubt::None ? 1 : 0));
  if (const Parting *parting = finding.parting.get())
    key = mixHash(mixHash(key, parting->result.hash()), parting->isDropped);
  if (++arrivals[key >> 2U] <= std::max<size_t>(MaxWitnessesAtNode, width))
    witnesses.push_back(
        {std::move(finding), record(current->last, at, currentKind), doubt});
}

void Search::advance(Walker walker) {
  Transfer at(run, *walker.frame, walker.node, std::move(walker.tuple),
              run.nextOrdinal);
  at.followed = walker.followed;
  at.doubt = walker.doubt;
  const llvm::SaveAndRestore running(current,
                                     const_cast<const Walker *>(&walker));
  currentKind = Step::Executes;
  const Site site = at.site();
  bool goesOn = false;
  run.notes.flags &= ~Notes::MayStop;
  const Tuple before = guide ? at.tuple : Tuple();
  std::move(at).execute([&](Transfer &&next) {
    goesOn = true;
    land(walker, std::move(next), Step::Executes);
  });
  if (guide && !goesOn && run.notes.has(Notes::MayStop))
    guide->ends(before, walker.mark);
  else if (guide && !goesOn)
    guide->drops(site, walker.mark);
}

void Search::land(const Walker &from, Transfer &&at, Step::Kind kind) {
  const Terms &terms = run.terms;
  const llvm::ArrayRef<NodeId> successors = at.successors();
  currentKind = kind;
  if (at.flow == Transfer::Flow::Leaves && !at.frame->caller) {
    leaveRoot(at);
    if (guide)
      guide->ends(at.tuple, from.mark);
    return;
  }
  if (guide && at.flow != Transfer::Flow::Enters)
    guide->passes(at);
  // An object is lost at the node that drops its last name.
  if (at.flow != Transfer::Flow::Enters && at.flow != Transfer::Flow::Leaves &&
      llvm::any_of(at.tuple.objects, [&](const Object &object) {
        return !terms.isLasting(object.identity) &&
               (!at.followed || object.identity == at.followed);
      })) {
    collect(at, successors.size() == 1 ? successors.front() : NodeId());
    findLeaks(at);
  }
  const auto isOver = [&](TermId identity) {
    const Object *object = at.tuple.find(identity);
    return object ? llvm::all_of(
                        object->cases,
                        [](const Case &one) { return one.effect.isAbsent; })
                  : !terms.isLasting(identity);
  };
  if (at.followed && isOver(at.followed))
    return;

  settleGuesses(at);
  Walker walker = from;
  walker.doubt = at.doubt;
  walker.last = record(from.last, at,
                       at.flow == Transfer::Flow::Enters ? Step::Enters : kind);
  if (at.flow == Transfer::Flow::Enters)
    return enter(std::move(walker), std::move(at));
  if (at.flow == Transfer::Flow::Leaves)
    return resume(std::move(walker), std::move(at));
  llvm::SmallVector<TermId, 2> choices{walker.followed};
  if (!walker.followed)
    for (const BindingOutcome &outcome : at.choices.outcomes)
      if (outcome.kind == BindingOutcome::Happens &&
          run.focus->mayChoose(terms, outcome.object) &&
          !isOver(outcome.object) &&
          !llvm::is_contained(choices, outcome.object))
        choices.push_back(outcome.object);
  walker.tuple = std::move(at.tuple);
  if (choices.size() == 1 && successors.size() == 1)
    return goOn(std::move(walker), at.node, successors.front());
  for (const TermId followed : llvm::reverse(choices))
    for (const NodeId next : successors) {
      walker.followed = followed;
      goOn(walker, at.node, next);
    }
}

void Search::enter(Walker walker, Transfer &&at) {
  const Call &call = *at.current().as<Call>();
  const Frame &caller = *at.frame;
  const FunctionId callee = at.choices.callee;
  for (const Frame *outer =
           run.analysis.calls.cycleOf(callee).empty() ? nullptr : &caller;
       outer; outer = outer->caller)
    if (outer->function == callee) {
      if (++walker.turns > run.analysis.options.loops)
        return;
      break;
    }
  const auto [found, isNew] = frames.try_emplace({&caller, at.node, callee});
  if (entered.insert(callee).second)
    allowance += allowanceFor(run.analysis, callee) / CalleeShare;
  if (isNew)
    found->second = frameOfCallee(at);
  for (const auto [argument, value] :
       llvm::zip(call.arguments, at.arguments.arguments))
    if (argument.span != Span() && !run.program[caller.function].inSystemHeader)
      run.spellings.try_emplace(identityOf(run.terms, value), argument.span);
  walker.outerExceptions.edit().push_back(at.tuple.exception);
  at.frame = walker.frame = &found->second;
  at.node = Body::entry();
  at.bindParameters(at.arguments.arguments);
  walker.tuple = std::move(at.tuple);
  goOn(std::move(walker), {}, Body::entry());
}

void Search::resume(Walker walker, Transfer &&at) {
  const Frame &callee = *at.frame;
  CallValues values = takeResult(at);
  if (!at.tuple.isAbrupt)
    at.tuple.exception = walker.outerExceptions.all().back();
  walker.outerExceptions.edit().pop_back();
  at.frame = walker.frame = callee.caller;
  at.node = callee.call;
  at.flow = Transfer::Flow::GoesOn;
  at.choices = {.callee = callee.function};
  llvm::erase_if(walker.counted,
                 [&](const Turns &turns) { return turns.frame == &callee; });
  const Call &call = *at.current().as<Call>();
  if (!run.program[callee.function].bindings.empty())
    for (const Argument &argument : call.arguments)
      values.arguments.push_back(at.valueOf(argument.value));
  const llvm::SaveAndRestore running(current,
                                     const_cast<const Walker *>(&walker));
  currentKind = Step::Resumes;
  resumeCall(std::move(at), call, std::move(values), [&](Transfer &&next) {
    land(walker, std::move(next), Step::Resumes);
  });
}

/// Whether the last turn has taken from a stack that the function itself has
/// filled, in one run of symbols. Such a loop is followed until that runs out.
bool Search::usesUpStack(Walker &walker) const {
  const Object *object = walker.tuple.find(walker.followed);
  if (!object || object->cases.size() != 1 ||
      object->cases.all().front().effect.pushed.empty())
    return false;
  const int64_t left =
      run.terms
          .constantValue(object->cases.all().front().effect.pushed.back().count)
          .value_or(0);
  const bool isLess = left < walker.symbolsLeft;
  walker.symbolsLeft = left;
  return isLess && run.analysis.property.unfinishedAnywhere;
}

/// False if the path has gone round often enough.
bool Search::goRound(Walker &walker) {
  const bool isLed =
      guide && guide->choosesTurns(
                   *walker.frame,
                   run.analysis.graph.graphOf(walker.frame->function).loops,
                   walker.node);
  if (!std::exchange(walker.tuple.isCounting, false) || isLed)
    return usesUpStack(walker) ||
           ++walker.turns <= run.analysis.options.loops || isLed;
  auto *turns = llvm::find_if(walker.counted, [&](const Turns &one) {
    return one.frame == walker.frame && one.head == walker.node;
  });
  if (turns == walker.counted.end())
    turns = &walker.counted.emplace_back(walker.frame, walker.node);
  if (++turns->count == MaxCountedSearchTurns)
    turns->previous = std::make_shared<Tuple>(walker.tuple);
  if (turns->count <= MaxCountedSearchTurns)
    return true;
  // Otherwise no defect after `for (i = 0; i < 1000; i++)` could be confirmed.
  const std::shared_ptr<const Tuple> previous =
      std::exchange(turns->previous, {});
  const auto effectsOf = [&](const Tuple &tuple) {
    const Object *object = tuple.find(walker.followed);
    return object ? object->cases.all() : llvm::ArrayRef<Case>();
  };
  if (!previous || effectsOf(*previous) != effectsOf(walker.tuple))
    return false;
  const FunctionGraph &graph =
      run.analysis.graph.graphOf(walker.frame->function);
  llvm::DenseSet<CellId> written;
  for (unsigned place = graph.loops.placeOf(walker.node);
       place < graph.loops.endOf(walker.node); ++place)
    written.insert(cellWrittenBy(graph.body[graph.loops.order()[place]]));
  Transfer at(run, *walker.frame, walker.node, {}, run.nextOrdinal);
  const auto forget = [&](Memory &memory, const Memory &before) {
    for (Slot &slot : memory.edit())
      if (const Slot *earlier = before.find(slot.address);
          !run.isWay(slot.value) && slot.cell &&
          (written.contains(slot.cell) ||
           (earlier && earlier->value != slot.value)))
        slot.value =
            at.fresh(Term::Symbol, run.terms[slot.value].type, Loss::Turns);
  };
  forget(walker.tuple.variables, previous->variables);
  forget(walker.tuple.memory, previous->memory);
  steps[walker.last.index].first.choices.skipsTurns = true;
  return true;
}

/// Lets the first few paths through that differ in more than their names.
bool Search::isAdmitted(const Walker &walker) {
  const Terms &terms = run.terms;
  const Tuple &tuple = walker.tuple;
  uint64_t place = mixHash(
      mixHash(std::bit_cast<uintptr_t>(walker.frame), walker.node.index),
      walker.mark);
  for (const Turns &turns : walker.counted)
    place = mixHash(place, turns.count);
  place = mixHash(place, walker.followed ? terms.shape(walker.followed) : 0);
  uint64_t state =
      mixHash(place, (tuple.exception.kind * 4) + (tuple.hasFailure ? 2 : 0) +
                         (walker.doubt != Doubt::None ? 1 : 0));
  state = mixHash(state, tuple.exception.type.index);
  // A path is run again to tell the results of its callees apart.
  if (run.entersBlurring)
    for (const Slot &slot : tuple.variables.all())
      if (slot.cell && run.program[slot.cell].owner &&
          slot.cell == run.program.body(run.program[slot.cell].owner).result)
        state = mixHash(state, terms.shape(slot.value));
  uint64_t rest = tuple.mayBeTaken ? 1 : 0;
  for (const Object &object : tuple.objects) {
    const bool isFollowed =
        object.identity == walker.followed || run.focus->kind == Focus::All;
    for (const Case &each : object.cases)
      if (isFollowed || !each.effect.isNeutral())
        (isFollowed ? state : rest) +=
            mixHash(each.effect.hash(terms), terms.shape(object.identity));
  }
  for (const Slot &slot :
       llvm::concat<const Slot>(tuple.variables.all(), tuple.memory.all()))
    (walker.followed && terms.unconverted(slot.value) == walker.followed
         ? state
         : rest) += mixHash(terms.shape(slot.address), terms.shape(slot.value));
  for (const Fact &fact : tuple.facts.all())
    rest += mixHash(terms.shape(fact.term), fact.values.hash());
  if (arrivals[mixHash(state, rest + 1) >> 2U]++ != 0)
    return false;
  // The first path on which a flag is set, or is not, leads somewhere new.
  bool isNovel = false;
  for (const Slot &slot : tuple.variables.all())
    if (const auto value = terms.constantValue(slot.value))
      isNovel |= arrivals[mixHash(mixHash(state, terms.shape(slot.address)),
                                  *value == 0 ? 2 : 3) >>
                          2U]++ == 0;
  // The later turns of a counted loop are much like the first.
  const bool repeats =
      width == MinWidth && llvm::any_of(walker.counted, [](const Turns &turns) {
        return turns.count > 1;
      });
  // A path with a doubt gives only a reason, for which one is enough.
  const bool isDoubtful = walker.doubt != Doubt::None;
  const bool hasRoom =
      tuple.memory.all().size() + tuple.facts.all().size() <= MaxTupleSize &&
      (++arrivals[mixHash(state, 0) >> 2U] <=
           (repeats || isDoubtful ? 1 : width) ||
       isNovel) &&
      ++arrivals[mixHash(place, 1) >> 2U] <= width * MaxStatesAtNode;
  isNarrow |= !hasRoom && !isDoubtful;
  return hasRoom;
}

/// Whether the rest of the path can show nothing: it has no event, and no
/// object whose end would be judged.
bool Search::hasNothingAhead(const Walker &walker) {
  Analysis &analysis = run.analysis;
  // No doubt is told of a nesting.
  if (run.wanted && walker.doubt != Doubt::None)
    return true;
  const Function &root = run.program[run.root.function];
  const bool judgesEnd =
      analysis.judgesEnds || !root.bindings.empty() || !root.promises.empty();
  if (guide || run.guessesOpeners || analysis.dereference ||
      (walker.followed && judgesEnd) ||
      analysis.eventsAhead(walker.frame->function).test(walker.node.index))
    return false;
  for (const Frame *frame = walker.frame; frame->caller;
       frame = frame->caller) {
    const FunctionId caller = frame->caller->function;
    const llvm::BitVector &ahead = analysis.eventsAhead(caller);
    if (!run.program[frame->function].bindings.empty() ||
        llvm::any_of(run.program.body(caller)[frame->call].allSuccessors(),
                     [&](NodeId next) { return ahead.test(next.index); }))
      return false;
  }
  return true;
}

void Search::goOn(Walker walker, NodeId from, NodeId next) {
  const FunctionGraph &graph =
      run.analysis.graph.graphOf(walker.frame->function);
  if (guide && !guide->leads(walker.tuple, *walker.frame, next, walker.mark))
    return;
  walker.node = guide ? next : graph.refined.advance(next);
  if (const auto tests = corridor.find(walker.frame->function);
      tests != corridor.end() && graph.body[walker.node].as<Assume>() &&
      !tests->second.contains(walker.node))
    return;
  if (graph.loops.isHead(walker.node)) {
    if (from && graph.loops.contains(walker.node, from)) {
      if (!goRound(walker))
        return;
    } else {
      walker.tuple.isCounting = false;
    }
  }
  llvm::erase_if(walker.counted, [&](const Turns &turns) {
    return turns.frame == walker.frame &&
           !graph.loops.contains(turns.head, walker.node);
  });
  // A call may have several outcomes, which meet again at once.
  if (graph.refined.isJoin(walker.node) || graph.loops.isHead(walker.node) ||
      graph.body[walker.node].as<Call>()) {
    if (hasNothingAhead(walker))
      return;
    const llvm::SaveAndRestore running(current,
                                       const_cast<const Walker *>(&walker));
    Transfer at(run, *walker.frame, walker.node, std::move(walker.tuple),
                run.nextOrdinal);
    at.followed = walker.followed;
    at.doubt = walker.doubt;
    collect(at, walker.node);
    walker.tuple = std::move(at.tuple);
    if (!isAdmitted(walker))
      return;
  }
  const auto rank = guide
                        ? std::pair(false, 0U)
                        : std::pair(walker.doubt != Doubt::None, walker.turns);
  queue[rank].push_back(std::move(walker));
}

} // namespace pathverify
