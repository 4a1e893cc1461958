#include "report/Summary.h"
#include "report/SiteCounts.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>
#include <map>

namespace pathverify {
namespace {

constexpr size_t MaxReasonsPrinted = 3;

/// Drops a closing " (FILE:LINE)".
llvm::StringRef withoutPlace(llvm::StringRef reason) {
  llvm::StringRef rest = reason;
  if (!rest.consume_back(")") || rest.empty() || !llvm::isDigit(rest.back()))
    return reason;
  rest = rest.rtrim("0123456789");
  return rest.ends_with(":") ? rest.take_front(rest.rfind(" (")) : reason;
}

void count(const Result &result, PropertySummary &summary) {
  switch (result.verdict) {
  case Verdict::Verified:
    ++summary.verified;
    return;
  case Verdict::Violated:
    ++summary.violated;
    return;
  case Verdict::Tested:
    ++summary.tested;
    return;
  case Verdict::Inconclusive:
    ++summary.inconclusive;
  }
  const std::string reason = withoutQuotedNames(withoutPlace(result.reason));
  auto known = llvm::find_if(summary.reasons, [&](const ReasonCount &one) {
    return one.reason == reason;
  });
  if (known == summary.reasons.end())
    known = summary.reasons.insert(known, {reason});
  ++known->count;
  // What follows a semicolon is advice.
  if (const auto names =
          quotedNames(llvm::StringRef(result.reason).split(';').first);
      !names.empty())
    ++known->names[names.back().str()];
}

/// In the order in which they are written.
std::vector<PatternUse> unmatchedIn(llvm::ArrayRef<UnitReport> units) {
  using Key = std::tuple<Position, std::string, std::string, std::string>;
  std::map<Key, PatternUse> uses;
  for (const UnitReport &unit : units)
    for (const PatternUse &use : unit.patterns)
      uses.try_emplace({use.position, use.property, use.event, use.name}, use)
          .first->second.matched |= use.matched;
  std::vector<PatternUse> unmatched;
  for (PatternUse &use : llvm::make_second_range(uses))
    if (!use.matched)
      unmatched.push_back(std::move(use));
  return unmatched;
}

std::string counted(size_t number, llvm::StringRef noun) {
  return fmt::format("{} {}{}", number, noun.str(), number == 1 ? "" : "s");
}

void printTable(llvm::ArrayRef<PropertySummary> summary,
                llvm::raw_ostream &out) {
  const std::string heading = "property";
  size_t width = heading.size();
  for (const PropertySummary &property : summary)
    width = std::max(width, property.name.size());
  const auto printRow = [&](const std::string &name, const auto &...cells) {
    out << fmt::format("{:<{}}  {:>6}  {:>8}  {:>6}  {:>12}\n", name, width,
                       cells...);
  };
  bool hasHeading = false;
  std::vector<llvm::StringRef> unused;
  for (const PropertySummary &property : summary) {
    const unsigned results = property.verified + property.violated +
                             property.tested + property.inconclusive;
    if (results == 0 && property.unmatched.empty()) {
      unused.push_back(property.name);
    } else if (!property.isConstraint) {
      if (!std::exchange(hasHeading, true))
        printRow(heading, "proved", "violated", "tested", "inconclusive");
      printRow(property.name, property.verified, property.violated,
               property.tested, property.inconclusive);
    }
  }
  if (!unused.empty())
    out << "no results: " << llvm::join(unused, ", ") << '\n';
}

void printSites(const SiteCounts &counts, llvm::raw_ostream &out) {
  if (counts.byFile.empty())
    return;
  const auto &parts =
      counts.byFolder.size() > 1 ? counts.byFolder : counts.byFile;
  size_t width = llvm::StringRef("sites").size();
  for (const auto &[name, count] : parts)
    width = std::max(width, name.size());
  const auto printRow = [&](const std::string &name, const auto &...cells) {
    out << fmt::format("{:<{}}  {:>6}  {:>8}  {:>9}\n", name, width, cells...);
  };
  printRow("sites", "proved", "violated", "undecided");
  for (const auto &[name, count] : parts)
    printRow(name, count.proved, count.violated, count.undecided);
  if (parts.size() > 1)
    printRow("all", counts.all.proved, counts.all.violated,
             counts.all.undecided);
  out << '\n';
}

/// A mistake in a rule or a header fails many files for one reason.
void printFailures(llvm::ArrayRef<Failure> failures, llvm::raw_ostream &out) {
  llvm::MapVector<llvm::StringRef, std::vector<llvm::StringRef>> byReason;
  for (const Failure &failure : failures)
    byReason[failure.reason].push_back(failure.file);
  out << "not checked:\n";
  for (const auto &[reason, files] : byReason)
    out << "  " << llvm::join(files, ", ") << " (" << reason << ")\n";
  out << '\n';
}

void printDetails(const PropertySummary &property, llvm::raw_ostream &out) {
  if (!property.reasons.empty())
    out << "\ncommonest reasons why '" << property.name
        << "' is inconclusive:\n";
  for (const ReasonCount &each :
       llvm::ArrayRef(property.reasons).take_front(MaxReasonsPrinted)) {
    out << fmt::format("{:>6}  {}\n", each.count, each.reason);
    if (!each.names.empty())
      out << "        " << describeNames(each) << '\n';
  }

  if (!property.unmatched.empty())
    out << "\nin the rules of '" << property.name << "':\n";
  for (const PatternUse &use : property.unmatched)
    out << "  " << describePlace(use.position) << ": " << describeUnmatched(use)
        << '\n';
}

} // namespace

std::string describeNames(const ReasonCount &reason) {
  constexpr size_t MostNamed = 5;
  std::vector<std::pair<std::string, unsigned>> all(reason.names.begin(),
                                                    reason.names.end());
  llvm::sort(all, [](const auto &a, const auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  std::vector<std::string> parts;
  for (const auto &[name, count] : llvm::ArrayRef(all).take_front(MostNamed))
    parts.push_back(fmt::format("'{}' in {}", name, count));
  return llvm::join(parts, ", ") + (all.size() > MostNamed ? ", ..." : "");
}

std::vector<PropertySummary> summarise(llvm::ArrayRef<UnitReport> units,
                                       llvm::ArrayRef<Result> results) {
  std::map<std::string, PropertySummary> byName;
  for (const UnitReport &unit : units)
    for (const PropertySummary &property : unit.properties)
      byName.try_emplace(property.name, property);
  for (const Result &result : results)
    count(result, byName[result.property]);
  for (PatternUse &use : unmatchedIn(units))
    byName[use.property].unmatched.push_back(std::move(use));

  std::vector<PropertySummary> summary;
  for (auto &[name, property] : byName) {
    property.name = name;
    llvm::sort(
        property.reasons, [](const ReasonCount &a, const ReasonCount &b) {
          return std::tie(b.count, a.reason) < std::tie(a.count, b.reason);
        });
    if (!property.isConstraint || !property.unmatched.empty())
      summary.push_back(std::move(property));
  }
  return summary;
}

std::string describeUnmatched(const PatternUse &use) {
  if (use.name.empty())
    return fmt::format("event '{}' never matched: no annotation binds it",
                       use.event);
  return fmt::format("the pattern '{}' of event '{}' never matched", use.name,
                     use.event);
}

std::string describeTotals(const Report &report) {
  std::string text = counted(report.checkedFiles.size(), "file") + " checked";
  const auto add = [&](size_t number, llvm::StringRef words) {
    if (number != 0)
      text += fmt::format(", {} {}", number, words.str());
  };
  add(report.failures.size(), "failed");
  text += "; " + counted(report.count(Warning::Status::New),
                         report.hasBaseline ? "new warning" : "warning");
  add(report.count(Warning::Status::Silenced), "silenced");
  add(report.count(Warning::Status::Known), "in the baseline");
  add(report.absentFromRun, "of the baseline not seen");
  if (report.absentProofs != 0)
    text += ", " + counted(report.absentProofs, "proof") + " not seen";
  return text;
}

void printSummary(const Report &report, llvm::raw_ostream &terminal) {
  VisibleLines out(terminal);
  printSites(SiteCounts(report.results), out);
  if (!report.summary.empty()) {
    printTable(report.summary, out);
    for (const PropertySummary &property : report.summary)
      printDetails(property, out);
    out << '\n';
  }
  if (!report.failures.empty())
    printFailures(report.failures, out);
  out << describeTotals(report) << '\n';
}

} // namespace pathverify
