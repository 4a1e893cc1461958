#include "engine/ExpandedCfg.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

llvm::SmallVector<FunctionId, 1> calleesOf(const Call &call) {
  if (!call.pointer && !call.dynamicType)
    return {call.callee};
  llvm::SmallVector<FunctionId, 1> callees(call.candidates.begin(),
                                           call.candidates.end());
  if (!call.candidatesComplete || callees.empty())
    callees.emplace_back();
  return callees;
}

llvm::Expected<ExpandedCfg> ExpandedCfg::of(Analysis &analysis,
                                            FunctionId root) {
  ExpandedCfg cfg(analysis);
  std::vector<Vertex> pending{cfg.addCopy(root, std::nullopt)};
  cfg.edges.addEdge(Start, pending.back());
  while (!pending.empty()) {
    if (cfg.edges.size() > MaxVertices)
      return llvm::createStringError("'" + analysis.program[root].name +
                                     "' and its callees have more " + "than " +
                                     llvm::Twine(MaxVertices) +
                                     " steps; name one of the callees");
    const Vertex vertex = pending.back();
    pending.pop_back();
    for (const Vertex next : cfg.successorsOf(vertex)) {
      if (next != End && cfg.edges.predecessors(next).empty())
        pending.push_back(next);
      cfg.edges.addEdge(vertex, next);
    }
  }
  return cfg;
}

const ExpandedCfg::Copy &ExpandedCfg::copyOf(Vertex vertex) const {
  return *std::prev(llvm::partition_point(
      parts, [&](const Copy &copy) { return copy.first <= vertex; }));
}

const Node &ExpandedCfg::nodeOf(Vertex vertex) const {
  const Copy &copy = copyOf(vertex);
  return analysis->program.body(copy.function).nodes[vertex - copy.first];
}

bool ExpandedCfg::isInside(Vertex vertex, Vertex call) const {
  std::optional<Vertex> at = vertex > End ? callerOf(vertex) : std::nullopt;
  while (at && at != call)
    at = callerOf(*at);
  return at.has_value();
}

bool ExpandedCfg::hasCopies(Vertex call) const {
  const auto next = copies.lower_bound({call, FunctionId(0)});
  return next != copies.end() && next->first.first == call;
}

std::optional<Vertex> ExpandedCfg::find(const Frame &frame, NodeId node) const {
  if (!frame.caller)
    return parts.front().first + node.index;
  const std::optional<Vertex> call = find(*frame.caller, frame.call);
  const auto copy = call ? copies.find({*call, frame.function}) : copies.end();
  if (copy == copies.end())
    return std::nullopt;
  return copy->second + node.index;
}

Vertex ExpandedCfg::addCopy(FunctionId function, std::optional<Vertex> call) {
  const Vertex first = edges.size();
  parts.push_back({function, first, call});
  while (edges.size() < first + analysis->program.body(function).nodes.size())
    edges.addNode();
  return first;
}

std::vector<Vertex> ExpandedCfg::following(Vertex vertex) const {
  std::vector<Vertex> next;
  for (const NodeId node : nodeOf(vertex).successors)
    next.push_back(beside(vertex, node));
  if (next.empty())
    next.push_back(End);
  return next;
}

std::vector<Vertex> ExpandedCfg::successorsOf(Vertex vertex) {
  const Node &node = nodeOf(vertex);
  if (const auto *call = node.as<Call>())
    return successorsOfCall(vertex, *call);
  if (const auto *exit = node.as<Exit>())
    return successorsOfExit(vertex, *exit);
  return following(vertex);
}

std::vector<Vertex> ExpandedCfg::successorsOfExit(Vertex vertex,
                                                  const Exit &exit) const {
  const std::optional<Vertex> caller = callerOf(vertex);
  if (!caller)
    return {End};
  if (!exit.byException)
    return following(*caller);
  // A `longjmp` leaves by the same kind of exit as an exception.
  const Call &call = *nodeOf(*caller).as<Call>();
  std::vector<Vertex> next;
  if (call.onThrow)
    next.push_back(beside(*caller, call.onThrow));
  if (!call.onThrow || analysis->calls.reach(functionOf(vertex)).jumps)
    next.push_back(landingOfJump(*caller));
  return next;
}

Vertex ExpandedCfg::landingOfJump(Vertex vertex) const {
  for (std::optional<Vertex> at = vertex; at; at = callerOf(*at))
    if (const NodeId landing = nodeOf(*at).as<Call>()->onJump)
      return beside(*at, landing);
  return End;
}

std::vector<Vertex> ExpandedCfg::successorsOfCall(Vertex vertex,
                                                  const Call &call) {
  if (call.isForRoots && (callerOf(vertex) || !analysis->isEventful(call)))
    return following(vertex);
  std::vector<Vertex> next;
  for (const FunctionId callee : calleesOf(call)) {
    if (deservesCopy(vertex, callee)) {
      next.push_back(copies[{vertex, callee}] = addCopy(callee, vertex));
      continue;
    }
    const Role role = callee ? analysis->program[callee].role : Role::None;
    if (role == Role::NoReturn || role == Role::EndsThread)
      next.push_back(End);
    else if (role != Role::Jumps)
      llvm::append_range(next, following(vertex));
    if (call.onThrow && mayThrow(vertex, callee))
      next.push_back(beside(vertex, call.onThrow));
    if (role == Role::Jumps || (callee && analysis->calls.reach(callee).jumps))
      next.push_back(landingOfJump(vertex));
  }
  return next;
}

bool ExpandedCfg::deservesCopy(Vertex call, FunctionId callee) {
  if (!callee || !analysis->calls.isSearched(callee) ||
      analysis->program[callee].inSystemHeader)
    return false;
  for (std::optional<Vertex> at = call; at; at = callerOf(*at))
    if (functionOf(*at) == callee) {
      isRecursive |= analysis->calls.reach(callee).hasEvents();
      return false;
    }
  const Reach &reach = analysis->calls.reach(callee);
  return reach.hasEvents() || reach.otherBindings;
}

// Unseen code throws only into a handler that can be seen.
bool ExpandedCfg::mayThrow(Vertex call, FunctionId callee) const {
  if (callee && analysis->calls.reach(callee).throws)
    return true;
  if (callee && !analysis->calls.reach(callee).throwsUnseen)
    return false;
  for (std::optional<Vertex> at = call; at; at = callerOf(*at))
    if (nodeOf(*at).as<Call>()->hasHandler)
      return true;
  return false;
}

} // namespace pathverify
