#include "report/Baseline.h"
#include "report/FileNames.h"
#include "report/Fingerprint.h"
#include "report/Json.h"
#include "report/JsonFile.h"
#include "report/KnownCalls.h"
#include "report/ProofsJson.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include <map>
#include <set>

namespace pathverify {
namespace {

namespace json = llvm::json;

/// From the field `calls` of an object, if it has one.
bool readCalls(const json::Value &owner, json::Path path,
               std::vector<KnownCall> &calls) {
  json::ObjectMapper fields(owner, path);
  std::vector<std::map<std::string, std::string>> entries;
  if (!fields || !fields.mapOptional("calls", entries))
    return false;
  for (std::map<std::string, std::string> &entry : entries)
    calls.push_back({entry["file"], entry["function"], entry["hash"]});
  return true;
}

bool readWarning(const json::Value &value, json::Path path,
                 Baseline &baseline) {
  json::ObjectMapper fields(value, path);
  KnownWarning known;
  std::string status;
  if (!fields || !fields.map("fingerprint", known.fingerprint) ||
      !fields.mapOptional("file", known.file) ||
      !fields.mapOptional("context", known.context) ||
      !fields.mapOptional("status", status) ||
      !readCalls(value, path, known.calls))
    return false;
  known.property = value.getAsObject()->getString("property").value_or("");
  known.message = value.getAsObject()->getString("message").value_or("");
  if (status != nameOf(Warning::Status::Silenced) &&
      !value.getAsObject()->get(RatchetKey))
    baseline.warnings.push_back(std::move(known));
  return true;
}

/// Follows object keys, and takes the first of each array on the way.
std::optional<llvm::StringRef> stringAt(const json::Value &root,
                                        llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value *value = &root;
  for (const llvm::StringRef key : keys) {
    if (const json::Array *array = value->getAsArray();
        array && !array->empty())
      value = &array->front();
    const json::Object *object = value->getAsObject();
    value = object ? object->get(key) : nullptr;
    if (!value)
      return std::nullopt;
  }
  return value->getAsString();
}

std::string pathOfUri(llvm::StringRef uri) {
  uri.consume_front("file://");
  std::string path;
  while (!uri.empty()) {
    std::string byte;
    const bool isEscape =
        uri.starts_with('%') && llvm::tryGetFromHex(uri.substr(1, 2), byte);
    path += isEscape ? byte : uri.take_front().str();
    uri = uri.substr(isEscape ? 3 : 1);
  }
  return asUtf8(path);
}

bool readSarifResult(const json::Value &result, json::Path path,
                     Baseline &baseline) {
  // Verdicts that are no warnings need no fingerprint.
  if (stringAt(result, {"kind"}).value_or("fail") != "fail" ||
      stringAt(result, {"suppressions", "kind"}) == "inSource" ||
      stringAt(result, {"properties", RatchetKey}))
    return true;
  const auto fingerprint =
      stringAt(result, {"partialFingerprints", FingerprintKey});
  if (!fingerprint) {
    path.report("expected a fingerprint that this version of pathverify wrote");
    return false;
  }
  const auto file = stringAt(
      result, {"locations", "physicalLocation", "artifactLocation", "uri"});
  llvm::StringRef property = stringAt(result, {"ruleId"}).value_or("");
  property.consume_front(checkName(""));
  baseline.warnings.push_back(
      {.fingerprint = fingerprint->str(),
       .file = pathOfUri(file.value_or("")),
       .property = property.str(),
       .message = stringAt(result, {"message", "text"}).value_or("").str()});
  const json::Object *object = result.getAsObject();
  const json::Value *bag = object ? object->get("properties") : nullptr;
  return !bag || readCalls(*bag, path.field("properties"),
                           baseline.warnings.back().calls);
}

/// Reads each element of the array that is the field `key` of `value`.
bool readEach(const json::Value &value, llvm::StringLiteral key,
              json::Path path, Baseline &baseline,
              bool (*read)(const json::Value &, json::Path, Baseline &)) {
  const json::Object *object = value.getAsObject();
  const json::Array *array = object ? object->getArray(key) : nullptr;
  json::Path field = path.field(key);
  if (!array) {
    field.report("expected an array");
    return false;
  }
  for (const auto [index, element] : llvm::enumerate(*array))
    if (!read(element, field.index(index), baseline))
      return false;
  return true;
}

bool readSarifRun(const json::Value &run, json::Path path, Baseline &baseline) {
  if (!readEach(run, "results", path, baseline, readSarifResult))
    return false;
  const json::Value *properties = run.getAsObject()->get("properties");
  const json::Object *bag = properties ? properties->getAsObject() : nullptr;
  if (bag && bag->get(OmittedKey)) {
    path.report("this log was too large to hold all its warnings, so use "
                "--write-baseline; some are missing");
    return false;
  }
  return !bag || !bag->get(UnlistedKey) ||
         readEach(*properties, UnlistedKey, path.field("properties"), baseline,
                  readWarning);
}

bool readDocument(const json::Value &value, json::Path path, bool takesResults,
                  Baseline &baseline) {
  const json::Object *object = value.getAsObject();
  if (object && object->get("runs"))
    return readEach(value, "runs", path, baseline, readSarifRun);
  if (!object || object->getInteger("version") != JsonVersion) {
    path.field("version").report("expected version 1");
    return false;
  }
  return readEach(value, "warnings", path, baseline, readWarning) &&
         ((object->get("results") && !takesResults) ||
          readProofs(*object, path, baseline.proofs));
}

/// The warning that each known one covers.
using Matches = std::map<const KnownWarning *, Warning *>;

/// The known and the present warnings that share a hash.
struct Lookalikes {
  std::vector<const KnownWarning *> known;
  std::vector<Warning *> present;

  /// Pairs the most alike first, so that a copy of an old defect is what shows.
  /// A file among `filesOfRun` has not moved, so its warnings cover no other's.
  void match(const llvm::StringSet<> &filesOfRun, Matches &matches) {
    using Likeness = std::tuple<size_t, bool, bool>;
    std::multimap<Likeness, std::pair<const KnownWarning *, Warning *>,
                  std::greater<>>
        pairs;
    for (const KnownWarning *old : known)
      for (Warning *warning : present)
        if (old->file == warning->message.position.file ||
            !filesOfRun.contains(old->file))
          pairs.insert(
              {{sharedEnding(old->file, warning->message.position.file),
                old->context == warning->context,
                old->fingerprint == warning->fingerprint},
               {old, warning}});
    for (const auto &[old, warning] : llvm::make_second_range(pairs))
      if (warning->status == Warning::Status::New &&
          matches.emplace(old, warning).second)
        warning->status = Warning::Status::Known;
  }
};

/// A message may come to quote other names, although no code on the path has
/// changed.
void matchReworded(llvm::ArrayRef<KnownWarning> baseline, Report &report,
                   const llvm::StringSet<> &filesOfRun, Matches &matches) {
  std::multimap<llvm::StringRef, Warning *> byContext;
  for (Warning &warning : report.warnings)
    if (warning.status == Warning::Status::New)
      byContext.emplace(warning.context, &warning);
  for (const KnownWarning &known : baseline) {
    if (matches.contains(&known))
      continue;
    Lookalikes same{{&known}};
    for (const auto &[context, warning] :
         llvm::make_range(byContext.equal_range(known.context)))
      if (hashIfWorded(*warning, known.message) == hashIn(known.fingerprint))
        same.present.push_back(warning);
    same.match(filesOfRun, matches);
  }
}

Matches markKnown(llvm::ArrayRef<KnownWarning> baseline, Report &report) {
  std::map<llvm::StringRef, Lookalikes> byHash;
  for (const KnownWarning &known : baseline)
    byHash[hashIn(known.fingerprint)].known.push_back(&known);
  for (Warning &warning : report.warnings)
    byHash[hashIn(warning.fingerprint)].present.push_back(&warning);
  llvm::StringSet<> filesOfRun;
  for (const Result &result : report.results)
    filesOfRun.insert(result.position.file);
  Matches matches;
  for (Lookalikes &lookalikes : llvm::make_second_range(byHash))
    lookalikes.match(filesOfRun, matches);
  matchReworded(baseline, report, filesOfRun, matches);
  return matches;
}

/// A lookalike in another file stands for `known` only if that has moved.
bool isSucceededBy(const KnownWarning &known, const Warning &warning,
                   llvm::StringRef folder) {
  const std::string &file = warning.message.position.file;
  return known.file == asUtf8(file) ||
         !llvm::sys::fs::exists(pathFrom(folder, known.file));
}

/// A known defect is suppressed under every root that reaches it.
void markResults(Report &report) {
  std::set<Defect> known, fresh;
  for (const Warning &warning : report.warnings) {
    const Message &message = warning.message;
    const Defect defect =
        defectOf(message.property, message.position, message.text);
    if (warning.status == Warning::Status::New)
      fresh.insert(defect);
    if (warning.status != Warning::Status::Known)
      continue;
    known.insert(defect);
    Result &result = report.results[message.result];
    if (message.violation)
      result.violations[*message.violation].suppressed = true;
  }
  const auto isKnown = [&](const Defect &defect) {
    return known.contains(defect) && !fresh.contains(defect);
  };
  for (Result &result : report.results) {
    for (Violation &violation : result.violations)
      violation.suppressed |= isKnown(
          defectOf(result.property, violation.position, violation.message));
    result.suppressed |=
        result.violations.empty()
            ? isKnown(defectOf(result.property, result.position,
                               describeVerdict(result)))
            : llvm::all_of(result.violations,
                           std::mem_fn(&Violation::suppressed));
  }
}

} // namespace

llvm::Expected<Baseline> readBaseline(llvm::StringRef path, bool takesResults) {
  Baseline baseline;
  if (llvm::Error error = readJsonFile(
          path, "baseline", [&](const json::Value &value, json::Path root) {
            return readDocument(value, root, takesResults, baseline);
          }))
    return error;
  return baseline;
}

KnownWarning knownWarningOf(const Warning &warning) {
  KnownWarning known{warning.fingerprint, warning.message.position.file,
                     warning.context, warning.message.property,
                     warning.message.text};
  for (const FaultyCall &call : warning.calls)
    known.calls.push_back(call.name);
  llvm::sort(known.calls);
  return known;
}

void applyBaseline(const Baseline &baseline, Report &report) {
  report.hasBaseline = true;
  const Matches matches = markKnown(baseline.warnings, report);
  report.absentFromRun = baseline.warnings.size() - matches.size();
  std::set<std::pair<size_t, size_t>> told;
  for (const auto &[known, warning] : matches)
    showNewCalls(*known, *warning, report, told);
  report.sortWarnings();
  markResults(report);
}

std::vector<KnownWarning> renewWarnings(llvm::ArrayRef<KnownWarning> old,
                                        Report report,
                                        WasSearched wasSearched) {
  llvm::erase_if(report.warnings, [](const Warning &warning) {
    return warning.status == Warning::Status::Silenced;
  });
  std::vector<KnownWarning> renewed;
  for (const Warning &warning : report.warnings)
    renewed.push_back(knownWarningOf(warning));
  const Matches matches = markKnown(old, report);
  for (const KnownWarning &known : old) {
    const auto match = matches.find(&known);
    if (match != matches.end() &&
        isSucceededBy(known, *match->second, report.folder))
      keepUnseenCalls(known, *match->second, report.folder, wasSearched,
                      renewed[match->second - report.warnings.data()].calls);
    else if (!wasSearched(known.property, known.file))
      renewed.push_back(known);
  }
  llvm::sort(renewed, [](const KnownWarning &a, const KnownWarning &b) {
    return std::tie(a.file, a.fingerprint, a.context) <
           std::tie(b.file, b.fingerprint, b.context);
  });
  return renewed;
}

} // namespace pathverify
