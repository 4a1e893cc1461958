#include "advice/Lint.h"

#include "report/FileNames.h"
#include "report/Summary.h"
#include "rules/Glob.h"
#include "rules/Origin.h"
#include <fmt/format.h>

namespace pathverify {

static Position placeIn(llvm::StringRef folder, const Position &position) {
  return {pathFrom(folder, position.file), position.line, position.column};
}

static bool fitsArity(const CallPattern &pattern, const Arity &arity) {
  const size_t written = pattern.arguments.size();
  return written == arity.parameters ||
         (written < arity.parameters ? pattern.acceptsMoreArguments
                                     : arity.isVariadic);
}

static bool
canMatch(const CallPattern &pattern,
         const llvm::StringMapEntry<llvm::SmallVector<Arity, 1>> &callable) {
  return pattern.form == CallPattern::Form::Call &&
         pattern.name.matches(callable.first()) &&
         llvm::any_of(callable.second, [&](const Arity &arity) {
           return fitsArity(pattern, arity);
         });
}

/// 0 if `name` only has a scope that `written` lacks.
static unsigned distanceOfNames(llvm::StringRef written, llvm::StringRef name,
                                unsigned most) {
  return name.ends_with(("::" + written).str())
             ? 0
             : written.edit_distance_insensitive(name, true, most);
}

template <class Names>
Lint::Standing Lint::standingAmong(const NamePattern &name, const Names &names,
                                   llvm::StringRef noun) {
  if (llvm::any_of(names.keys(),
                   [&](llvm::StringRef each) { return name.matches(each); }))
    return {};
  if (name.isGlob)
    return {Standing::Unknown, 0,
            fmt::format("no {} matches '{}'", noun.str(), name.text)};
  // As Clang corrects a typing mistake: by up to a third of the name.
  const unsigned most = (name.text.size() + 2) / 3;
  std::pair nearest(most + 1, llvm::StringRef());
  for (const llvm::StringRef each : names.keys())
    nearest = std::min(nearest, {distanceOfNames(name.text, each, most), each});
  std::string problem =
      fmt::format("no {} is called '{}'", noun.str(), name.text);
  if (nearest.first <= most)
    problem += fmt::format("; did you mean '{}'?", nearest.second.str());
  return {Standing::Unknown, nearest.first, std::move(problem)};
}

Lint::Standing Lint::standingOf(const CallPattern &pattern,
                                const Vocabulary &vocabulary) {
  if (pattern.form != CallPattern::Form::Call)
    return {};
  std::optional<Standing> misfit;
  for (const auto &callable : vocabulary.callables) {
    if (canMatch(pattern, callable))
      return {};
    if (!pattern.name.matches(callable.first()))
      continue;
    const Arity &arity = callable.second.front();
    const Standing found{
        Standing::Misfit, 0,
        fmt::format("'{}' takes {}{} argument{}, but the pattern has {}",
                    callable.first().str(), arity.isVariadic ? "at least " : "",
                    arity.parameters, arity.parameters == 1 ? "" : "s",
                    pattern.arguments.size())};
    misfit = std::min(misfit.value_or(found), found);
  }
  return misfit ? *misfit
                : standingAmong(pattern.name, vocabulary.callables,
                                "function or macro");
}

void Lint::note(const NamePattern &name, llvm::StringRef folder,
                Standing standing) {
  if (isFromPack(name.position))
    return;
  Standing &best =
      standings
          .try_emplace({placeIn(folder, name.position), name.text}, standing)
          .first->second;
  best = std::min(best, standing);
}

void Lint::addProtocol(const Protocol &protocol, const Vocabulary &vocabulary,
                       llvm::StringRef folder) {
  for (const CallPattern &pattern : llvm::concat<const CallPattern>(
           protocol.borrowers, protocol.takers, protocol.links))
    if (!isFromPack(pattern.name.position))
      note(pattern.name, folder, standingOf(pattern, vocabulary));
  for (const NamePattern &name : protocol.neutralExceptions)
    if (!isFromPack(name.position))
      note(name, folder, standingAmong(name, vocabulary.callables, "function"));
  addOverlaps(protocol, vocabulary, folder);
}

/// One call may be meant as two events, but seldom by way of a glob.
void Lint::addOverlaps(const Protocol &protocol, const Vocabulary &vocabulary,
                       llvm::StringRef folder) {
  const auto addOverlapsOf = [&](const Event &event, const CallPattern &glob) {
    for (const auto &callable : vocabulary.callables) {
      const auto matchesToo = [&](const CallPattern &other) {
        return canMatch(other, callable) && other.name.text != glob.name.text;
      };
      if (!canMatch(glob, callable))
        continue;
      for (const Event &other : protocol.events)
        if (&other != &event && llvm::any_of(other.patterns, matchesToo))
          overlaps.emplace(
              placeIn(folder, glob.name.position),
              fmt::format("'{0}' is the event '{1}', and by this glob also "
                          "'{2}'; to leave it out, write \"{3} !{0}\"",
                          callable.first().str(), other.name, event.name,
                          glob.name.text));
    }
  };
  for (const Event &event : protocol.events)
    for (const CallPattern &pattern : event.patterns)
      if (pattern.name.isGlob && !isFromPack(pattern.name.position))
        addOverlapsOf(event, pattern);
}

void Lint::addEntries(const RuleSet &rules, const Vocabulary &vocabulary,
                      llvm::StringRef folder) {
  for (const NamePattern &name : rules.entries)
    note(name, folder,
         standingAmong(name, vocabulary.definitions, "function with a body"));
}

void Lint::add(const RuleSet &rules, const Vocabulary &vocabulary,
               llvm::ArrayRef<PatternUse> uses, llvm::StringRef folder) {
  std::map<Position, const CallPattern *> patterns;
  for (const Protocol &protocol : rules.protocols) {
    addProtocol(protocol, vocabulary, folder);
    for (const Event &event : protocol.events)
      for (const CallPattern &pattern : event.patterns)
        if (!isFromPack(pattern.name.position))
          patterns[pattern.name.position] = &pattern;
  }
  for (const PatternUse &use : uses) {
    const CallPattern *pattern =
        use.name.empty() ? nullptr : patterns[use.position];
    Standing standing =
        pattern && !use.matched ? standingOf(*pattern, vocabulary) : Standing();
    if (!use.matched && standing.kind == Standing::Found)
      standing = {Standing::Uncalled, 0, describeUnmatched(use)};
    note({pattern ? use.name : use.event, false, use.position}, folder,
         std::move(standing));
  }
  for (const Event &operation : rules.synchronisation.events)
    for (const CallPattern &pattern : operation.patterns)
      if (!isFromPack(pattern.name.position))
        note(pattern.name, folder, standingOf(pattern, vocabulary));
  for (const RoleRule &rule : rules.roles)
    if (!isFromPack(rule.name.position))
      note(rule.name, folder,
           standingAmong(rule.name, vocabulary.callables, "function or macro"));
  for (const CallRole &rule : rules.callRoles)
    if (!isFromPack(rule.pattern.name.position))
      note(rule.pattern.name, folder, standingOf(rule.pattern, vocabulary));
  addEntries(rules, vocabulary, folder);
  for (const NamePattern &glob : rules.exclusions)
    exclusions.emplace(placeIn(folder, glob.position), glob.text);
  if (!rules.exclusions.empty())
    addFiles(vocabulary.files);
}

void Lint::addFiles(llvm::ArrayRef<std::string> paths) {
  files.insert(paths.begin(), paths.end());
}

std::vector<Note> Lint::problems() const {
  std::set<Place> all = overlaps;
  for (const auto &[place, standing] : standings)
    if (standing.kind != Standing::Found)
      all.emplace(place.first, standing.problem);
  for (const auto &[position, glob] : exclusions)
    if (llvm::none_of(files, [&](const std::string &file) {
          return globMatchesPath(glob, file);
        }))
      all.emplace(position, "this excludes no file of the project");
  std::vector<Note> notes;
  for (const auto &[position, text] : all)
    notes.push_back({position, text});
  return notes;
}

} // namespace pathverify
