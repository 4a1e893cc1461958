#include "rules/Counted.h"

#include "automata/PushdownAutomaton.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

namespace counted {

/// Counted from the first that is not declared. A call that gets a reference
/// and gives it away does so in this order.
enum Added : uint8_t { Makes, Borrows, Gives, AddedEvents };

static StateDiagram diagramFor(unsigned declared, EventId get, EventId put) {
  StateDiagram diagram{
      .eventCount = declared + AddedEvents,
      .states = {{"owned", true}, {"lent", true}, {"released", true}},
      .symbols = {"last", "more", "borrowed"}};
  const auto added = [&](Added event) { return EventId(declared + event); };
  const auto push = [&](State from, EventId event, State to, Symbol symbol) {
    diagram.edges.push_back({.from = from,
                             .event = event,
                             .to = to,
                             .pushed = StackSymbol(symbol)});
  };
  const auto pop = [&](State from, EventId event, State to, Symbol symbol) {
    diagram.edges.push_back({.from = from,
                             .event = event,
                             .to = to,
                             .top = StackSymbol(symbol),
                             .pops = true});
  };
  const auto refuse = [&](State from, EventId event, StackSymbol top,
                          const char *message) {
    diagram.edges.push_back({.from = from,
                             .event = event,
                             .kind = Transition::Violates,
                             .message = message,
                             .top = top});
  };
  push(Owned, added(Makes), Owned, Last);
  for (const State state : {Owned, Lent}) {
    push(state, added(Borrows), Lent, Floor);
    push(state, get, state, More);
    pop(state, put, state, More);
    pop(state, put, state == Owned ? Dead : Lent, Last);
    refuse(state, put, StackSymbol(Floor),
           "{} is released, but the function owns no reference to it");
    refuse(state, added(Gives), StackSymbol(Floor),
           "{} is handed over, but the function owns no reference to it");
    pop(state, added(Gives), Lent, More);
    diagram.edges.push_back({.from = state,
                             .event = added(Gives),
                             .to = Lent,
                             .top = StackSymbol(Last),
                             .pops = true,
                             .pushed = StackSymbol(Floor)});
    for (unsigned event = 0; event < declared; ++event)
      if (event != get.index && event != put.index)
        diagram.edges.push_back(
            {.from = state, .event = EventId(event), .to = state});
  }
  for (unsigned event = 0; event < diagram.eventCount; ++event)
    refuse(Dead, EventId(event), {},
           event == put.index
               ? "{} is released once too often"
               : "{} is used after its last reference is released");
  return diagram;
}

std::shared_ptr<Acceptor> parse(TokenReader &in, const BodyScope &scope,
                                Protocol &protocol) {
  const Token &first = in.expectWord("an event");
  const EventId get = scope.event(in, first);
  in.expect("/");
  const EventId put = scope.event(in, in.expectWord("an event"));
  in.expect(";");
  if (!protocol.hasObject() || get == put)
    in.fail(first, "'counted' needs an object, and two different events");
  if (in.failed())
    return nullptr;
  const auto declared = static_cast<unsigned>(protocol.events.size());
  for (const char *name : {"new reference", "borrow", "hand-over"})
    protocol.events.push_back({.name = name});
  protocol.isCounted = true;
  return std::make_shared<PushdownAutomaton>(diagramFor(declared, get, put));
}

static bool makesObject(const CallPattern &pattern) {
  return (pattern.object == CallPattern::ObjectPlace::Result &&
          pattern.form != CallPattern::Form::Leaves) ||
         llvm::any_of(pattern.arguments, [](const ArgumentPattern &argument) {
           return argument.kind == ArgumentPattern::ObjectOutput;
         });
}

void sortPatterns(Protocol &protocol) {
  const size_t declared = protocol.events.size() - AddedEvents;
  const auto move = [&](std::vector<CallPattern> &from, Added to,
                        auto isMeant) {
    llvm::copy_if(from,
                  std::back_inserter(protocol.events[declared + to].patterns),
                  isMeant);
    llvm::erase_if(from, isMeant);
  };
  PushdownAutomaton &automaton = *protocol.acceptor->asPushdown();
  for (size_t event = 0; event < declared; ++event)
    if (const auto *edge = automaton.edgeFor(Owned, {}, EventId(event));
        edge && edge->pushed)
      move(protocol.events[event].patterns, Makes, makesObject);
  move(protocol.borrowers, Borrows, [](const CallPattern &pattern) {
    return makesObject(pattern) || pattern.form == CallPattern::Form::Enters;
  });
  move(protocol.takers, Gives, [](const CallPattern &) { return true; });
}

} // namespace counted

} // namespace pathverify
