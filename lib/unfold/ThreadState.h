// All that one thread knows at one point. Equal states become one place of its
// task's graph.
#pragma once

#include "constraints/Facts.h"
#include "constraints/Memory.h"
#include "unfold/Names.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

/// A few values in order, so that equal sets compare equal.
template <class Element> class SortedSet {
public:
  bool contains(Element element) const {
    return std::binary_search(begin(), end(), element);
  }
  /// False if it was there.
  bool insert(Element element) {
    const auto at = std::lower_bound(begin(), end(), element);
    if (at != end() && *at == element)
      return false;
    elements.insert(at, element);
    return true;
  }
  template <class Predicate> void eraseIf(Predicate predicate) {
    std::erase_if(elements, predicate);
  }
  void erase(Element element) { std::erase(elements, element); }
  auto begin() const { return elements.cbegin(); }
  auto end() const { return elements.cend(); }
  size_t size() const { return elements.size(); }
  bool operator==(const SortedSet &) const = default;

private:
  std::vector<Element> elements;
};

/// Bytes that were written all at once. A slot among them is newer.
struct Region {
  TermId address;
  /// 0 reaches to the end of the object.
  uint64_t bytes = 0;
  /// The value of each scalar in it or, if a symbol, what their values depend
  /// on. None if they were lost track of.
  TermId fill;

  bool operator==(const Region &) const = default;
};

struct ThreadState {
  /// A loop that makes threads or shared things without end has one turn that
  /// makes them by name. Any turn may be that one.
  enum class NamedTurn : uint8_t { ToCome, Now, Past };

  FrameId thread, frame;
  /// The node last run; none on entry.
  NodeId after;
  /// That node is a call which an exception has left.
  bool isUnwinding = false;
  /// None if unseen code threw it.
  TypeId exception;
  /// Whether any other thread has been started.
  bool hasCompany = false;
  NamedTurn turn = NamedTurn::ToCome;

  Memory memory;
  /// The latest last.
  std::vector<Region> regions;
  Facts facts;
  /// The leaves that others may know, and whose names are so not free.
  SortedSet<TermId> published;
  /// New objects that only this thread knows.
  SortedSet<TermId> owned;
  /// With a lock as many times as it is held.
  std::vector<TermId> locks;
  /// The semaphores, latches and barriers that have been given a count.
  SortedSet<TermId> counted;
  /// The threads that this one has started, and those that may still run.
  SortedSet<FrameId> started, running;
  /// Where things are made anonymously, but for the named turn.
  SortedSet<Spot> crowded;

  bool operator==(const ThreadState &) const = default;
  llvm::hash_code hash() const;
  /// A measure of what it costs to keep.
  size_t size() const {
    return memory.all().size() + regions.size() + facts.all().size();
  }

  /// The leaves of all values in memory, and of the addresses as well if
  /// `withAddresses`.
  llvm::DenseSet<TermId> leavesHeld(const Terms &terms,
                                    bool withAddresses) const;
  /// Whether `leaf` is among those.
  bool holds(const Terms &terms, TermId leaf, bool withAddresses) const;
  /// Forgets the storage whose base satisfies `isEnded`.
  void endStorage(const Terms &terms, llvm::function_ref<bool(TermId)> isEnded);
  /// Forgets what can no longer be asked for.
  void tidy(const Terms &terms);
};

/// What a slot holds in place of a value that was lost track of.
TermId lostValue(Terms &terms, ScalarType type);
bool isLostValue(const Terms &terms, TermId value);

} // namespace pathverify::threads
