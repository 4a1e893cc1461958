#include "whole/CheckPrograms.h"

#include "driver/WatchedRoots.h"
#include "link/MergedRules.h"
#include "whole/Caveats.h"
#include "whole/Silences.h"
#include "whole/VerifyLinked.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace pathverify {
namespace {

llvm::Expected<Options> optionsFor(const ProgramRules &rules,
                                   llvm::ArrayRef<std::string> settings) {
  llvm::Expected<std::vector<std::string>> all =
      mergeOptions(rules.sets, settings);
  if (!all)
    return all.takeError();
  llvm::append_range(*all, settings);
  Options options;
  for (const std::string &setting : *all)
    if (llvm::Error error = options.set(setting))
      return error;
  return options;
}

void noteUnseenCode(const Selection &selection, ProgramFindings &findings) {
  constexpr size_t MaxPartsNamed = 20;
  for (const Input *input : selection.inputs) {
    const llvm::ArrayRef<std::string> parts = input->unseenParts;
    if (input->models.empty())
      findings.notes.insert(
          "'" + input->name + "' was built without 'embed'" +
          (input->isStripped ? ", or llvm-strip removed its model," : "") +
          " and is unseen code");
    else if (!parts.empty())
      findings.notes.insert(
          "these parts of '" + input->name +
          "' were built without 'embed' and are unseen code: " +
          llvm::join(parts.take_front(MaxPartsNamed), ", ") +
          (parts.size() > MaxPartsNamed ? ", ..." : ""));
  }
  for (const std::string &symbol : selection.ambiguous)
    findings.notes.insert("several files define '" + llvm::demangle(symbol) +
                          "', so it is unseen code");
}

llvm::Error checkProgram(const Selection &selection, const ProgramCheck &check,
                         ProgramFindings &findings) {
  noteUnseenCode(selection, findings);
  std::unique_ptr<LinkedProgram> linked;
  if (llvm::Error error =
          LinkedProgram::link(selection, check.linking).moveInto(linked))
    return error;
  UnitReport unit{.properties = propertiesOf(linked->rules.merged),
                  .patterns = linked->patternUses};
  if (llvm::Error error =
          optionsFor(linked->rules, check.settings).moveInto(unit.options))
    return error;
  for (const LinkedFile &file : linked->files)
    unit.sources.push_back(pathOf(file));
  for (const NamePattern &entry : linked->rules.merged.entries)
    findings.entries[{entry.position, entry.text}] |=
        llvm::any_of(linked->program.roots, [&](const Root &root) {
          return llvm::any_of(
              linked->symbols.functions[root.function.index].chosen()->forms,
              [&](const binding::CallForm &form) {
                return entry.matches(form.name);
              });
        });
  const Caveats caveats(*linked);
  findings.notes.set_union(caveats.notes());
  for (auto &[key, result] :
       verifyLinked(*linked, unit.options, caveats, check, findings))
    unit.results.push_back(std::move(result));
  suppress(unit.results, *linked);
  if (!check.watchList.empty()) {
    unit.watched = watchedRoots(linked->program, linked->rules.merged,
                                includedRoots(*linked), check.watchList);
    suppress(unit.watched, *linked);
  }
  dropDisabled(unit);
  findings.units.push_back(std::move(unit));
  return llvm::Error::success();
}

} // namespace

llvm::Expected<ProgramFindings> checkPrograms(llvm::ArrayRef<Input> inputs,
                                              const ProgramCheck &check) {
  ProgramFindings findings;
  for (const Selection &selection : selectPrograms(inputs))
    if (llvm::Error error = checkProgram(selection, check, findings))
      return error;
  return findings;
}

} // namespace pathverify
