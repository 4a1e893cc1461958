#include "bind/ObservedEvents.h"

#include "bind/BindingExprs.h"
#include "rules/Locks.h"
#include "support/FindNamed.h"

namespace pathverify::binding {

ObservedEvents::ObservedEvents(const RuleSet &rules, Program &program)
    : rules(rules), program(program) {
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
    for (const auto [number, event] : llvm::enumerate(protocol.events))
      for (const CallPattern &pattern : event.patterns) {
        if (pattern.form != CallPattern::Form::Attribute)
          continue;
        Observer observer{ProtocolId(index), EventId(number), &pattern};
        const auto [owner, name] =
            llvm::StringRef(pattern.name.text).split("::");
        observer.source = name.empty()
                              ? ProtocolId()
                              : findNamed<ProtocolId>(rules.protocols, owner);
        if (observer.source)
          observer.sourceEvent =
              findNamed<EventId>(rules[observer.source].events, name);
        if (observer.sourceEvent || (protocol.observesLocks && name.empty()))
          observers.push_back(observer);
      }
}

static LockEvent lockEventOf(const RuleSet &rules, const Binding &binding) {
  const Protocol &protocol = rules[binding.protocol];
  return protocol.lockEvents.empty() || binding.effect != Binding::Emits
             ? LockEvent::None
             : protocol.lockEvents[binding.event.index];
}

llvm::StringRef ObservedEvents::lockAttributeOf(const Function &function,
                                                const Binding &binding) const {
  const LockEvent kind = lockEventOf(rules, binding);
  return attributeFor(binding.condition ? withTry(kind, function.name) : kind);
}

ExprId ObservedEvents::refusalOf(const Function &function,
                                 const Binding &binding) const {
  for (const Binding &other : function.bindings)
    if (other.protocol == binding.protocol &&
        lockEventOf(rules, other) == LockEvent::Refusal)
      return other.condition;
  return {};
}

void ObservedEvents::addTo(Function &function,
                           llvm::DenseSet<const CallPattern *> &matched) {
  BindingExprs build(program);
  std::vector<Binding> added;
  for (const Binding &binding : function.bindings) {
    const Protocol &source = rules[binding.protocol];
    const bool isOfLock = !source.lockEvents.empty() && !source.observesLocks;
    const llvm::StringRef attribute =
        isOfLock ? lockAttributeOf(function, binding) : "";
    for (const Observer &observer : observers) {
      if (observer.source ? observer.source != binding.protocol : !isOfLock)
        continue;
      // Its own copies are not copied again.
      if (observer.protocol == binding.protocol &&
          observer.event == binding.event)
        continue;
      const bool isMeant = observer.source
                               ? binding.effect == Binding::Emits &&
                                     observer.sourceEvent == binding.event
                               : attribute == observer.pattern->name.text;
      // What the other property knows of must not pass for unseen code.
      Binding own{.protocol = observer.protocol, .effect = Binding::Borrows};
      if (isMeant) {
        own = binding;
        own.protocol = observer.protocol;
        own.event = observer.event;
        own.isPromise = false;
        matched.insert(observer.pattern);
      }
      if (const ExprId refusal =
              isMeant && isOfLock ? refusalOf(function, binding) : ExprId())
        own.condition = build.both(own.condition, build.isFalse(refusal));
      if (!rules[own.protocol].hasObject()) {
        own.place = Binding::NoObject;
        own.object = {};
        own.ignored = {};
      }
      added.push_back(own);
    }
  }
  for (const Binding &binding : added)
    if (binding.effect == Binding::Emits ||
        (!function.isNamedBy(binding.protocol) &&
         llvm::none_of(added, [&](const Binding &other) {
           return other.protocol == binding.protocol &&
                  other.effect == Binding::Emits;
         })))
      function.bindings.push_back(binding);
}

} // namespace pathverify::binding
