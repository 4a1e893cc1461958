#include "verdict/Releasers.h"

#include "verdict/Wrappers.h"

#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// An event that sets an object up anew may finish it too, but is no release.
static bool releases(Acceptor &acceptor, EventId event) {
  return finishes(acceptor, event) &&
         acceptor.step(acceptor.start(), event).kind != Transition::Moves;
}

Releasers::Releasers(Analysis &analysis, llvm::StringRef opener,
                     bool searchesHeaders)
    : analysis(analysis),
      users(searchesHeaders ? analysis.users : analysis.ownUsers) {
  Acceptor &acceptor = *analysis.property.acceptor;
  Transition opening = {};
  bool isOpened = false;
  for (const auto [index, event] : llvm::enumerate(analysis.property.events)) {
    closers.push_back(releases(acceptor, EventId(index)));
    if (event.name == opener) {
      opening = acceptor.step(acceptor.start(), EventId(index));
      isOpened = opening.kind == Transition::Moves;
    }
  }
  if (!isOpened)
    return;
  llvm::SmallBitVector matching = closers;
  for (const unsigned event : closers.set_bits())
    matching[event] =
        acceptor.step(opening.next, EventId(event)).kind == Transition::Moves;
  // Other events may have to come between the two.
  if (matching.any())
    closers = std::move(matching);
}

bool Releasers::mayRelease(FunctionId function, bool doesNoMore) const {
  // One that gives a pointer has most likely put the object into another.
  return function && !analysis.program[function].resultType.isPointer &&
         analysis.calls.reach(function).events.anyCommon(closers) &&
         !mayBegin(analysis, function) &&
         (!doesNoMore || !analysis.calls.isSearched(function) ||
          isPlainWrapper(analysis, function, {}, Half::BeforeReleasing,
                         [](FunctionId) { return false; }));
}

std::vector<Position>
Releasers::callsIn(llvm::function_ref<bool(const Position &)> isWanted,
                   bool doNoMore) const {
  Program &program = analysis.program;
  std::vector<Position> found;
  for (const FunctionId user : users.withEvents())
    if (isWanted(program.source().position(program[user].span)))
      for (const Node &node : program.body(user).nodes)
        if (const auto *call = node.as<Call>();
            call && (mayRelease(call->callee, doNoMore) ||
                     mayRelease(call->namedAs, doNoMore)))
          found.push_back(program.source().position(node.span));
  return found;
}

std::vector<std::string> Releasers::names() const {
  llvm::SetVector<FunctionId> called;
  for (const FunctionId user : analysis.ownUsers.withEvents())
    called.set_union(analysis.calls.eventfulCallees(user));
  std::vector<std::string> names;
  for (const FunctionId function : called)
    if (mayRelease(function, /*doesNoMore=*/true))
      names.push_back(analysis.program[function].name);
  for (const unsigned event : closers.set_bits())
    for (const CallPattern &pattern : analysis.property.events[event].patterns)
      if (pattern.form == CallPattern::Form::Call && !pattern.name.isGlob &&
          !llvm::is_contained(names, pattern.name.text))
        names.push_back(pattern.name.text);
  return names;
}

} // namespace pathverify
