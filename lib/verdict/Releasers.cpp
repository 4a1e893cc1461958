#include "verdict/Releasers.h"

#include "verdict/Wrappers.h"

#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// An event that sets an object up anew may finish it too, but is no release.
static bool releases(Acceptor &acceptor, EventId event) {
  return finishes(acceptor, event) &&
         acceptor.step(acceptor.start(), event).kind != Transition::Moves;
}

bool mayOnlyRelease(Analysis &analysis, FunctionId function) {
  // One that gives a pointer has most likely put the object into another.
  return function && !analysis.program[function].resultType.isPointer &&
         llvm::any_of(analysis.calls.reach(function).events.set_bits(),
                      [&](unsigned event) {
                        return releases(*analysis.property.acceptor,
                                        EventId(event));
                      }) &&
         !mayBegin(analysis, function);
}

std::vector<std::string> releasersOf(Analysis &analysis) {
  llvm::SetVector<FunctionId> called;
  for (const FunctionId user : analysis.ownUsers.withEvents())
    called.set_union(analysis.calls.eventfulCallees(user));
  std::vector<std::string> names;
  for (const FunctionId function : called)
    if (mayOnlyRelease(analysis, function) &&
        (!analysis.calls.isSearched(function) ||
         isPlainWrapper(analysis, function, {}, Half::BeforeReleasing,
                        [](FunctionId) { return false; })))
      names.push_back(analysis.program[function].name);
  for (const auto [index, event] : llvm::enumerate(analysis.property.events))
    for (const CallPattern &pattern : event.patterns)
      if (pattern.form == CallPattern::Form::Call && !pattern.name.isGlob &&
          releases(*analysis.property.acceptor, EventId(index)) &&
          !llvm::is_contained(names, pattern.name.text))
        names.push_back(pattern.name.text);
  return names;
}

} // namespace pathverify
