// The events that a property takes from others: `[[lock]]` and its kin from all
// lock properties, and `[[event p::e]]` from one.
#pragma once

#include "model/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace pathverify::binding {

class ObservedEvents {
public:
  ObservedEvents(const RuleSet &rules, Program &program);

  /// Notes in `matched` the patterns that it has used.
  void addTo(Function &function, llvm::DenseSet<const CallPattern *> &matched);

private:
  struct Observer {
    ProtocolId protocol;
    EventId event;
    const CallPattern *pattern;
    /// None for all the lock properties.
    ProtocolId source;
    EventId sourceEvent;
  };

  llvm::StringRef lockAttributeOf(const Function &function,
                                  const Binding &binding) const;
  /// When the try of `binding` fails after all; none if it never does.
  ExprId refusalOf(const Function &function, const Binding &binding) const;

  const RuleSet &rules;
  Program &program;
  std::vector<Observer> observers;
};

} // namespace pathverify::binding
