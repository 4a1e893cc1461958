#include "rules/Catalogue.h"

#include "packs/Packs.h"
#include "rules/Counted.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

Catalogue::Entry *Catalogue::find(llvm::StringRef name) {
  Entry *found = nullptr;
  for (Entry &entry : entries)
    if (entry.protocol.name == name && (!found || entry.isEnabled))
      found = &entry;
  return found;
}

llvm::Error Catalogue::declare(Protocol protocol, llvm::StringRef pack) {
  if (entries.size() == MaxProtocols)
    return llvm::make_error<RuleError>(protocol.position,
                                       "there are more than " +
                                           std::to_string(MaxProtocols) +
                                           " properties and constraints");
  Entry *earlier = find(protocol.name);
  if (earlier && earlier->isEnabled && protocol.isDefault)
    return llvm::Error::success();
  if (earlier && earlier->protocol.isDefault)
    earlier->isEnabled = false;
  if (!earlier || !earlier->isEnabled) {
    entries.push_back({std::move(protocol), pack});
    return llvm::Error::success();
  }

  // The user can only change the user's own declaration.
  const Position &first = earlier->protocol.position;
  const std::string clashingPack = (pack.empty() ? earlier->pack : pack).str();
  return llvm::make_error<RuleError>(
      pack.empty() ? protocol.position : first,
      "'" + protocol.name + "' is already declared " +
          (clashingPack.empty()
               ? "at " + first.file + ":" + std::to_string(first.line)
               : "by the pack '" + clashingPack +
                     "'; rename it, or disable the pack first"));
}

bool Catalogue::switchOff(llvm::StringRef name) {
  bool isKnown = false;
  for (Entry &entry : entries) {
    if (entry.pack == name || entry.protocol.name == name) {
      entry.isEnabled = false;
      entry.followsPack &= entry.pack == name;
      isKnown = true;
    }
  }
  return isKnown;
}

void Catalogue::disable(llvm::StringRef name, Position position) {
  if (!switchOff(name))
    earlyDisables.emplace_back(name, std::move(position));
}

void Catalogue::enable(llvm::StringRef pack) {
  llvm::erase_if(earlyDisables,
                 [&](const auto &early) { return early.first == pack; });
  for (Entry &entry : entries)
    if (entry.pack == pack && entry.followsPack &&
        !find(entry.protocol.name)->isEnabled)
      entry.isEnabled = true;
}

llvm::Expected<std::vector<Protocol>> Catalogue::finish() {
  for (const auto &[name, position] : earlyDisables) {
    // A pack without properties has nothing to switch off.
    const Pack *pack = findPack(name);
    if (!switchOff(name) && (!pack || pack->isDefault))
      return llvm::make_error<RuleError>(
          position, pack ? "the pack '" + name + "' cannot be disabled"
                         : "unknown pack or property '" + name + "'");
  }

  for (Extension &extension : extensions) {
    const Protocol &added = extension.additions;
    Entry *entry = find(added.name);
    if (!entry)
      return llvm::make_error<RuleError>(added.position, "unknown property '" +
                                                             added.name + "'");
    if (llvm::Error error = extend(entry->protocol, std::move(extension)))
      return error;
  }

  std::vector<Protocol> protocols;
  for (Entry &entry : entries)
    if (entry.isEnabled)
      protocols.push_back(std::move(entry.protocol));
  for (Protocol &protocol : protocols)
    if (protocol.isCounted)
      counted::sortPatterns(protocol);
  return protocols;
}

std::vector<Protocol> Catalogue::takeDisabled() {
  std::vector<Protocol> protocols;
  for (Entry &entry : entries)
    if (!entry.isEnabled)
      protocols.push_back(std::move(entry.protocol));
  return protocols;
}

} // namespace pathverify
