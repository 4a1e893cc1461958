// From the tasks' graphs to their refined graphs: edges outside the alphabet
// are removed, and the sequences of the others stay as they were.
#pragma once

#include "threads/TaskSystem.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace pathverify::threads {

using EdgeFilter = llvm::function_ref<bool(const Edge &)>;

/// How many steps of refining cost as much as a tuple.
constexpr size_t RefiningStepsPerTuple = 64;

enum class Doubts : uint8_t { Kept, Dropped };

/// `End` edges are always kept. Places with the same ways on are merged. An
/// edge is doubtful if all the ways to it are. None if that takes more than
/// `stepsLeft`.
std::optional<Graph> refine(const Graph &whole, EdgeFilter isKept,
                            Doubts doubts, size_t &stepsLeft);

/// The removed edges on a shortest way between two places, without a doubt if
/// there is such a way.
std::vector<EdgeId> removedBetween(const Graph &whole, EdgeFilter isKept,
                                   PlaceId from, PlaceId to);

} // namespace pathverify::threads
