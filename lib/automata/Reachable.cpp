#include "automata/Reachable.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

namespace pathverify {

std::vector<Configuration> nearestConfigurations(Acceptor &acceptor,
                                                 size_t eventCount,
                                                 size_t limit,
                                                 size_t distance) {
  llvm::SetVector<Configuration> found;
  found.insert(acceptor.start());
  for (size_t next = 0; next < found.size() && distance > 0; --distance) {
    for (const size_t end = found.size(); next < end; ++next) {
      for (size_t event = 0; event < eventCount && found.size() < limit;
           ++event) {
        const Transition move = acceptor.step(found[next], EventId(event));
        if (move.kind == Transition::Moves)
          found.insert(move.next);
      }
    }
  }
  return {found.begin(), found.end()};
}

Configuration Arrivals::add(Configuration from, EventId event) {
  arrivals.push_back({from, event, length(from) + 1});
  return Configuration(arrivals.size() - 1);
}

std::vector<EventId> Arrivals::word(Configuration at, size_t limit) const {
  std::vector<EventId> events;
  for (; at.index != 0 && events.size() < limit; at = arrivals[at.index].from)
    events.push_back(arrivals[at.index].event);
  std::reverse(events.begin(), events.end());
  return events;
}

std::string Arrivals::describe(Configuration at) const {
  constexpr size_t MaxEventsShown = 4;
  if (at.index == 0)
    return "in the start state";
  std::vector<std::string> shown;
  if (length(at) > MaxEventsShown)
    shown.emplace_back("...");
  for (const EventId event : word(at, MaxEventsShown))
    shown.push_back("'" + eventNames[event.index] + "'");
  return "after " + llvm::join(shown, ", ");
}

} // namespace pathverify
