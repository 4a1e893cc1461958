#include "verdict/LockCycles.h"

#include "llvm/ADT/MapVector.h"

namespace pathverify {

bool staysInClass(const Nesting &nesting) {
  return nesting.held.declared.inner && nesting.taken.lock.declared.inner &&
         nesting.held.mayBe(nesting.taken.lock);
}

std::string describeLock(Program &program, const LockName &lock) {
  const auto [inner, outer] = lock.declared;
  if (!inner)
    return lock.variable ? "'" + program[lock.variable].name + "'"
                         : "another lock";
  const llvm::StringRef name = program[inner].name;
  return "'" +
         (inner == outer
              ? name.str()
              : program[outer].name + "." + name.rsplit("::").second.str()) +
         "'";
}

size_t LockCycles::add(OrderEdge edge) {
  edge.nesting.taken.released.clear();
  Locking one{{}, {edge.nesting}};
  one.mapTerms([](TermId) { return TermId(); });
  edge.nesting = std::move(one.nestings.front());
  std::vector<size_t> &alike = byHeld[edge.nesting.held.declared.inner];
  for (const size_t index : alike)
    if (OrderEdge &known = edges[index]; known.nesting == edge.nesting) {
      known.contexts.set_union(edge.contexts);
      known.isSymmetric |= edge.isSymmetric;
      return index;
    }
  alike.push_back(edges.size());
  edges.push_back(std::move(edge));
  return alike.back();
}

/// Whether the two cannot be under way at once. A gate in a field may be one
/// of many, so it keeps a warning back but proves nothing.
static bool shareGate(const Nesting &first, const Nesting &second, bool sure) {
  return llvm::any_of(first.taken.gates, [&](const LockName &gate) {
    return llvm::any_of(second.taken.gates, [&](const LockName &other) {
      if (gate.variable && other.variable)
        return gate.mayBe(other);
      return sure && gate.mayBe(other) &&
             !(gate == first.held && other == second.held);
    });
  });
}

/// Whether the thread of `waiter` may wait for that of `holder`.
static bool waitsFor(const Nesting &waiter, const Nesting &holder, bool sure) {
  const LockName &wanted = waiter.taken.lock;
  if (!waiter.taken.waits || (waiter.taken.isShared && holder.isHeldShared) ||
      !(wanted.mayBe(holder.held) ||
        (!sure && wanted.isPointedTo != holder.held.isPointedTo)))
    return false;
  if (!sure)
    return true;
  // Locks of one class are told apart by what points to them.
  if (staysInClass(waiter) || staysInClass(holder))
    return staysInClass(waiter) && staysInClass(holder) && wanted.holder &&
           wanted.holder == holder.held.holder &&
           wanted.holder != waiter.held.holder;
  return (wanted.variable && holder.held.variable) ||
         (wanted.declared.inner && holder.held.declared.inner);
}

LockCycles::Cycle
LockCycles::cycleThrough(size_t first, bool sure,
                         llvm::function_ref<bool(size_t)> isUsable) const {
  const Nesting &start = edges[first].nesting;
  if (!start.isAscending && waitsFor(start, start, false) &&
      !shareGate(start, start, sure) && (!sure || edges[first].isSymmetric))
    return {first};
  // For each edge that is reached, the one before it.
  llvm::MapVector<size_t, size_t> reached;
  reached[first] = first;
  const auto wayTo = [&](size_t last) {
    Cycle way{last};
    while (way.front() != first)
      way.insert(way.begin(), reached.lookup(way.front()));
    return way;
  };
  for (size_t next = 0; next < reached.size(); ++next) {
    const size_t from = (reached.begin() + next)->first;
    const Nesting &waiter = edges[from].nesting;
    const Cycle way = sure ? wayTo(from) : Cycle{first};
    for (const auto &[lock, holders] : byHeld) {
      if (sure && lock && waiter.taken.lock.declared.inner &&
          lock != waiter.taken.lock.declared.inner &&
          !waiter.taken.lock.variable)
        continue;
      for (const size_t to : holders) {
        const Nesting &holder = edges[to].nesting;
        if (reached.contains(to) || !waitsFor(waiter, holder, sure) ||
            !isUsable(to) || (start.isAscending && holder.isAscending) ||
            llvm::any_of(way, [&](size_t earlier) {
              return shareGate(edges[earlier].nesting, holder, sure);
            }))
          continue;
        reached[to] = from;
        if (waitsFor(holder, start, sure))
          return wayTo(to);
      }
    }
  }
  return {};
}

} // namespace pathverify
