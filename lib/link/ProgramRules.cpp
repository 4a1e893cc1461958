#include "link/ProgramRules.h"

#include "link/MergedRules.h"
#include "rules/LoadRules.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>

namespace pathverify {

/// `..` stays, since `use` finds the next text by its name.
static std::vector<RuleText> withAbsolutePaths(const FileModel &model) {
  std::vector<RuleText> texts = model.rules;
  for (RuleText &each : texts)
    if (llvm::sys::path::is_relative(each.start.file)) {
      llvm::SmallString<256> path(model.directory);
      llvm::sys::path::append(path, each.start.file);
      each.start.file = path.str();
    }
  return texts;
}

constexpr llvm::StringLiteral DefaultPrefix = "default_";

/// A default property steps aside for one of its name in any other file.
static void renameDefaults(llvm::MutableArrayRef<RuleSet> sets) {
  llvm::StringSet<> taken;
  for (const RuleSet &set : sets)
    for (const Protocol &protocol : set.protocols)
      if (!protocol.isDefault)
        taken.insert(protocol.name);
  for (RuleSet &set : sets)
    for (Protocol &protocol : set.protocols)
      if (protocol.isDefault && taken.contains(protocol.name))
        protocol.name.insert(0, DefaultPrefix);
}

static llvm::Error renumber(LinkedFile &file, const RuleSet &own,
                            const RuleSet &merged) {
  const auto unknown = [&](const std::string &name) {
    return llvm::createStringError(
        "'" + file.input.name + "' has '" + name +
        "' from a pack that no longer declares it; compile '" +
        file.model.source + "' again");
  };
  for (const StoredProtocol &stored : file.model.protocols) {
    const std::string aside = (DefaultPrefix + stored.name).str();
    Renumbering::Protocol protocol{protocolNamed(
        merged, protocolNamed(own, aside) && !protocolNamed(own, stored.name)
                    ? aside
                    : stored.name)};
    if (!protocol.id)
      return unknown(stored.name);
    const std::vector<Event> &events = merged[protocol.id].events;
    for (const std::string &name : stored.events) {
      const auto event = llvm::find_if(
          events, [&](const Event &each) { return each.name == name; });
      if (event == events.end())
        return unknown(stored.name + "." + name);
      protocol.events.emplace_back(event - events.begin());
    }
    file.renumbering.protocols.push_back(std::move(protocol));
  }
  for (const std::string &name : file.model.traits)
    file.renumbering.traits.push_back(traitNamed(merged, name));
  return llvm::Error::success();
}

llvm::Expected<ProgramRules>
loadProgramRules(llvm::MutableArrayRef<LinkedFile> files,
                 llvm::ArrayRef<RuleText> added) {
  ProgramRules rules;
  std::map<std::vector<RuleText>, size_t> known;
  for (LinkedFile &file : files) {
    const auto [entry, isNew] =
        known.try_emplace(withAbsolutePaths(file.model), rules.sets.size());
    file.ruleSet = entry->second;
    if (isNew)
      if (llvm::Error error =
              reloadRules(entry->first).moveInto(rules.sets.emplace_back()))
        return error;
  }
  if (!added.empty())
    if (llvm::Error error =
            reloadRules(added).moveInto(rules.sets.emplace_back()))
      return error;
  renameDefaults(rules.sets);
  if (llvm::Error error = mergeRules(rules.sets).moveInto(rules.merged))
    return error;
  for (LinkedFile &file : files)
    if (llvm::Error error =
            renumber(file, rules.sets[file.ruleSet], rules.merged))
      return error;
  return rules;
}

RuleSet independentCopy(const ProgramRules &rules) {
  std::vector<RuleSet> sets;
  for (const RuleSet &set : rules.sets)
    sets.push_back(llvm::cantFail(reloadRules(set.texts)));
  renameDefaults(sets);
  return llvm::cantFail(mergeRules(sets));
}

} // namespace pathverify
