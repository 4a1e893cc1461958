// How configurations are reached from the start, for any acceptor.
#pragma once

#include "automata/Acceptor.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

/// The start, then what it moves to, breadth first: at most `limit` in all,
/// and none more than `distance` events away.
std::vector<Configuration> nearestConfigurations(Acceptor &acceptor,
                                                 size_t eventCount,
                                                 size_t limit,
                                                 size_t distance = SIZE_MAX);

/// A sample of an acceptor that has too many configurations to list.
inline std::vector<Configuration> shallowConfigurations(Acceptor &acceptor,
                                                        size_t eventCount) {
  constexpr size_t Spare = 4, Distance = 2;
  return nearestConfigurations(acceptor, eventCount, eventCount + Spare,
                               Distance);
}

/// The words that first led to each configuration, as a tree. It describes
/// the configurations of acceptors that have no names for them.
class Arrivals {
public:
  explicit Arrivals(llvm::ArrayRef<std::string> eventNames)
      : eventNames(eventNames) {}

  /// Records the next configuration in order; 0 is the start, and is implied.
  Configuration add(Configuration from, EventId event);

  size_t eventCount() const { return eventNames.size(); }
  size_t length(Configuration at) const { return arrivals[at.index].length; }
  /// The last `limit` events of the word.
  std::vector<EventId> word(Configuration at, size_t limit = SIZE_MAX) const;
  /// As in "after 'open', 'read'".
  std::string describe(Configuration at) const;

private:
  struct Arrival {
    Configuration from;
    EventId event;
    size_t length = 0;
  };

  std::vector<std::string> eventNames;
  std::vector<Arrival> arrivals = std::vector<Arrival>(1);
};

} // namespace pathverify
