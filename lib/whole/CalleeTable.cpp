#include "whole/CalleeTable.h"

#include "link/Roots.h"

namespace pathverify {

/// A callee that took more tuples by itself is not searched by its callers.
constexpr size_t MaxSearchedCost = 2000;
constexpr unsigned MaxUnfoldedNodes = 20'000;

CalleeTable::CalleeTable(LinkedProgram &linked, const Callers &callers,
                         ProtocolId property, unsigned wholeSearchLimit)
    : graph(linked.program, linked.rules.merged, property), linked(linked),
      program(linked.program), callers(callers),
      property(linked.rules.merged[property]),
      relevant(linked.functions.size()), searched(relevant),
      startsThread(relevant), active(relevant) {
  graph.summariseAll(linked.functions.size());
  findSources();
  for (const Root &root : program.roots) {
    roots[root.function] = root.kind;
    if (graph.leadsToEvents(root.function))
      judged.push_back(root);
  }
  // Every callee's events concern a property without objects, or a constraint.
  summarises = this->property.hasObject() &&
               llvm::none_of(linked.rules.merged.protocols,
                             std::mem_fn(&Protocol::isConstraint)) &&
               llvm::any_of(judged, [&](const Root &root) {
                 return isLarge(root.function, wholeSearchLimit, false);
               });
  if (summarises)
    addCallees();
  update();
}

bool CalleeTable::isRelevant(FunctionId function) {
  const Reach &reach = graph.reach(function);
  return reach.hasEvents() || (reach.startsThread && !property.perThread &&
                               graph.leadsToEvents(function));
}

void CalleeTable::findSources() {
  for (const FunctionId function : linked.allFunctions()) {
    searched[function.index] = graph.isSearched(function);
    relevant[function.index] = searched[function.index] && isRelevant(function);
    if (!relevant[function.index])
      continue;
    bool hasEvent = false;
    for (const FunctionId callee : program.outline(function).callees) {
      hasEvent |= !graph.isSearched(callee) && graph.reach(callee).hasEvents();
      if (program[callee].role == Role::StartsThread && !property.perThread)
        startsThread.set(function.index);
    }
    if (hasEvent || startsThread[function.index])
      sources.push_back(function);
  }
}

bool CalleeTable::isLarge(FunctionId root, unsigned limit,
                          bool withMentions) const {
  llvm::SetVector<FunctionId> reached;
  reached.insert(root);
  size_t nodes = 0;
  for (size_t next = 0; next < reached.size() && nodes <= limit; ++next)
    if (searched[reached[next].index]) {
      nodes += program.body(reached[next]).nodes.size();
      reached.set_union(program.outline(reached[next]).callees);
      if (withMentions)
        reached.set_union(program.outline(reached[next]).mentions);
    }
  return nodes > limit;
}

/// An inline function is part of each file that uses it.
bool CalleeTable::canStandAlone(FunctionId function) const {
  const auto &stored = linked.symbols.functions[function.index].chosen();
  return !program[function].inSystemHeader &&
         (stored->symbol.empty() || stored->definedness > Definedness::Inline);
}

bool CalleeTable::crossesFiles(FunctionId caller, FunctionId callee) const {
  return canStandAlone(callee) && linked.functions[caller.index].file !=
                                      linked.functions[callee.index].file;
}

void CalleeTable::addCallees() {
  llvm::SetVector<FunctionId> below;
  for (const Root &root : judged)
    below.insert(root.function);
  for (size_t next = 0; next < below.size(); ++next) {
    const FunctionId caller = below[next];
    if (!searched[caller.index])
      continue;
    for (const FunctionId callee : program.outline(caller).callees) {
      if (!relevant[callee.index])
        continue;
      below.insert(callee);
      const auto root = roots.find(callee);
      if (crossesFiles(caller, callee))
        calledFromOtherFiles.insert(callee);
      if (canStandAlone(callee) &&
          (root == roots.end() || root->second == Root::Callable) &&
          standings.try_emplace(callee).second && root == roots.end())
        judged.push_back({callee});
    }
  }
  llvm::sort(judged, [&](const Root &first, const Root &second) {
    return isDefinedBefore(linked, first.function, second.function);
  });
}

bool CalleeTable::isPassed(FunctionId callee, bool fromOtherFile) const {
  const auto found = standings.find(callee);
  return found != standings.end() && found->second != Standing::Searched &&
         (found->second != Standing::Faulty || fromOtherFile);
}

bool CalleeTable::isSearchedByCallers(FunctionId function) const {
  const Standing standing = standings.lookup(function);
  return calledFromOtherFiles.contains(function)
             ? standing == Standing::Searched
             : standing != Standing::Open;
}

bool CalleeTable::needsRuling(const Root &root) const {
  return !summarises || active[root.function.index];
}

bool CalleeTable::answer(Question question) const {
  const auto [callee, about] = question;
  if (about == PassedFromOwnFile || about == PassedFromOtherFile)
    return (relevant[callee.index] && !active[callee.index]) ||
           (about == PassedFromOtherFile && !relevant[callee.index]) ||
           isPassed(callee, about == PassedFromOtherFile);
  if (about == TooLargeToUnfold)
    return isLarge(callee, MaxUnfoldedNodes, true);
  const auto found = meeters.find(about);
  return found != meeters.end() && found->second[callee.index];
}

bool CalleeTable::stillGives(llvm::ArrayRef<Answer> answers) const {
  return llvm::all_of(answers, [&](const Answer &given) {
    return answer(given.first) == given.second;
  });
}

void CalleeTable::learn(FunctionId function, const Ruling &ruling) {
  for (const ObjectKind kind : ruling.footprint.kinds)
    if (owners[kind].insert(function))
      changedKinds.insert(kind);
  const auto found = standings.find(function);
  if (found == standings.end() || ruling.footprint.isSelfContained)
    return;
  // A violation has to be shown, whether or not a caller is decided.
  const bool isViolated =
      ruling.result && ruling.result->verdict == Verdict::Violated;
  found->second = std::max(
      found->second, ruling.footprint.cost > MaxSearchedCost ? Standing::Open
                     : isViolated                            ? Standing::Faulty
                                  : Standing::Searched);
}

bool CalleeTable::leadsToEvents(const Callers::Use &use) const {
  return searched[use.user.index] &&
         (!use.isMention || startsThread[use.user.index]);
}

void CalleeTable::update() {
  active |=
      callers.above(sources, [&](const Callers::Use &use, FunctionId used) {
        return relevant[use.user.index] && !use.isMention &&
               !isPassed(used, crossesFiles(use.user, used));
      });
  for (const ObjectKind kind : std::exchange(changedKinds, {}))
    meeters[kind] = callers.above(owners[kind].getArrayRef(),
                                  [&](const Callers::Use &use, FunctionId) {
                                    return leadsToEvents(use);
                                  });
}

std::vector<FunctionId> CalleeTable::openCallees() const {
  std::vector<FunctionId> open(linked.functions.size());
  std::vector<FunctionId> seeds;
  for (const Root &root : judged)
    if (standings.lookup(root.function) >= Standing::Faulty)
      for (const Callers::Use &use : callers.of(root.function))
        if (!use.isMention &&
            isPassed(root.function, crossesFiles(use.user, root.function)) &&
            searched[use.user.index] && !open[use.user.index]) {
          open[use.user.index] = root.function;
          seeds.push_back(use.user);
        }
  callers.above(seeds, [&](const Callers::Use &use, FunctionId used) {
    if (leadsToEvents(use))
      open[use.user.index] = open[used.index];
    return leadsToEvents(use);
  });
  return open;
}

} // namespace pathverify
