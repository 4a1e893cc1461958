// What a thread knows of itself beside its tuple. Where both are equal at one
// node, that is one place of its task's graph.
#pragma once

#include "unfold/NameTable.h"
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

struct ThreadState {
  /// A loop that makes threads or shared things without end has one turn that
  /// makes them by name. Any turn may be that one.
  enum class NamedTurn : uint8_t { ToCome, Now, Past };

  FrameId thread;
  /// Whether any other thread has been started.
  bool hasCompany = false;
  NamedTurn turn = NamedTurn::ToCome;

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
};

} // namespace pathverify::threads
