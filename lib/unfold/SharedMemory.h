// Memory that other threads, or unseen code, can reach.
#pragma once

#include "unfold/Thread.h"

namespace pathverify::threads {

class SharedMemory : Thread {
public:
  explicit SharedMemory(const Thread &thread) : Thread(thread) {}

  /// These are the hooks of the same names.
  TermId load(TermId address, CellId cell, ScalarType type);
  Tuple loadSource(const Region &copy);
  bool beginWrite(const Access &access, TermId value);
  void endWrite(const Access &access, TermId value);

  /// The named leaves of `value`, and of all that the storage among them holds.
  std::vector<TermId> reachableFrom(TermId value) const;
  /// Other threads may come to know the value.
  void publish(TermId value);
  /// Unseen code may too.
  void escape(TermId value);
  bool isKnownOutside(TermId address) const;
  /// At the end of a thread of a root that has a caller.
  void leaveToCaller();
  /// Chooses whether that caller has changed what lies at `address`, in `cell`
  /// if that is known.
  bool isChangedByCaller(TermId address, CellId cell);
  /// Until the first thread is started, the root's own memory is all there is.
  void announceAll();

private:
  TermId recall(TermId address, CellId cell, ScalarType type);
  bool mayChangeUnseen(const Slot &read, const Hazards &others);
  TermId readShared(const Slot &read);
  SharedValue describe(TermId value);
  SharedValue ownValue(TermId address, const SharedVariable &variable);
  void announce(const Access &access);
  void announceValues(const Access &access, TermId replaces = {});
  void announceValue(TermId address, SharedVariable &variable, TermId replaces);
  void noteOrder(TermId address);
};

} // namespace pathverify::threads
