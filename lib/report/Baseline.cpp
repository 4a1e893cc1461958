#include "report/Baseline.h"
#include "report/Fingerprint.h"
#include "report/Json.h"
#include "report/JsonFile.h"
#include "report/Wording.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

namespace pathverify {
namespace {

namespace json = llvm::json;

bool readWarning(const json::Value &value, json::Path path,
                 Baseline &baseline) {
  json::ObjectMapper fields(value, path);
  KnownWarning known;
  std::string status;
  if (!fields || !fields.map("fingerprint", known.fingerprint) ||
      !fields.mapOptional("file", known.file) ||
      !fields.mapOptional("context", known.context) ||
      !fields.mapOptional("status", status))
    return false;
  if (status != nameOf(Warning::Status::Silenced))
    baseline.push_back(std::move(known));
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

bool readSarifResult(const json::Value &result, json::Path path,
                     Baseline &baseline) {
  // Verdicts that are no warnings need no fingerprint.
  if (stringAt(result, {"kind"}).value_or("fail") != "fail" ||
      stringAt(result, {"suppressions", "kind"}) == "inSource")
    return true;
  const auto fingerprint =
      stringAt(result, {"partialFingerprints", FingerprintKey});
  if (!fingerprint) {
    path.report("expected a fingerprint that this version of pathverify wrote");
    return false;
  }
  const auto file = stringAt(
      result, {"locations", "physicalLocation", "artifactLocation", "uri"});
  baseline.push_back({fingerprint->str(), file.value_or("").str()});
  return true;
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
  return readEach(run, "results", path, baseline, readSarifResult);
}

bool readDocument(const json::Value &value, json::Path path,
                  Baseline &baseline) {
  const json::Object *object = value.getAsObject();
  if (object && object->get("runs"))
    return readEach(value, "runs", path, baseline, readSarifRun);
  if (!object || object->getInteger("version") != JsonVersion) {
    path.field("version").report("expected version 1");
    return false;
  }
  return readEach(value, "warnings", path, baseline, readWarning);
}

size_t sharedEnding(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  size_t parts = 0;
  for (auto a = path::rbegin(first), b = path::rbegin(second);
       a != path::rend(first) && b != path::rend(second) && *a == *b; ++a, ++b)
    ++parts;
  return parts;
}

/// The known and the present warnings that share a hash.
struct Lookalikes {
  std::vector<const KnownWarning *> known;
  std::vector<Warning *> present;

  /// Pairs the most alike first, so that a copy of an old defect is what shows.
  /// A file among `filesOfRun` has not moved, so its warnings cover no other's.
  /// Returns how many known ones are left.
  size_t match(const llvm::StringSet<> &filesOfRun) {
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
    std::set<const KnownWarning *> used;
    for (const auto &[old, warning] : llvm::make_second_range(pairs))
      if (warning->status == Warning::Status::New && used.insert(old).second)
        warning->status = Warning::Status::Known;
    return known.size() - used.size();
  }
};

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

llvm::Expected<Baseline> readBaseline(llvm::StringRef path) {
  Baseline baseline;
  if (llvm::Error error = readJsonFile(
          path, "baseline", [&](const json::Value &value, json::Path root) {
            return readDocument(value, root, baseline);
          }))
    return error;
  return baseline;
}

void applyBaseline(const Baseline &baseline, Report &report) {
  std::map<llvm::StringRef, Lookalikes> byHash;
  for (const KnownWarning &known : baseline)
    byHash[hashIn(known.fingerprint)].known.push_back(&known);
  for (Warning &warning : report.warnings)
    byHash[hashIn(warning.fingerprint)].present.push_back(&warning);
  llvm::StringSet<> filesOfRun;
  for (const Result &result : report.results)
    filesOfRun.insert(result.position.file);
  report.hasBaseline = true;
  for (Lookalikes &lookalikes : llvm::make_second_range(byHash))
    report.absentFromRun += lookalikes.match(filesOfRun);
  markResults(report);
}

} // namespace pathverify
