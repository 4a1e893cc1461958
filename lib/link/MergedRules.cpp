#include "link/MergedRules.h"

#include "rules/Options.h"
#include "rules/RuleError.h"
#include "support/FindNamed.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace pathverify {

static bool isSame(const Condition &a, const Condition &b) {
  return std::tie(a.kind, a.value, a.name) ==
             std::tie(b.kind, b.value, b.name) &&
         std::ranges::equal(a.operands, b.operands, isSame);
}

static bool isSameIfAny(const std::optional<Condition> &a,
                        const std::optional<Condition> &b) {
  return a && b ? isSame(*a, *b) : !a && !b;
}

bool hasPattern(llvm::ArrayRef<CallPattern> patterns,
                const CallPattern &pattern) {
  const auto shapeOf = [](const CallPattern &each) {
    return std::tie(each.name.text, each.name.isGlob, each.form, each.object,
                    each.acceptsMoreArguments, each.assumed);
  };
  const auto isSameArgument = [](const ArgumentPattern &a,
                                 const ArgumentPattern &b) {
    return std::tie(a.kind, a.value, a.name) ==
           std::tie(b.kind, b.value, b.name);
  };
  return llvm::any_of(patterns, [&](const CallPattern &other) {
    return shapeOf(other) == shapeOf(pattern) &&
           std::ranges::equal(other.arguments, pattern.arguments,
                              isSameArgument) &&
           isSameIfAny(other.condition, pattern.condition) &&
           isSameIfAny(other.times, pattern.times);
  });
}

bool hasRole(const RuleSet &rules, const RoleRule &rule) {
  return llvm::any_of(rules.roles, [&](const RoleRule &other) {
    return other.role == rule.role && other.name.text == rule.name.text;
  });
}

ProtocolId protocolNamed(const RuleSet &rules, llvm::StringRef name) {
  return findNamed<ProtocolId>(rules.protocols, name);
}

TraitId traitNamed(const RuleSet &rules, llvm::StringRef name) {
  return findNamed<TraitId>(rules.traits, name);
}

static void addPatterns(std::vector<CallPattern> &to,
                        llvm::ArrayRef<CallPattern> patterns) {
  for (const CallPattern &pattern : patterns)
    if (!hasPattern(to, pattern))
      to.push_back(pattern);
}

/// Adds what `extend` rules gave to another file's copy of the protocol.
static void addPatterns(Protocol &to, const Protocol &other) {
  for (auto [event, same] : llvm::zip(to.events, other.events))
    addPatterns(event.patterns, same.patterns);
  addPatterns(to.borrowers, other.borrowers);
  addPatterns(to.takers, other.takers);
  addPatterns(to.links, other.links);
}

static llvm::Error conflict(const Protocol &first, const Protocol &second) {
  // A pack has no file to point at.
  const bool isPacked = llvm::StringRef(second.position.file).starts_with("<");
  const Position &here = (isPacked ? first : second).position;
  const Position &there = (isPacked ? second : first).position;
  return llvm::make_error<RuleError>(
      here, "'" + first.name + "' conflicts with its declaration at " +
                there.file + ":" + std::to_string(there.line) +
                ", which another file of the program sees");
}

static llvm::Error addProtocols(RuleSet &merged, const RuleSet &set) {
  for (const Protocol &protocol : set.protocols) {
    if (const ProtocolId known = protocolNamed(merged, protocol.name)) {
      Protocol &kept = merged.protocols[known.index];
      if (kept.spelling != protocol.spelling ||
          kept.isConstraint != protocol.isConstraint)
        return conflict(kept, protocol);
      addPatterns(kept, protocol);
      continue;
    }
    for (Protocol::Variant &variant :
         merged.protocols.emplace_back(protocol).variants)
      variant.trait = traitNamed(merged, set.traits[variant.trait.index].name);
  }
  return llvm::Error::success();
}

llvm::Expected<RuleSet> mergeRules(llvm::ArrayRef<RuleSet> sets) {
  RuleSet merged;
  merged.synchronisation.events.resize(SyncSpellings.size());
  for (const RuleSet &set : sets) {
    addPatterns(merged.synchronisation, set.synchronisation);
    for (const Trait &trait : set.traits)
      if (!traitNamed(merged, trait.name))
        merged.traits.push_back({trait.name, trait.objectName});
    if (merged.traits.size() > RuleSet::MaxTraits)
      return llvm::createStringError("the program's rules have more than " +
                                     llvm::Twine(RuleSet::MaxTraits) +
                                     " traits");
    if (llvm::Error error = addProtocols(merged, set))
      return error;
    for (const RoleRule &rule : set.roles)
      if (!hasRole(merged, rule))
        merged.roles.push_back(rule);
    llvm::append_range(merged.disabled, set.disabled);
    llvm::append_range(merged.entries, set.entries);
    for (const Interrupt &interrupt : set.interrupts)
      if (llvm::none_of(merged.interrupts, [&](const Interrupt &known) {
            return known.handler.text == interrupt.handler.text;
          }))
        merged.interrupts.push_back(interrupt);
    llvm::append_range(merged.exclusions, set.exclusions);
  }
  return merged;
}

static bool namesProperties(llvm::StringRef setting) {
  Options options;
  llvm::consumeError(options.set(setting));
  return !options.disabled.empty() || !options.spared.empty();
}

/// A property is off or spared only if all the files that have it say so.
static std::vector<std::string>
settingsOfProperties(llvm::ArrayRef<RuleSet> sets) {
  std::map<std::string, bool> isAgreed;
  const auto vote = [&](const std::string &setting, bool isFor) {
    isAgreed.try_emplace(setting, true).first->second &= isFor;
  };
  for (const RuleSet &set : sets) {
    Options options;
    for (const std::string &setting : set.options)
      llvm::consumeError(options.set(setting));
    for (const Protocol &protocol : set.protocols) {
      const bool isOff = options.disables(protocol.name);
      vote("disable=" + protocol.name, isOff);
      if (!isOff)
        vote("no-error=" + protocol.name, options.spares(protocol.name));
    }
  }
  std::vector<std::string> settings;
  for (const auto &[setting, holds] : isAgreed)
    if (holds)
      settings.push_back(setting);
  return settings;
}

/// The last setting of each option, by its name.
static llvm::MapVector<llvm::StringRef, llvm::StringRef>
lastSettings(llvm::ArrayRef<std::string> settings) {
  llvm::MapVector<llvm::StringRef, llvm::StringRef> last;
  for (const llvm::StringRef setting : settings)
    if (!namesProperties(setting))
      last[setting.split('=').first] = setting;
  return last;
}

llvm::Expected<std::vector<std::string>>
mergeOptions(llvm::ArrayRef<RuleSet> sets,
             llvm::ArrayRef<std::string> overriding) {
  const auto overridden = lastSettings(overriding);
  llvm::MapVector<llvm::StringRef, llvm::StringRef> chosen;
  for (const RuleSet &set : sets)
    for (const auto &[name, setting] : lastSettings(set.options)) {
      // These say where a compiler writes.
      if (overridden.contains(name) || name == "json" || name == "embed")
        continue;
      if (const llvm::StringRef first =
              chosen.try_emplace(name, setting).first->second;
          first != setting)
        return llvm::createStringError(
            "the rules of the program's files conflict: 'option " + first +
            "' and 'option " + setting + "'; choose one with --" + name);
    }
  std::vector<std::string> settings = settingsOfProperties(sets);
  for (const llvm::StringRef setting : llvm::make_second_range(chosen))
    settings.push_back(setting.str());
  return settings;
}

} // namespace pathverify
