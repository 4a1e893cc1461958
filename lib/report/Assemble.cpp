#include "report/Assemble.h"
#include "report/FileNames.h"
#include "report/Fingerprint.h"
#include "report/Summary.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace pathverify {
namespace {

/// Gives each file one name, even if units reach it through different links.
class FileRenamer {
public:
  explicit FileRenamer(llvm::StringRef folder) : folder(folder) {}

  void rename(UnitReport &unit) {
    for (PatternUse &use : unit.patterns)
      rename(use.position, unit);
    for (Result &result : llvm::concat<Result>(unit.results, unit.watched)) {
      rename(result.position, unit);
      for (TraceStep &step : result.doubtfulPath)
        rename(step.position, unit);
      for (SiteVerdict &site : result.sites)
        rename(site.position, unit);
      for (Violation &violation : result.violations) {
        rename(violation.position, unit);
        for (TraceStep &step : violation.trace)
          rename(step.position, unit);
        for (Insertion &insertion : violation.fix)
          rename(insertion.position, unit);
      }
    }
  }

private:
  void rename(Position &position, const UnitReport &unit) {
    const auto [entry, isNew] =
        byWritten.try_emplace({unit.folder, position.file});
    if (isNew)
      entry->second = firstNameOf(pathFrom(unit.folder, position.file));
    position.file = entry->second;
    position.handle = 0;
  }

  std::string firstNameOf(const std::string &path) {
    std::string name = nameWithin(folder, path);
    llvm::sys::fs::UniqueID file;
    if (llvm::sys::fs::getUniqueID(path, file))
      return name;
    return byIdentity.try_emplace(file, std::move(name)).first->second;
  }

  llvm::StringRef folder;
  std::map<std::pair<std::string, std::string>, std::string> byWritten;
  std::map<llvm::sys::fs::UniqueID, std::string> byIdentity;
};

void merge(Result &kept, Result other) {
  if (other.verdict > kept.verdict)
    std::swap(kept, other);
  llvm::append_range(kept.sites, other.sites);
  if (other.verdict != kept.verdict)
    return;
  kept.suppressed &= other.suppressed;
  for (std::string &assumption : other.assumptions)
    if (!llvm::is_contained(kept.assumptions, assumption))
      kept.assumptions.push_back(std::move(assumption));
  for (Violation &violation : other.violations)
    if (llvm::none_of(kept.violations, [&](const Violation &known) {
          return known.position == violation.position &&
                 known.message == violation.message &&
                 known.suppressed == violation.suppressed;
        }))
      kept.violations.push_back(std::move(violation));
}

/// The results of all units, each with the options of its unit.
struct MergedResults {
  void add(UnitReport &unit) {
    // Within a unit, results that look alike are still different roots.
    std::map<Root, unsigned> repeats;
    for (Result &result : unit.results) {
      const Root root{result.property, result.function, result.signature,
                      result.position};
      const auto [entry, isNew] =
          indexes.try_emplace({root, repeats[root]++}, results.size());
      if (isNew)
        append(std::move(result), unit);
      else
        mergeAt(entry->second, std::move(result), unit);
    }
  }

  std::vector<Result> results;
  std::vector<Options> options;
  /// The unit that each has its verdict and its contract from.
  std::vector<const UnitReport *> origins;

private:
  using Root = std::tuple<std::string, std::string, std::string, Position>;

  void append(Result result, const UnitReport &unit) {
    options.push_back(unit.options);
    origins.push_back(&unit);
    results.push_back(std::move(result));
  }

  void mergeAt(size_t index, Result result, const UnitReport &unit) {
    if (!unit.options.spares(result.property))
      options[index].spared.clear();
    if (result.verdict > results[index].verdict)
      origins[index] = &unit;
    merge(results[index], std::move(result));
    options[index].strict |= unit.options.strict;
    options[index].remarks |= unit.options.remarks;
  }

  std::map<std::pair<Root, unsigned>, size_t> indexes;
};

void addMessages(Report &report, const MergedResults &merged) {
  const auto optionsOf = [&](size_t result) -> const Options & {
    return merged.options[result];
  };
  for (Message &message : allMessagesFor(merged.results, optionsOf)) {
    if (message.kind == Message::Kind::Remark) {
      report.remarks.push_back(std::move(message));
      continue;
    }
    Warning &warning = report.warnings.emplace_back();
    if (message.suppressed)
      warning.status = Warning::Status::Silenced;
    warning.message = std::move(message);
  }
}

} // namespace

std::vector<PropertySummary> propertiesOf(const RuleSet &rules) {
  std::vector<PropertySummary> properties;
  for (const Protocol &protocol : rules.protocols)
    properties.push_back(
        {protocol.name, protocol.description, protocol.isConstraint});
  return properties;
}

void dropDisabled(UnitReport &unit) {
  const auto isOff = [&](const auto &each) {
    return unit.options.disables(each.property);
  };
  llvm::erase_if(unit.results, isOff);
  llvm::erase_if(unit.watched, isOff);
  llvm::erase_if(unit.patterns, isOff);
  llvm::erase_if(unit.properties, [&](const PropertySummary &property) {
    return unit.options.disables(property.name);
  });
}

Report assemble(std::vector<UnitReport> units, std::vector<Failure> failures,
                std::string folder) {
  Report report{.folder = std::move(folder), .failures = std::move(failures)};
  for (Failure &failure : report.failures)
    failure.file = nameWithin(report.folder, failure.file);

  FileRenamer renamer(report.folder);
  MergedResults merged;
  for (UnitReport &unit : units) {
    for (const std::string &source : unit.sources)
      report.checkedFiles.insert(nameWithin(report.folder, source));
    renamer.rename(unit);
    merged.add(unit);
    for (Result &blank : unit.watched) {
      const bool isSpared = unit.options.spares(blank.property);
      report.watched.push_back({std::move(blank), isSpared});
    }
  }
  for (const UnitReport *unit : merged.origins)
    report.sources.push_back(
        unit->sources.size() == 1
            ? nameWithin(report.folder, unit->sources.front())
            : "");
  addMessages(report, merged);
  report.results = std::move(merged.results);
  report.summary = summarise(units, report.results);
  addFingerprints(report);
  return report;
}

} // namespace pathverify
