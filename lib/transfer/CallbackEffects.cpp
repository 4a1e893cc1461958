#include "transfer/CallbackEffects.h"

#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

bool mayHaveEvents(Transfer &at, llvm::ArrayRef<FunctionId> functions) {
  CallGraph &calls = at.run->analysis.calls;
  return llvm::any_of(functions, [&](FunctionId function) {
    return calls.leadsToEvents(function ? function : at.frame->function);
  });
}

/// The other states to which the events of `callbacks` can take an object, and
/// whether one of them is wrong at once.
static std::pair<llvm::SmallVector<Configuration>, bool>
statesAfter(Transfer &at, llvm::ArrayRef<FunctionId> callbacks,
            Acceptor &acceptor, Configuration state) {
  llvm::SmallBitVector events;
  for (const FunctionId callback : callbacks)
    events |= at.run->analysis.calls.eventsLedTo(callback ? callback
                                                          : at.frame->function);
  llvm::SmallSetVector<Configuration, 4> states;
  states.insert(state);
  bool mayFail = false;
  for (size_t next = 0;
       next < (acceptor.power() == Acceptor::Power::Finite ? states.size() : 1);
       ++next)
    for (const unsigned event : events.set_bits()) {
      const Transition move = acceptor.step(states[next], EventId(event));
      if (move.kind == Transition::Moves)
        states.insert(move.next);
      mayFail |= next == 0 && move.kind == Transition::Violates;
    }
  return {llvm::to_vector(llvm::drop_begin(states)), mayFail};
}

/// Whether the run's one automaton is left in that state if it begins there.
static bool restsIn(const Summary &summary, uint32_t state) {
  const auto stays = [&](const Object &whole) {
    return llvm::all_of(whole.cases, [&](const Case &each) {
      return each.effect.from != state || each.effect.isNeutral();
    });
  };
  return llvm::all_of(summary.rows,
                      [&](const Tuple &row) {
                        return llvm::all_of(row.objects, stays);
                      }) &&
         llvm::all_of(summary.findings, [&](const Finding &finding) {
           return finding.object && finding.effect.from != Effect::Untouched;
         });
}

/// Whether each callback leaves all objects as it finds them, and may be run on
/// one in that state.
static bool areHarmless(Transfer &at, llvm::ArrayRef<FunctionId> callbacks,
                        const Object &object, const Effect &effect) {
  Run &run = *at.run;
  Analysis &analysis = run.analysis;
  return llvm::all_of(callbacks, [&](FunctionId callback) {
    if (!callback || !analysis.calls.leadsToEvents(callback))
      return bool(callback);
    // Its summary may rest on this one.
    if (!analysis.calls.isSearched(callback) ||
        llvm::any_of(run.notes.foundCallbacks,
                     [&](FunctionId one) { return !one || one == callback; }) ||
        (analysis.property.hasObject() &&
         analysis.calls.reach(callback).events !=
             analysis.calls.eventsLedTo(callback)) ||
        analysis.calls.mentionEachOther(callback, run.root.function))
      return false;
    const Summary *summary =
        analysis.summaries.find(run, {callback, analysis.propertyId});
    run.isPostponed |= !summary;
    if (summary && analysis.property.isCounted)
      return !summary->isGivenUp &&
             llvm::none_of(summary->subjects, [&](const Subject &subject) {
               return subject.isLeftMoved &&
                      summary->terms[subject.identity.index].kind ==
                          Term::Input;
             });
    return summary &&
           (analysis.property.hasObject() ? !summary->isDelicate()
                                          : restsIn(*summary, effect.to)) &&
           llvm::none_of(summary->findings, [&](const Finding &finding) {
             return finding.variant != object.variant || effect.isUntouched() ||
                    finding.effect.from == effect.to;
           });
  });
}

static void reportCallback(Transfer &at, const Object &object,
                           const Case &each) {
  at.report({.object = object.identity,
             .variant = object.variant,
             .effect = each.effect,
             .guard = each.guard,
             .text = "a function with events is handed to unseen code, "
                     "which may run it on {}"});
}

/// A callback stands in the way only of the states that do not suit it.
static void allowForCallbacksOnRun(Transfer &at,
                                   llvm::ArrayRef<FunctionId> callbacks) {
  const Object whole = objectFor(at, wholeRun(at.run->terms));
  const auto check = [&](const Case &each) {
    if (areHarmless(at, callbacks, whole, each.effect))
      return;
    at.run->subjectOf(whole.identity);
    reportCallback(at, whole, each);
  };
  for (const Case &each : possibleCases(at, whole)) {
    if (!each.effect.isUntouched())
      check(each);
    else
      for (const uint32_t state : at.run->analysis.automaton(0).entries)
        check({{.from = state, .to = state}, each.guard});
  }
}

void allowForCallbacks(Transfer &at, llvm::ArrayRef<FunctionId> callbacks,
                       llvm::ArrayRef<TermId> arguments, bool areKept) {
  const Terms &terms = at.run->terms;
  const Protocol &property = at.run->analysis.property;
  if (!property.hasObject()) {
    if (property.perThread)
      allowForCallbacksOnRun(at, callbacks);
    else
      at.giveUp("a function with events is handed to unseen code");
    return;
  }
  llvm::SmallVector<TermId> inGlobals;
  for (const Slot &slot : at.tuple.memory.all())
    if (terms[terms.address(slot.address).base].kind == Term::Global)
      inGlobals.push_back(slot.value);
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    const bool isGlobal =
        terms[terms.address(object.identity).base].kind == Term::Global;
    const auto leadsToIt = [&](TermId value) {
      return leadsTo(at, value, object.identity);
    };
    const bool isPassed = llvm::any_of(arguments, leadsToIt);
    const bool isReached =
        isPassed || areKept ||
        terms[rootOf(terms, object.identity)].kind == Term::Global ||
        llvm::any_of(inGlobals, leadsToIt);
    if (!isReached && isHiddenHandle(at, object.identity, arguments))
      continue;
    Acceptor &acceptor = *at.run->analysis.automaton(object.variant).acceptor;
    Cases cases;
    for (Case &each : possibleCases(at, object)) {
      Effect &effect = each.effect;
      const bool isLeftToThem =
          !effect.isNeutral() && isUnfinished(at, object, effect);
      const bool isFinishedByThem =
          effect.doubt == Doubt::Handed && !isUnfinished(at, object, effect);
      if (isLeftToThem && effect.doubt == Doubt::None) {
        effect.doubt = Doubt::Handed;
        effect.receiver = at.choices.callee;
      }
      cases.push_back(each);
      if (effect.isAbsent || !effect.hasMoved ||
          !(isGlobal ? !effect.isNeutral() : isReached))
        continue;
      at.choices.hidesEvents |= object.identity == at.followed;
      if (property.perThread || property.isCounted) {
        if ((property.isCounted || !effect.isNeutral()) &&
            !areHarmless(at, callbacks, object, effect))
          reportCallback(at, object, each);
        continue;
      }
      const auto [states, mayFail] = statesAfter(
          at, callbacks, acceptor,
          configurationAfter(terms, at.run->analysis.automaton(object.variant),
                             effect));
      // To finish it may be what they are for, and wrong only if it is used
      // later.
      if (isLeftToThem && !isGlobal && isPassed &&
          acceptor.power() == Acceptor::Power::Finite) {
        for (const Configuration state :
             at.isSearch() ? llvm::ArrayRef<Configuration>() : states) {
          effect.to = state.index;
          cases.push_back(each);
        }
      } else if ((mayFail || !states.empty()) && !isFinishedByThem) {
        reportCallback(at, object, each);
      }
    }
    storeCases(at, object, std::move(cases));
  }
}

bool answersForItself(Analysis &analysis, FunctionId callback) {
  const auto isBoundary = [&](FunctionId callee) {
    return llvm::any_of(
        analysis.program[callee].bindings, [&](const Binding &each) {
          return each.isForRoots && each.protocol == analysis.propertyId;
        });
  };
  return ((analysis.property.isCounted || analysis.property.separatesEntries) &&
          callback && analysis.program[callback].hasBody &&
          llvm::any_of(analysis.program.outline(callback).callees, isBoundary));
}

} // namespace pathverify
