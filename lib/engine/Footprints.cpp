#include "engine/Footprints.h"

#include "engine/Objects.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/xxhash.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

/// The object lies at `address`, or its handle is kept there.
struct Whereabouts {
  TermId address;
  bool isKept = false;
};

} // namespace

/// A value that some call gave has none.
static std::optional<Whereabouts> whereaboutsOf(const Terms &terms,
                                                TermId identity) {
  identity = terms.unconverted(identity);
  const Term &term = terms[identity];
  if (term.kind == Term::Initial)
    return Whereabouts{term.left, true};
  if ((term.isLeaf() && term.kind != Term::Input) ||
      terms[terms.address(identity).base].isPrivate())
    return std::nullopt;
  return Whereabouts{identity};
}

/// A function that is given a pointer does not know the global it points into.
static ObjectKind kindAt(Analysis &analysis, Whereabouts place,
                         bool namesGlobal) {
  const Address address = analysis.terms.address(place.address);
  const Term &base = analysis.terms[address.base];
  return llvm::xxh3_64bits(fmt::format("{} {} {}",
                                       namesGlobal && base.kind == Term::Global
                                           ? analysis.program[base.cell()].name
                                           : "",
                                       address.offset, place.isKept));
}

/// All callees that are passed over have to agree on one state for an object.
/// That is the start state or, for a handle, the one in which it may be used.
/// A function that is neutral and has other events needs the start state.
static bool suitsUsualState(const Sighting &sighting, bool isHandle) {
  Acceptor &acceptor = *sighting.acceptor;
  llvm::SmallBitVector uses(sighting.events.size());
  for (const size_t event : llvm::seq(uses.size()))
    uses[event] = static_cast<bool>(
        restingState(acceptor, llvm::SmallBitVector(uses.size()).set(event)));
  const Configuration inUse = restingState(acceptor, uses);
  const Configuration needed = restingState(acceptor, sighting.events);
  if (isHandle && inUse && inUse != acceptor.start())
    return static_cast<bool>(needed);
  return !needed || needed == acceptor.start();
}

void addToFootprint(Analysis &analysis, TermId identity,
                    const Sighting &sighting, Footprint &footprint) {
  if (sighting.kind == Object::Private)
    return;
  const Terms &terms = analysis.terms;
  if (const auto place = whereaboutsOf(terms, identity)) {
    const ObjectKind kind = kindAt(analysis, *place, true);
    if (!llvm::binary_search(footprint.kinds, kind))
      footprint.kinds.insert(llvm::lower_bound(footprint.kinds, kind), kind);
  }
  const Address address = terms.address(terms.unconverted(identity));
  const Term::Kind base = terms[address.base].kind;
  footprint.isSelfContained &=
      base != Term::Input &&
      suitsUsualState(sighting, base != Term::Global && address.offset == 0);
}

bool isSummarised(State &state, FunctionId callee) {
  CalleeSummaries *summaries = state.analysis().summaries;
  return summaries && summaries->passesOver(state.context->function, callee);
}

bool mayMeetObject(State &state, FunctionId callee,
                   llvm::ArrayRef<TermId> arguments) {
  Analysis &analysis = state.analysis();
  if (!analysis.summaries)
    return false;
  const Terms &terms = analysis.terms;
  const TermId subject = state.run->subject;
  llvm::SmallVector<Whereabouts, 2> places;
  if (const auto place = subject ? whereaboutsOf(terms, subject) : std::nullopt)
    places.push_back(*place);
  for (const Slot &slot : state.tuple.memory.all())
    if (analysis.program[slot.cell].inMemory && state.isExposed(slot.address) &&
        state.carries(slot.value))
      places.push_back({slot.address, true});
  return llvm::any_of(places, [&](Whereabouts place) {
    const TermId base = terms.address(place.address).base;
    const bool mayBePointedAt =
        place.isKept || llvm::any_of(arguments, [&](TermId value) {
          return value && terms.address(value).base == base;
        });
    return analysis.summaries->mayMeet(callee, kindAt(analysis, place, true)) ||
           (mayBePointedAt && analysis.summaries->mayMeet(
                                  callee, kindAt(analysis, place, false)));
  });
}

bool isWithinSummarised(State &state) {
  CalleeSummaries *summaries = state.analysis().summaries;
  for (const Context *context = state.context; summaries && context->parent;
       context = context->parent)
    if (summaries->passesOver(context->parent->function, context->function))
      return true;
  return false;
}

std::vector<FunctionId> searchedCallees(Analysis &analysis,
                                        FunctionId function) {
  return analysis.calls.calleesWithEvents(function, [&](FunctionId caller,
                                                        FunctionId callee) {
    return analysis.summaries && analysis.summaries->passesOver(caller, callee);
  });
}

} // namespace pathverify
