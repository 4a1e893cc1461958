#include "rules/LostMacros.h"

#include "rules/Origin.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace pathverify {

// The packs name the functions behind a library's macros.
static bool mayNameMacro(const CallPattern &pattern,
                         llvm::ArrayRef<std::string> declared) {
  const NamePattern &name = pattern.name;
  if (isFromPack(name.position) || llvm::StringRef(name.text).contains("::"))
    return false;
  if (pattern.form != CallPattern::Form::Call)
    return pattern.form == CallPattern::Form::Initialiser;
  return name.isGlob || !llvm::is_contained(declared, name.text);
}

static const CallPattern *findLost(const Protocol &protocol,
                                   const RuleSet &rules,
                                   llvm::ArrayRef<std::string> declared) {
  std::vector<llvm::ArrayRef<CallPattern>> lists;
  for (const Event &event : protocol.events)
    lists.emplace_back(event.patterns);
  for (const Protocol::Variant &variant : protocol.variants)
    lists.emplace_back(rules.traits[variant.trait.index].patterns);
  for (const llvm::ArrayRef<CallPattern> patterns : lists)
    for (const CallPattern &pattern : patterns)
      if (mayNameMacro(pattern, declared))
        return &pattern;
  return nullptr;
}

std::vector<LostMacro> lostMacros(const RuleSet &rules, llvm::StringRef source,
                                  llvm::ArrayRef<std::string> declared) {
  std::vector<LostMacro> lost;
  const auto add = [&](ProtocolId id) {
    if (const CallPattern *pattern = findLost(rules[id], rules, declared))
      lost.push_back({id, "'" + llvm::sys::path::filename(source).str() +
                              "' was compiled from preprocessed text, and '" +
                              pattern->name.text + "' may have been a macro"});
  };
  for (size_t index = 0; index < rules.protocols.size(); ++index)
    add(ProtocolId(index));
  add(ProtocolId());
  return lost;
}

} // namespace pathverify
