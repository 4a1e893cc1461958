// The part of `PatternBinder` that finds the events which an annotation names.
#include "bind/PatternBinder.h"

#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

using llvm::StringRef;

namespace pathverify::binding {

/// Whether an unknown event is more likely another file's than misspelt.
/// `owner` is the property that the annotation names, if any.
static bool mayBeDeclaredElsewhere(const RuleSet &rules, StringRef owner) {
  return rules.isPartial &&
         llvm::none_of(rules.protocols, [&](const Protocol &protocol) {
           return owner.empty()
                      ? llvm::any_of(protocol.events,
                                     std::mem_fn(&Event::boundByAnnotation))
                      : protocol.name == owner;
         });
}

std::vector<Clause> PatternBinder::resolve(const Annotation &annotation) {
  const bool hasObject =
      annotation.pattern.object != CallPattern::ObjectPlace::None;
  const StringRef written = annotation.event;
  const bool isQualified = written.contains('.');
  const StringRef owner = isQualified ? written.split('.').first.trim() : "";
  const StringRef name =
      (isQualified ? written.split('.').second : written).trim();

  std::vector<Clause> clauses;
  std::string problem =
      isQualified ? fmt::format("there is no property '{}'", owner.str())
                  : fmt::format("no property declares the event '{}' without a "
                                "pattern",
                                name.str());
  const auto isMeant = [&](const Event &event) {
    return event.name == name && (isQualified || event.boundByAnnotation);
  };
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols)) {
    if (isQualified && protocol.name != owner)
      continue;
    const auto event = llvm::find_if(protocol.events, isMeant);
    if (event == protocol.events.end()) {
      if (isQualified)
        problem =
            fmt::format("'{}' has no event '{}'", protocol.name, name.str());
    } else if (protocol.hasObject() && !hasObject) {
      problem = fmt::format("'{}.{}' happens to an object, which only "
                            "PV_EVENT_ON can name",
                            protocol.name, name.str());
    } else {
      clauses.push_back({ProtocolId(index), Binding::Emits,
                         EventId(event - protocol.events.begin())});
      annotatedEvents.insert({clauses.back().protocol, clauses.back().event});
    }
  }
  const auto declaresIt = [&](const Protocol &protocol) {
    return (!isQualified || protocol.name == owner) &&
           llvm::any_of(protocol.events, isMeant);
  };
  if (clauses.empty() && llvm::none_of(rules.disabled, declaresIt) &&
      !mayBeDeclaredElsewhere(rules, owner))
    mistakes.add(annotation.position, std::move(problem));
  return clauses;
}

bool PatternBinder::bindAnnotation(const Annotation &annotation,
                                   const Signature &signature,
                                   std::vector<Binding> &bindings) {
  const CallPattern anyCall{.acceptsMoreArguments = true};
  bool fits = true;
  for (Clause clause : resolve(annotation)) {
    clause.pattern =
        rules[clause.protocol].hasObject() ? &annotation.pattern : &anyCall;
    const size_t before = bindings.size();
    bind(clause, signature, true, bindings);
    fits &= bindings.size() > before;
  }
  return fits;
}

} // namespace pathverify::binding
