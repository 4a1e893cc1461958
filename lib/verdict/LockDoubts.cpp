#include "verdict/LockDoubts.h"

#include "transfer/LockGuesses.h"
#include "transfer/ResultWalk.h"
#include "verdict/Promises.h"

namespace pathverify {
namespace {

/// The paths of one search, as seen from one of them.
class Conventions {
public:
  Conventions(Search &search, const Witness &witness)
      : search(search), run(search.run), analysis(run.analysis),
        program(run.program), terms(run.terms), finding(witness.finding),
        automaton(analysis.automaton(finding.variant)),
        path(search.pathTo(witness.last)) {
    for (const auto [index, step] : llvm::enumerate(path))
      for (const BindingOutcome &outcome : step.choices.outcomes)
        if (outcome.kind == BindingOutcome::Happens &&
            outcome.object == finding.object &&
            outcome.binding->protocol == analysis.propertyId &&
            outcome.binding->effect == Binding::Emits &&
            (index + 1 < path.size() || finding.kind != Finding::BadEvent)) {
          events.push_back(outcome.binding->event);
          afterLastEvent = index + 1;
        }
    if (finding.kind == Finding::BadEvent)
      events.push_back(finding.event);
  }

  Doubt doubt() {
    if (isStepwise())
      return Doubt::Stepwise;
    if (isInCallersMode())
      return Doubt::CallersMode;
    if (isConditional())
      return Doubt::Conditional;
    if (dependsOnKind())
      return Doubt::GuessedKind;
    if (isLeftToReleaser())
      return Doubt::Released;
    if (throwsForFailedLock())
      return Doubt::FailedLock;
    return maySuitTrait() ? Doubt::UnseenTrait : Doubt::None;
  }

private:
  bool isHeld() const {
    return finding.effect.from != Effect::Untouched &&
           finding.effect.to != automaton.entries.front();
  }

  /// The exits that the search has found for the same object.
  auto exits() const {
    return llvm::make_filter_range(search.witnesses, [&](const Witness &one) {
      return one.finding.kind == Finding::Outcome &&
             !one.finding.parting->isAbrupt &&
             terms.shape(one.finding.object) == terms.shape(finding.object);
    });
  }

  bool isPossible(const Witness &witness) {
    return run.solver().check(search.conditionsOf(witness)) ==
           Solver::Answer::Possible;
  }

  /// One slip leaves a lock held or released too often, but not both. A step
  /// has a result, and by that or by what it writes the next one knows which.
  bool isStepwise() {
    if (run.kind != Root::Callable || !program.body(run.root.function).result)
      return false;
    for (const Witness &keeps : exits())
      if (gainOf(automaton, keeps.finding.effect) > 0)
        for (const Witness &releases : exits()) {
          const Parting &kept = *keeps.finding.parting;
          const Parting &released = *releases.finding.parting;
          if (gainOf(automaton, releases.finding.effect) < 0 &&
              (kept.result != released.result ||
               kept.marks != released.marks) &&
              isPossible(keeps) && isPossible(releases))
            return true;
        }
    return false;
  }

  /// Whether the first event is refused for its mode, in a function that needs
  /// the lock held on all its paths, and in this very mode on another.
  bool isInCallersMode() const {
    const auto needsThisMode = [&](const Witness &other) {
      return other.finding.effect.hasMoved &&
             other.finding.effect.from == finding.effect.from;
    };
    const auto takesFirst = [&](const Witness &other) {
      return other.finding.effect.hasMoved &&
             other.finding.effect.from == automaton.entries.front() &&
             other.finding.object &&
             terms.shape(other.finding.object) == terms.shape(finding.object);
    };
    return finding.kind == Finding::BadEvent && !finding.effect.hasMoved &&
           isHeld() && run.kind == Root::Callable &&
           finishes(*automaton.acceptor, finding.event) &&
           llvm::any_of(exits(), needsThisMode) &&
           llvm::none_of(search.witnesses, takesFirst);
  }

  /// The callers go by the body here, so they lose nothing.
  bool isConditional() const {
    const FunctionId root = run.root.function;
    return finding.kind == Finding::Outcome && !finding.effect.hasMoved &&
           analysis.calls.isSearched(root) && hasPromises(analysis, root) &&
           llvm::any_of(exits(), [&](const Witness &other) {
             return other.finding.site == finding.site &&
                    !other.finding.effect.isNeutral();
           });
  }

  /// The steps since the last event that enter a callee in which the path ends.
  llvm::SmallVector<size_t> callsAroundEnd() const {
    llvm::SmallVector<size_t> calls;
    for (size_t index = afterLastEvent; index < path.size(); ++index)
      if (path[index].kind == Step::Enters)
        calls.push_back(index);
      else if (path[index].kind == Step::Resumes && !calls.empty())
        calls.pop_back();
    return calls;
  }

  /// As in `device->class == &link_class`, which is dispatch by hand. The head
  /// of a list is compared with what it leads to.
  bool testsKind(TermId test) const {
    const Term &term = terms[terms.unconverted(test)];
    if (term.kind != Term::Operation || !term.right)
      return false;
    for (const auto [tag, field] :
         {std::pair(term.left, term.right), std::pair(term.right, term.left)})
      if (term.is(Op::Equal) && terms[field].kind == Term::Initial &&
          terms[tag].kind == Term::Global && terms.root(field) != tag)
        return true;
    return terms.constantValue(term.right) && testsKind(term.left);
  }

  bool dependsOnKind() const {
    const auto calls = callsAroundEnd();
    if (finding.kind != Finding::BadEvent || !finding.effect.hasMoved ||
        !isHeld() || calls.empty())
      return false;
    // Only the function with the event is asked: its callers test much else.
    const FunctionId owner = ownerOfLastEvent(calls);
    return llvm::any_of(
        llvm::drop_begin(path, calls.front()), [&](const Step &step) {
          return step.function == owner &&
                 program.body(owner)[step.node].as<Assume>() &&
                 llvm::any_of(step.choices.tests,
                              [&](TermId test) { return testsKind(test); });
        });
  }

  /// The innermost of those callees that may give back what it takes, if any.
  FunctionId ownerOfLastEvent(llvm::ArrayRef<size_t> calls) const {
    const auto releases = [&](unsigned event) {
      return finishes(*automaton.acceptor, EventId(event));
    };
    for (const size_t call : llvm::reverse(calls))
      if (const FunctionId callee = path[call].choices.callee; llvm::any_of(
              analysis.calls.reach(callee).events.set_bits(), releases))
        return callee;
    return {};
  }

  bool isLeftToReleaser() const {
    return isHeld() && finding.effect.hasMoved &&
           llvm::any_of(llvm::drop_begin(path, afterLastEvent),
                        [&](const Step &step) {
                          return step.choices.callee &&
                                 analysis.habits.releases(step.choices.callee);
                        });
  }

  bool worksOnLock(const Call &call) const {
    const Function &callee = program[call.callee];
    return !callee.operations.empty() || callee.isNamedBy(analysis.propertyId);
  }

  /// Whether the function can throw although all its calls on locks succeed.
  bool throwsAnyway(FunctionId function, unsigned depth = 0) const {
    constexpr unsigned MaxDepth = 4;
    if (!analysis.calls.isSearched(function) || depth > MaxDepth)
      return true;
    const Body &body = program.body(function);
    llvm::DenseSet<NodeId> failures;
    for (const auto [index, node] : llvm::enumerate(body.nodes)) {
      const auto *call = node.as<Call>();
      if (!call || !call->callee || !call->result ||
          !program[call->callee].inSystemHeader ||
          !program[call->result].type.isSigned || !worksOnLock(*call))
        continue;
      const auto reachedWith = [&](const ValueSet &results) {
        llvm::DenseSet<NodeId> reached;
        followResult(program, body, NodeId(index), results,
                     [&](NodeId id, const ResultState &) {
                       reached.insert(id);
                       return id != NodeId(index);
                     });
        return reached;
      };
      const auto succeeding = reachedWith(ValueSet::only(0));
      for (const NodeId id : reachedWith(allResults(program, *call)))
        if (!succeeding.contains(id))
          failures.insert(id);
    }
    return llvm::any_of(llvm::enumerate(body.nodes), [&](const auto &each) {
      const Node &node = each.value();
      const auto *call = node.as<Call>();
      return !failures.contains(NodeId(each.index())) &&
             (node.as<Throw>() || (call && call->callee &&
                                   analysis.calls.reach(call->callee).throws &&
                                   throwsAnyway(call->callee, depth + 1)));
    });
  }

  bool throwsForFailedLock() const {
    return llvm::any_of(path, [&](const Step &step) {
      const FunctionId callee = step.choices.callee;
      return step.choices.endsAbruptly && callee &&
             analysis.calls.reach(callee).throws &&
             analysis.calls.reach(callee).hasEvents() && !throwsAnyway(callee);
    });
  }

  /// A trait may excuse a callee that takes and releases what its caller holds,
  /// or leave all in doubt.
  bool maySuitTrait() const {
    const auto suits = [&](const Protocol::Variant &variant) {
      Configuration state = variant.acceptor->start();
      for (const EventId event : events) {
        const Transition move = variant.acceptor->step(state, event);
        if (move.kind != Transition::Moves)
          return move.kind == Transition::ExceedsLimit;
        state = move.next;
      }
      return finding.kind == Finding::BadEvent && finding.effect.hasMoved &&
             ownerOfLastEvent(callsAroundEnd());
    };
    const CellId declaration = run.declaredOf(finding.object).inner;
    return declaration && !run.variants.contains(finding.object) &&
           llvm::any_of(analysis.property.variants, suits) &&
           program.source().isSetUpElsewhere(declaration);
  }

  Search &search;
  Run &run;
  Analysis &analysis;
  Program &program;
  Terms &terms;
  const Finding &finding;
  const Automaton &automaton;
  Path path;
  /// Those of the object, with one that is refused.
  std::vector<EventId> events;
  /// The step that follows the last one that is not.
  size_t afterLastEvent = 0;
};

} // namespace

Doubt doubtAboutConventions(Search &search, const Witness &witness) {
  const Protocol &property = search.run.analysis.property;
  if (!property.perThread || property.observesLocks || property.neutral ||
      !witness.finding.object || witness.finding.kind == Finding::Nested)
    return Doubt::None;
  return Conventions(search, witness).doubt();
}

} // namespace pathverify
