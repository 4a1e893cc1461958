#include "threads/Refine.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace pathverify::threads {
namespace {

struct Arrival {
  EdgeId by;
  DoubtId doubt;
};
using Arrivals = llvm::MapVector<PlaceId, Arrival>;

bool stays(const Edge &edge, EdgeFilter isKept) {
  return edge.action.kind == Action::End || isKept(edge);
}

/// The places that removed edges lead to; first those reached without a doubt.
Arrivals silentlyFrom(const Graph &whole, EdgeFilter isKept, PlaceId start,
                      Doubts doubts) {
  Arrivals reached;
  reached[start];
  for (const bool takesDoubts : {false, true}) {
    if (takesDoubts && doubts == Doubts::Dropped)
      break;
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto [place, arrival] = *(reached.begin() + next);
      for (const EdgeId id : whole[place].edges)
        if (const Edge &edge = whole[id];
            !stays(edge, isKept) && (takesDoubts || !edge.doubt))
          reached.insert(
              {edge.to, {id, arrival.doubt ? arrival.doubt : edge.doubt}});
    }
  }
  return reached;
}

class Refiner {
public:
  Refiner(const Graph &whole, EdgeFilter isKept, Doubts doubts)
      : whole(whole), isKept(isKept), doubts(doubts),
        renamed(whole.places.size()) {}

  std::optional<Graph> run(size_t &stepsLeft) {
    for (Task task : whole.tasks) {
      task.start = placeFor(task.start);
      task.end = placeFor(task.end);
      refined.tasks.push_back(std::move(task));
    }
    for (size_t next = 0; next < exits.size() && steps <= stepsLeft; ++next)
      for (const auto &[id, doubt] : *exits[next]) {
        Edge edge = whole[id];
        edge.from = PlaceId(next);
        edge.to = placeFor(edge.to);
        edge.doubt = doubt;
        edge.origin = id;
        refined.add(edge);
      }
    if (steps > stepsLeft)
      return std::nullopt;
    stepsLeft -= steps;
    return std::move(refined);
  }

private:
  using Exits = std::vector<std::pair<EdgeId, DoubtId>>;

  PlaceId placeFor(PlaceId place) {
    if (renamed[place.index])
      return renamed[place.index];
    Exits ways;
    for (const auto &[reached, arrival] :
         silentlyFrom(whole, isKept, place, doubts)) {
      ++steps;
      for (const EdgeId id : whole[reached].edges)
        if (const Edge &edge = whole[id];
            stays(edge, isKept) && (doubts == Doubts::Kept || !edge.doubt))
          ways.emplace_back(id, arrival.doubt ? arrival.doubt : edge.doubt);
    }
    llvm::sort(ways);
    // All the merged places lead there, so whatever runs beside one of them may
    // run beside that. Dead ends have no such place, and stay apart.
    const PlaceId origin = ways.empty() ? place : whole[ways[0].first].from;
    const auto [entry, isNew] =
        merged.try_emplace({origin, std::move(ways)}, refined.places.size());
    if (isNew) {
      refined.places.push_back({.task = whole[place].task, .origin = origin});
      exits.push_back(&entry->first.second);
    }
    return renamed[place.index] = entry->second;
  }

  const Graph &whole;
  EdgeFilter isKept;
  Doubts doubts;
  Graph refined;
  std::vector<PlaceId> renamed;
  std::map<std::pair<PlaceId, Exits>, PlaceId> merged;
  /// For each refined place.
  std::vector<const Exits *> exits;
  size_t steps = 0;
};

} // namespace

std::optional<Graph> refine(const Graph &whole, EdgeFilter isKept,
                            Doubts doubts, size_t &stepsLeft) {
  return Refiner(whole, isKept, doubts).run(stepsLeft);
}

std::vector<EdgeId> removedBetween(const Graph &whole, EdgeFilter isKept,
                                   PlaceId from, PlaceId to) {
  const Arrivals reached = silentlyFrom(whole, isKept, from, Doubts::Kept);
  std::vector<EdgeId> way;
  for (EdgeId id = reached.lookup(to).by; id;
       id = reached.lookup(whole[id].from).by)
    way.push_back(id);
  std::reverse(way.begin(), way.end());
  return way;
}

} // namespace pathverify::threads
