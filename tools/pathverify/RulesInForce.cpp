#include "RulesInForce.h"
#include "CurrentFolder.h"
#include "ParseAll.h"
#include "bind/InlineRules.h"
#include "report/FileNames.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

llvm::Error readRulesOf(const ParsedFile &file, RuleSet &rules) {
  std::vector<InlineRules> inlineRules = findInlineRules(file.context);
  for (InlineRules &text : inlineRules)
    text.start.file = pathFrom(file.compilation.folder, text.start.file);
  if (llvm::Error error = rulesForPath(file.compilation.source, file.settings,
                                       std::move(inlineRules))
                              .moveInto(rules))
    return error;
  return extract(file.context, file.preprocessor, file.macros, rules)
      ->takeErrors();
}

llvm::Expected<RuleSet> rulesAt(const std::string &place,
                                std::vector<std::string> settings,
                                const DatabaseArgument &database,
                                const TrailingFlags &flags) {
  const std::string path = pathFrom(currentFolder(), place);
  if (llvm::sys::fs::is_directory(path))
    return rulesForPath(pathFrom(path, ".pathverify"), settings);
  if (path.ends_with(".pv") || path.ends_with("/.pathverify")) {
    settings.push_back("rules=" + path);
    return rulesForPath(path, settings);
  }

  auto compilations = database.compilationsOf(place, flags);
  if (!compilations)
    return compilations.takeError();
  RuleSet rules;
  if (llvm::Error error = parseOne(
          compilations->front(), settings,
          [&](const ParsedFile &file) { return readRulesOf(file, rules); }))
    return error;
  return rules;
}

} // namespace pathverify
