#include "report/Sarif.h"

#include "report/Fingerprint.h"
#include "report/Flow.h"
#include "report/Json.h"
#include "report/LineHashes.h"
#include "report/SourceText.h"
#include "report/Summary.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

constexpr llvm::StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
/// Stands for the report's folder in relative names.
constexpr llvm::StringLiteral BaseId = "SRCROOT";

/// Code scanning refuses more results, and shows no more of the rest.
constexpr size_t MaxResults = 25'000, MaxStepsOfResult = 1'000,
                 MaxRelatedLocations = 99, MaxDescriptionBytes = 1'000;
/// It also refuses a log of over 10 MB when compressed, and its uploader adds a
/// little. That many steps usually fit.
constexpr size_t MaxCompressedBytes = 9'500'000, MaxStepsOfLog = 200'000;

/// What a log may hold. Each result takes at least one of the steps.
struct Room {
  size_t steps = MaxStepsOfLog;
  bool hasUnlisted = true;
};

bool isSmallEnough(llvm::StringRef log) {
  if (log.size() <= MaxCompressedBytes)
    return true;
  llvm::SmallVector<uint8_t> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(log),
                                    compressed);
  return compressed.size() <= MaxCompressedBytes;
}

std::string uriOf(llvm::StringRef path) {
  std::string uri = llvm::sys::path::is_absolute(path) ? "file://" : "";
  for (const char byte : path)
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return uri;
}

/// In a message, SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
std::string plainText(llvm::StringRef text) {
  const bool looksLikeLink = text.contains("](");
  std::string plain;
  for (const char byte : asUtf8(text)) {
    if (byte == '{' || byte == '}')
      plain += byte;
    else if (looksLikeLink && llvm::StringRef("[]\\").contains(byte))
      plain += '\\';
    plain += byte;
  }
  return plain;
}

size_t utf16Length(llvm::StringRef bytes) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(asUtf8(bytes), units);
  return units.size();
}

/// The word that `rest` begins with, or else its first character.
llvm::StringRef firstToken(llvm::StringRef rest) {
  const llvm::StringRef word = rest.take_while([](char byte) {
    return llvm::isAlnum(byte) || byte == '_' || !llvm::isASCII(byte);
  });
  return word.empty() ? rest.take_front() : word;
}

/// A path's beginning and its end say most.
void shorten(std::vector<Flow::Step> &steps, size_t limit) {
  if (steps.size() <= limit)
    return;
  const size_t dropped = steps.size() - limit;
  const auto gap = steps.begin() + (limit / 2);
  Flow::Step &next = *steps.erase(gap, gap + dropped);
  next.text = fmt::format("({} steps left out) {}", dropped, next.text);
}

class SarifWriter {
public:
  SarifWriter(const Report &report, Room room, llvm::raw_ostream &out)
      : report(report), room(room), sources(report.folder),
        json(out, /*IndentSize=*/1) {
    for (const Warning &warning : report.warnings)
      if (warning.status == Warning::Status::New &&
          listed.size() < std::min(MaxResults, room.steps))
        listed.push_back(&warning);
      else if (warning.status != Warning::Status::Silenced &&
               warning.slip == Warning::Slip::None)
        unlisted.push_back(knownWarningOf(warning));
  }

  void writeLog() {
    json.object([&] {
      json.attribute("$schema", Schema);
      json.attribute("version", "2.1.0");
      single("runs", [&] { writeRun(); });
    });
  }

  /// What to try if the written log is too large: less of its larger part.
  Room lessRoom() const {
    const size_t steps = std::max(stepsWritten, listed.size());
    if (room.hasUnlisted && unlisted.size() > steps)
      return {room.steps, false};
    return {std::min(steps, room.steps) / 2, room.hasUnlisted};
  }

private:
  using Block = llvm::json::OStream::Block;

  /// An array of one object.
  void single(llvm::StringRef key, Block contents) {
    json.attributeArray(key, [&] { json.object(contents); });
  }

  template <class Range, class Write>
  void objects(llvm::StringRef key, Range &&range, Write write) {
    json.attributeArray(key, [&] {
      for (const auto &item : range)
        json.object([&] { write(item); });
    });
  }

  void message(llvm::StringRef key, llvm::StringRef text) {
    json.attributeObject(key, [&] { json.attribute("text", plainText(text)); });
  }

  void writeRun() {
    json.attributeObject("tool", [&] {
      json.attributeObject("driver", [&] { writeDriver(); });
    });
    single("invocations", [&] { writeInvocation(); });
    json.attributeObject("originalUriBaseIds", [&] {
      json.attributeObject(BaseId, [&] {
        json.attribute("uri", uriOf(report.folder) +
                                  (report.folder.ends_with('/') ? "" : "/"));
      });
    });
    json.attribute("columnKind", "utf16CodeUnits");
    objects("results", llvm::make_pointee_range(listed),
            [&](const Warning &warning) { writeWarning(warning); });
    // With these the log is a whole baseline.
    json.attributeObject("properties", [&] {
      if (room.hasUnlisted)
        objects(UnlistedKey, unlisted, [&](const KnownWarning &known) {
          printKnownWarning(json, known);
        });
      else
        json.attribute(OmittedKey, unlisted.size());
    });
  }

  void writeDriver() {
    json.attribute("name", "pathverify");
    json.attribute("version", PATHVERIFY_VERSION);
    objects("rules", report.summary,
            [&](const PropertySummary &property) { writeRule(property); });
  }

  void writeRule(const PropertySummary &property) {
    json.attribute("id", asUtf8(checkName(property.name)));
    json.attribute("name", asUtf8(property.name));
    const std::string description =
        property.description.empty()
            ? "the events of '" + property.name + "' keep their order"
            : property.description;
    for (const llvm::StringRef key : {"shortDescription", "fullDescription"})
      message(key, description.substr(0, MaxDescriptionBytes));
    message("help",
            fmt::format("The rule is: {}. The path of a warning shows how the "
                        "code breaks it. To accept one, end its line with the "
                        "comment NO"
                        "LINT({}).",
                        description, checkName(property.name)));
    json.attributeObject("properties", [&] {
      json.attribute(nameOf(Verdict::Verified), property.verified);
      json.attribute(nameOf(Verdict::Violated), property.violated);
      json.attribute(nameOf(Verdict::Tested), property.tested);
      json.attribute(nameOf(Verdict::Inconclusive), property.inconclusive);
    });
  }

  void writeInvocation() {
    // Code scanning drops all the results of a run that did not succeed.
    json.attribute("executionSuccessful",
                   report.failures.empty() || !report.checkedFiles.empty());
    json.attributeArray("toolExecutionNotifications", [&] {
      for (const Failure &failure : report.failures)
        json.object([&] {
          writeNotification("error", {failure.file}, failure.reason);
        });
      if (const size_t all = report.count(Warning::Status::New);
          all > listed.size())
        json.object([&] {
          writeNotification(
              "warning", {},
              fmt::format("only the first {} of {} new warnings are results",
                          listed.size(), all));
        });
    });
    json.attributeArray("toolConfigurationNotifications", [&] {
      for (const PropertySummary &property : report.summary)
        for (const PatternUse &use : property.unmatched)
          json.object([&] {
            writeNotification("warning", use.position, describeUnmatched(use));
          });
    });
  }

  void writeNotification(llvm::StringRef level, const Position &position,
                         llvm::StringRef text) {
    json.attribute("level", level);
    message("message", text);
    if (!position.file.empty())
      single("locations", [&] { writeLocation(position); });
  }

  void writeArtifact(const std::string &file) {
    json.attributeObject("artifactLocation", [&] {
      json.attribute("uri", uriOf(file));
      if (!llvm::sys::path::is_absolute(file))
        json.attribute("uriBaseId", BaseId);
    });
  }

  void writeLocation(const Position &position) {
    if (position.file.empty())
      return;
    json.attributeObject("physicalLocation", [&] {
      writeArtifact(position.file);
      if (position.line > 0)
        json.attributeObject("region", [&] { writeRegion(position); });
    });
  }

  void writeRegion(Position position) {
    position.column = std::max(position.column, 1U);
    const llvm::StringRef line = sources.line(position);
    const llvm::StringRef before = sources.textBefore(position);
    const size_t start =
        line.empty() ? position.column : utf16Length(before) + 1;
    const size_t length = utf16Length(firstToken(line.substr(before.size())));
    json.attribute("startLine", position.line);
    json.attribute("startColumn", start);
    json.attribute("endLine", position.line);
    json.attribute("endColumn", start + std::max<size_t>(length, 1));
  }

  /// Results of one rule with the same hash would be one alert.
  std::string alertKeyOf(const Warning &warning, const Position &position) {
    const auto [entry, isNew] = lineHashes.try_emplace(position.file);
    if (isNew)
      entry->second = lineHashesOf(sources.text(position.file));
    if (position.line == 0 || position.line > entry->second.size() ||
        !alerts.emplace(warning.message.property, position.file, position.line)
             .second)
      return warning.fingerprint;
    return entry->second[position.line - 1];
  }

  void writeWarning(const Warning &warning) {
    const Message &said = warning.message;
    const Result &result = report.resultOf(warning);
    const Position &position =
        said.position.file.empty() ? result.position : said.position;
    json.attribute("level", "warning");
    json.attribute("ruleId", asUtf8(checkName(said.property)));
    const auto rule = llvm::find_if(report.summary, [&](const auto &property) {
      return property.name == said.property;
    });
    json.attribute("ruleIndex", rule - report.summary.begin());
    message("message", said.text);
    single("locations", [&] { writeLocation(position); });
    json.attributeObject("properties", [&] {
      writeVerdict(result);
      printCalls(json, knownWarningOf(warning).calls);
      if (warning.slip != Warning::Slip::None)
        json.attribute(RatchetKey, nameOf(warning.slip));
    });
    json.attributeObject("partialFingerprints", [&] {
      json.attribute(FingerprintKey, warning.fingerprint);
      json.attribute("primaryLocationLineHash", alertKeyOf(warning, position));
    });
    if (report.hasBaseline)
      json.attribute("baselineState", "new");
    if (const Violation *violation = report.violationOf(warning))
      writeFlow(flowOf(*violation));
    if (!said.fix.empty())
      single("fixes", [&] {
        single("artifactChanges", [&] { writeChange(said.fix); });
      });
  }

  void writeChange(llvm::ArrayRef<Insertion> fix) {
    writeArtifact(fix.front().position.file);
    objects("replacements", fix, [&](const Insertion &insertion) {
      json.attributeObject("deletedRegion", [&] {
        json.attribute("byteOffset", insertion.offset);
        json.attribute("byteLength", 0);
      });
      json.attributeObject("insertedContent", [&] {
        json.attribute("text", asUtf8(insertion.text));
      });
    });
  }

  void writeFlow(Flow flow) {
    const auto hasNoPlace = [](const auto &each) {
      return each.position.file.empty();
    };
    llvm::erase_if(flow.steps, hasNoPlace);
    llvm::erase_if(flow.asides, hasNoPlace);
    const size_t share = room.steps / listed.size();
    shorten(flow.steps, std::min(MaxStepsOfResult, share));
    stepsWritten += flow.steps.size();
    std::set<unsigned> threads;
    for (const Flow::Step &step : flow.steps)
      threads.insert(step.thread);
    if (!threads.empty())
      single("codeFlows", [&] {
        objects("threadFlows", threads,
                [&](unsigned thread) { writeThread(flow, thread); });
      });
    objects("relatedLocations",
            llvm::ArrayRef(flow.asides)
                .take_front(std::min(MaxRelatedLocations, share)),
            [&](const Note &note) {
              writeLocation(note.position);
              message("message", note.text);
            });
  }

  void writeVerdict(const Result &result) {
    json.attribute("function", asUtf8(result.function));
    json.attribute("verdict", nameOf(result.verdict));
    json.attribute("method", nameOf(result.method));
    if (!result.contract.empty())
      json.attribute("contract", asUtf8(result.contract));
    json.attributeArray("assumptions", [&] {
      for (const std::string &assumption : result.assumptions)
        json.value(asUtf8(assumption));
    });
  }

  void writeThread(const Flow &flow, unsigned thread) {
    if (!flow.threads[thread].empty()) {
      json.attribute("id", asUtf8(flow.threads[thread]));
      message("message", flow.threads[thread]);
    }
    const auto isOwn = [&](const Flow::Step &step) {
      return step.thread == thread;
    };
    objects("locations", llvm::make_filter_range(flow.steps, isOwn),
            [&](const Flow::Step &step) { writeStep(step); });
  }

  void writeStep(const Flow::Step &step) {
    json.attributeObject("location", [&] {
      writeLocation(step.position);
      message("message", step.text);
    });
    json.attribute("executionOrder", step.number);
    json.attribute("importance",
                   step.isEvent || step.isFailure ? "essential" : "important");
    if (!step.state.empty())
      json.attributeObject("state", [&] { message("automaton", step.state); });
  }

  const Report &report;
  Room room;
  size_t stepsWritten = 0;
  SourceText sources;
  llvm::json::OStream json;
  std::vector<const Warning *> listed;
  std::vector<KnownWarning> unlisted;
  llvm::StringMap<std::vector<std::string>> lineHashes;
  /// The property, file and line of each result so far.
  std::set<std::tuple<std::string, std::string, unsigned>> alerts;
};

} // namespace

void printSarif(const Report &report, llvm::raw_ostream &out) {
  for (Room room;;) {
    std::string log;
    llvm::raw_string_ostream text(log);
    SarifWriter writer(report, room, text);
    writer.writeLog();
    if (room.steps == 0 || isSmallEnough(log)) {
      out << log << '\n';
      return;
    }
    room = writer.lessRoom();
  }
}

} // namespace pathverify
