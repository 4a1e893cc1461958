#include "engine/Handover.h"

#include "engine/Objects.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

struct Handover {
  /// Whether `value` points to storage from which `identity` can be read.
  bool leadsTo(TermId value, TermId identity) const {
    llvm::SmallVector<TermId> bases{terms.address(value).base};
    for (size_t next = 0; next < bases.size(); ++next)
      for (const Slot &slot : state.tuple.memory.all()) {
        if (terms.address(slot.address).base != bases[next])
          continue;
        const TermId base = terms.address(terms.unconverted(slot.value)).base;
        if (base == terms.address(identity).base)
          return true;
        if (!llvm::is_contained(bases, base))
          bases.push_back(base);
      }
    return false;
  }

  bool hands(const Argument &argument, TermId value,
             const Object &object) const {
    value = terms.unconverted(value);
    const bool isNamed = callee && callee->isNamedBy(analysis.propertyId);
    if (value == object.identity)
      return !isNamed && (!argument.variadic || terms[value].type.isPointer);
    if (!terms[value].type.isPointer || (callee && callee->role == Role::Waits))
      return false;
    // The bytes that a library function is shown lead nowhere else.
    const Address given = terms.address(value);
    const bool isWhole = given.base == value;
    if (callee && callee->inSystemHeader && callee->role == Role::None &&
        call.callbacks.empty() && !isWhole)
      return false;
    const bool contains =
        isWhole && !isNamed && !terms.constantValue(value) &&
        (terms.address(object.identity).base == value ||
         (terms[object.identity].kind == Term::Initial &&
          terms.address(terms[object.identity].left).base == value));
    return contains || leadsTo(value, object.identity);
  }

  void noteObjects() {
    for (Object &object : state.tuple.objects) {
      if (!state.follows(object) || !object.identity || object.accepts())
        continue;
      const bool isHanded = llvm::any_of(
          llvm::zip(call.arguments, values), [&](const auto &pair) {
            const auto &[argument, value] = pair;
            return value && hands(argument, value, object);
          });
      state.move.choices.handsOver |= isHanded && !object.handed;
      object.handed |= isHanded;
    }
  }

  /// Whether all that the root and its threads do to objects from outside
  /// leaves those as they are, in whatever order.
  bool areEventsInert() const {
    const Root &root = state.run->root;
    return root.kind == Root::Callable && analysis.property.variants.empty() &&
           restingState(*analysis.property.acceptor,
                        analysis.calls.eventsLedTo(root.function));
  }

  bool mayStartEvents() const {
    if (call.callbacks.empty())
      return !analysis.calls.eventfulMentions(state.run->root.function).empty();
    return llvm::any_of(call.callbacks, [&](FunctionId task) {
      return analysis.calls.leadsToEvents(task);
    });
  }

  /// The verdict is now up to the interleavings. A fault still shows here if no
  /// other thread can have prevented it.
  void noteThread() {
    analysis.company = Company::Eventful;
    state.reportLimit("a thread with events is started");
    if (state.run->subject || !analysis.property.hasObject())
      state.tuple.doubt = Doubt::Unmodelled;
  }

  void noteCallbacks() {
    const bool startsThread = callee && callee->role == Role::StartsThread;
    const bool hasEvents = llvm::any_of(call.callbacks, [&](FunctionId task) {
      return analysis.calls.leadsToEvents(task) &&
             !analysis.neutral.contains(task);
    });
    if (startsThread) {
      if (analysis.property.perThread || areEventsInert())
        return;
      analysis.company = std::max(analysis.company, Company::Quiet);
      if (!analysis.areTasksApart && mayStartEvents())
        noteThread();
    } else if (callee && callee->runsTaskOnce()) {
      // The task is run on a path of its own.
    } else if (hasEvents && !analysis.property.hasObject()) {
      state.reportLimit("a function with events is handed to unseen code");
    } else if (hasEvents) {
      for (Object &object : state.tuple.objects) {
        if (!state.follows(object))
          continue;
        if (object.current != object.entry &&
            terms[terms.address(object.identity).base].kind == Term::Global)
          state.report({.object = object,
                        .text = "a function with events is handed to unseen "
                                "code while {} is " +
                                object.acceptor->describe(object.current)});
        if (object.isUnfinished())
          object.handed = state.move.choices.handsOver = true;
      }
    }
  }

  State &state;
  Analysis &analysis;
  Terms &terms;
  const Call &call;
  const Function *callee;
  llvm::ArrayRef<TermId> values;
};

} // namespace

void handOver(State &state, const Call &call, const Function *callee,
              llvm::ArrayRef<TermId> arguments) {
  Handover handover{state, state.analysis(), state.analysis().terms,
                    call,  callee,           arguments};
  handover.noteCallbacks();
  handover.noteObjects();
}

} // namespace pathverify
