#include "bind/Patterns.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::binding {

Patterns::Patterns(const RuleSet &rules, clang::Preprocessor &preprocessor)
    : calls(preprocessor), attributes(preprocessor), roles(preprocessor),
      entries(preprocessor) {
  const auto addProtocol = [&](ProtocolId id) {
    const Protocol &protocol = rules[id];
    const auto add = [&](const std::vector<CallPattern> &patterns,
                         Binding::Effect effect, EventId event) {
      for (const CallPattern &pattern : patterns)
        (pattern.form == CallPattern::Form::Attribute ? attributes : calls)
            .add(pattern.name, {id, effect, event, &pattern});
    };
    for (const auto [number, event] : llvm::enumerate(protocol.events))
      add(event.patterns, Binding::Emits, EventId(number));
    add(protocol.borrowers, Binding::Borrows, {});
    add(protocol.takers, Binding::Takes, {});
  };
  for (size_t index = 0; index < rules.protocols.size(); ++index)
    addProtocol(ProtocolId(index));
  addProtocol(ProtocolId());
  for (const RoleRule &rule : rules.roles)
    roles.add(rule.name, &rule);
  for (const NamePattern &name : rules.entries)
    entries.add(name, &name);
}

} // namespace pathverify::binding
