#include "engine/Targets.h"

#include "engine/Footprints.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

constexpr size_t MaxSmallNodes = 150;

bool isSmall(Analysis &analysis, FunctionId function) {
  return analysis.calls.isSearched(function) &&
         analysis.program.body(function).nodes.size() <= MaxSmallNodes;
}

static bool anyCarries(State &state, const CallValues &values) {
  return llvm::any_of(values.arguments,
                      [&](TermId value) { return state.carries(value); });
}

/// The one target that the pointer or the receiver's type is known to give.
static std::optional<Target> knownTarget(State &state, const Call &call) {
  Analysis &analysis = state.analysis();
  const TermId value =
      state.valueOf(call.pointer ? call.pointer : call.dynamicType);
  if (!value)
    return std::nullopt;
  const Term &term = analysis.terms[analysis.terms.unconverted(value)];
  if (call.pointer && term.kind == Term::Function)
    return Target{FunctionId(term.value)};
  if (call.dynamicType && term.kind == Term::Constant) {
    const Dispatch found =
        analysis.program.source().dispatch(call.callee, TypeId(term.value));
    if (found.function)
      return Target{found.function, found.receiverOffset};
  }
  return std::nullopt;
}

/// Whether a path that runs nothing in the place of a function with events is
/// one that no warning may rest on.
static bool isGuessToSkip(const State &state) {
  return state.run->root.kind != Root::Callable ||
         llvm::any_of(state.tuple.objects,
                      [](const Object &object) { return object.changed; });
}

/// The flag of a call that runs a task once is not followed, so the task may
/// run or not.
static llvm::SmallVector<Target, 1> targetsOfOnce(State &state,
                                                  const Call &call) {
  Analysis &analysis = state.analysis();
  const FunctionId &invocation = analysis.program[call.callee].invocation;
  llvm::SmallVector<Target, 1> targets;
  for (const FunctionId task :
       invocation ? llvm::ArrayRef(invocation) : llvm::ArrayRef(call.callbacks))
    if (analysis.alphabet.mattersAsTarget(task) ||
        llvm::any_of(analysis.calls.writes(task).cells, [&](CellId cell) {
          return analysis.alphabet.isIdentity(cell);
        }))
      targets.push_back({.function = task, .isGuess = true});
  targets.push_back({.function = call.callee,
                     .isGuess = !targets.empty() && isGuessToSkip(state)});
  return targets;
}

llvm::SmallVector<Target, 1> targetsOf(State &state, const Call &call,
                                       const CallValues &values) {
  Analysis &analysis = state.analysis();
  const auto isNamed = [&](FunctionId function) {
    return function &&
           analysis.program[function].isNamedBy(analysis.propertyId);
  };
  if (call.callee && !isNamed(call.callee) &&
      analysis.program[call.callee].runsTaskOnce())
    return targetsOfOnce(state, call);
  if ((!call.pointer && !call.dynamicType) || isNamed(call.callee))
    return {{call.callee}};
  if (isNamed(call.namedAs))
    return {Target()};

  const bool carriesObject = anyCarries(state, values);
  const bool mayMoveObjects =
      analysis.alphabet.isThorough() && call.pointer &&
      call.candidatesComplete &&
      (analysis.alphabet.hasIdentitiesInMemory() ||
       (call.result && analysis.alphabet.isIdentity(call.result)));
  const auto mattersAsTarget = [&](FunctionId function) {
    if (!carriesObject && isSummarised(state, function))
      return mayMeetObject(state, function, values.arguments);
    return (analysis.alphabet.mattersAsTarget(function) &&
            !analysis.neutral.contains(function)) ||
           analysis.calls.reach(function).throws ||
           (mayMoveObjects && analysis.calls.isSearched(function));
  };
  const bool matters = llvm::any_of(call.candidates, mattersAsTarget);
  if (matters || carriesObject)
    state.demand(call.pointer ? call.pointer : call.dynamicType);
  if (const auto known = knownTarget(state, call))
    return {*known};
  if (call.candidatesComplete && call.candidates.size() == 1)
    return {{call.candidates.front()}};

  llvm::SmallVector<Target, 1> targets;
  for (const FunctionId candidate : call.candidates)
    if (mattersAsTarget(candidate))
      targets.push_back({.function = candidate, .isGuess = true});
  // The candidates without events are no worse than unknown code.
  if (!call.candidatesComplete || targets.size() < call.candidates.size() ||
      targets.empty())
    targets.push_back({.isGuess = matters && isGuessToSkip(state)});
  return targets;
}

static bool writesIdentity(State &state, FunctionId callee,
                           const CallValues &values) {
  Analysis &analysis = state.analysis();
  const bool getsHolder = llvm::any_of(
      values.arguments, [&](TermId value) { return state.matters(value); });
  if (analysis.alphabet.isThorough() &&
      analysis.alphabet.hasIdentitiesInMemory() &&
      !analysis.program[callee].inSystemHeader) {
    const Writes &writes = analysis.calls.writes(callee);
    return writes.anything || llvm::any_of(writes.cells, [&](CellId cell) {
             return analysis.alphabet.isIdentity(cell);
           });
  }
  if (llvm::any_of(state.tuple.memory.all(), [&](const Slot &slot) {
        return analysis.program[slot.cell].inMemory &&
               state.isExposed(slot.address) &&
               !analysis.program[callee].inSystemHeader &&
               (state.carries(slot.value) ||
                (state.run->subject && slot.value == state.run->subject)) &&
               analysis.calls.writes(callee).mayChange(analysis.program,
                                                       slot.cell);
      }))
    return true;
  const bool holdsIdentity = llvm::any_of(values.arguments, [&](TermId value) {
    if (!value)
      return false;
    const Term &base = analysis.terms[analysis.terms.address(value).base];
    return base.kind == Term::Local &&
           (analysis.alphabet.isIdentity(base.cell()) ||
            !analysis.program[callee].inSystemHeader);
  });
  const bool mayCare =
      getsHolder || state.run->subject ||
      llvm::any_of(state.tuple.memory.all(), [&](const Slot &slot) {
        return state.isExposed(slot.address) && state.carries(slot.value);
      });
  return mayCare && analysis.alphabet.hasIdentitiesInMemory() &&
         isSmall(analysis, callee) &&
         llvm::any_of(analysis.calls.writes(callee).cells, [&](CellId cell) {
           return analysis.program[cell].kind == Cell::Pointee
                      ? getsHolder && holdsIdentity
                      : analysis.alphabet.isIdentity(cell);
         });
}

/// Whether the callee has events, other than on objects that cannot be the
/// run's subject.
static bool concernsSubject(State &state, FunctionId callee) {
  Analysis &analysis = state.analysis();
  const TermId subject = state.run->subject;
  if (!analysis.calls.reach(callee).hasEvents())
    return false;
  const auto scenes =
      subject ? analysis.scenes.find(analysis.terms.address(subject).base)
              : analysis.scenes.end();
  if (scenes == analysis.scenes.end() ||
      !analysis.terms.isStable(scenes->first))
    return true;
  // The first run has not seen the scenes behind a summary.
  if (mayMeetObject(state, callee) || isWithinSummarised(state))
    return true;
  // Under another name, it may be met anywhere.
  const auto mayRename = [&](TermId value) {
    const TermId base =
        analysis.terms.address(analysis.terms.unconverted(value)).base;
    return !analysis.terms.constantValue(base) &&
           analysis.terms.contains(subject, base);
  };
  if (llvm::any_of(state.tuple.memory.all(),
                   [&](const Slot &slot) {
                     return analysis.program[slot.cell].inMemory &&
                            state.isExposed(slot.address) &&
                            mayRename(slot.value);
                   }) ||
      llvm::any_of(state.tuple.facts.all(), [&](const Fact &fact) {
        return analysis.terms[fact.term].is(Op::Equal) &&
               !fact.values.contains(0);
      }))
    return true;
  const auto [known, isNew] = state.run->concerns.try_emplace(callee);
  if (isNew)
    known->second =
        scenes->second.contains(callee) ||
        llvm::any_of(searchedCallees(analysis, callee), [&](FunctionId inner) {
          return scenes->second.contains(inner);
        });
  return known->second;
}

bool mustEnter(State &state, const Call &call, FunctionId callee,
               const CallValues &values) {
  Analysis &analysis = state.analysis();
  if (!callee || !analysis.calls.isSearched(callee))
    return false;
  const Reach &reach = analysis.calls.reach(callee);
  // A whole run knows its first state, and may decide what the callee could
  // not.
  if (analysis.undecided.contains(callee) &&
      state.run->root.kind == Root::Callable) {
    state.reportLimit("'" + analysis.program[callee].name + "' is not decided");
    if (!analysis.property.neutral)
      state.tuple.doubt = Doubt::Unmodelled;
    return false;
  }
  const bool isNeutral =
      !reach.throws && !reach.jumps && analysis.neutral.contains(callee);
  if (isNeutral && !analysis.property.hasObject())
    return analysis.alphabet.constraints().entered.contains(callee) ||
           anyCarries(state, values);
  if (isSummarised(state, callee) && !reach.throws && !call.onJump)
    return anyCarries(state, values) ||
           mayMeetObject(state, callee, values.arguments) ||
           analysis.alphabet.constraints().entered.contains(callee) ||
           (isSmall(analysis, callee) &&
            ((call.result && analysis.alphabet.isIdentity(call.result)) ||
             llvm::any_of(values.arguments,
                          [&](TermId value) { return state.mayOwn(value); })));
  // Its own proof may have needed either.
  state.run->assumedDistinct |= isNeutral;
  state.run->assumedStablePath |= isNeutral;
  if ((!isNeutral && concernsSubject(state, callee)) || reach.otherBindings ||
      reach.startsThread || reach.throws || reach.jumps ||
      anyCarries(state, values) ||
      (!analysis.program[callee].inSystemHeader &&
       llvm::any_of(values.arguments,
                    [&](TermId value) { return state.mayOwn(value); })) ||
      analysis.alphabet.constraints().entered.contains(callee) ||
      (!analysis.property.hasObject() && analysis.calls.leadsToEvents(callee)))
    return true;
  return (call.result && analysis.alphabet.isIdentity(call.result) &&
          (analysis.alphabet.isThorough() || isSmall(analysis, callee))) ||
         writesIdentity(state, callee, values);
}

} // namespace pathverify
