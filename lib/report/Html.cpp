#include "report/Html.h"

#include "report/HtmlFinding.h"
#include "report/SiteCounts.h"
#include "report/Summary.h"
#include "report/Wording.h"
#include "llvm/Support/Path.h"

namespace pathverify {
namespace {

using Status = Warning::Status;

constexpr llvm::StringLiteral StyleSheet =
#include "PageStyle.inc"
    ;
constexpr size_t MaxReasonsOnPage = 5;

class PageWriter {
public:
  PageWriter(const Report &report, llvm::raw_ostream &out)
      : report(report), sources(report.folder), html(out) {}

  void writePage() {
    writeHead();
    html("<body>\n<h1>pathverify <span>{}</span></h1>\n"
         "<p class=\"totals\">{}</p>\n",
         llvm::sys::path::filename(report.folder), describeTotals(report));
    writeFailures();
    writeSites();
    writeSummary();
    writeWarnings();
    writeHidden(Status::Known, "Warnings in the baseline");
    writeHidden(Status::Silenced, "Silenced warnings");
    writeResults(Verdict::Inconclusive, "Inconclusive");
    writeResults(Verdict::Tested, "Tested, not proved");
    writeResults(Verdict::Verified, "Proved");
    html("</body>\n</html>\n");
  }

private:
  void writeHead() {
    html(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>pathverify: {}</title>
<style>
)",
         describeTotals(report));
    html.verbatim(StyleSheet);
    html("</style>\n</head>\n");
  }

  void writeFailures() {
    if (report.failures.empty())
      return;
    html("<section class=\"failures\"><h2>Not checked</h2><ul>\n");
    for (const Failure &failure : report.failures)
      html("<li><code>{}</code>: {}</li>\n", failure.file, failure.reason);
    html("</ul></section>\n");
  }

  void writeSites() {
    const SiteCounts counts(report.results);
    if (counts.byFile.empty())
      return;
    html("<section><h2>Sites</h2>\n");
    writeSiteTable("Folder", counts.byFolder);
    html("<details class=\"more\"><summary>By file</summary>\n");
    writeSiteTable("File", counts.byFile);
    html("</details></section>\n");
  }

  void writeSiteTable(llvm::StringRef heading,
                      const std::map<std::string, SiteCount> &rows) {
    html("<div class=\"scroll\"><table class=\"summary\"><tr><th>{}</th>"
         "<th>Proved</th><th>Violated</th><th>Undecided</th></tr>\n",
         heading);
    for (const auto &[name, count] : rows) {
      html("<tr><td><code>{}</code></td>", name);
      writeCount(count.proved, Verdict::Verified);
      writeCount(count.violated, Verdict::Violated);
      writeCount(count.undecided, Verdict::Inconclusive);
      html("</tr>\n");
    }
    html("</table></div>\n");
  }

  void writeSummary() {
    if (report.summary.empty())
      return;
    html("<section><h2>Summary</h2>\n<div class=\"scroll\">"
         "<table class=\"summary\"><tr><th>Property</th><th>Proved</th>"
         "<th>Violated</th><th>Tested</th><th>Inconclusive</th></tr>\n");
    for (const PropertySummary &property : report.summary)
      writeProperty(property);
    html("</table></div></section>\n");
  }

  void writeProperty(const PropertySummary &property) {
    html("<tr><td><b>{}</b> <span class=\"quiet\">{}</span><ul>", property.name,
         property.description);
    for (const ReasonCount &each :
         llvm::ArrayRef(property.reasons).take_front(MaxReasonsOnPage))
      html("<li>{} inconclusive: {}<br>{}</li>", each.count, each.reason,
           describeNames(each));
    for (const PatternUse &use : property.unmatched)
      html("<li class=\"unmatched\"><code>{}</code>: {}</li>",
           describePlace(use.position), describeUnmatched(use));
    html("</ul></td>");
    writeCount(property.verified, Verdict::Verified);
    writeCount(property.violated, Verdict::Violated);
    writeCount(property.tested, Verdict::Tested);
    writeCount(property.inconclusive, Verdict::Inconclusive);
    html("</tr>\n");
  }

  void writeCount(unsigned count, Verdict verdict) {
    html("<td class=\"{}\">{}</td>", count == 0 ? "quiet" : nameOf(verdict),
         count);
  }

  auto warningsWith(Status status) const {
    return llvm::make_filter_range(
        report.warnings,
        [status](const Warning &warning) { return warning.status == status; });
  }

  void writeWarnings() {
    const size_t count = report.count(Status::New);
    html("<section><h2>Warnings</h2>\n");
    if (count == 0)
      html("<p>None.</p>\n");
    if (count > 1)
      writeIndex();
    writeFindings(Status::New);
    html("</section>\n");
  }

  void writeIndex() {
    html("<ol class=\"index\">\n");
    size_t number = written;
    for (const Warning &warning : warningsWith(Status::New))
      html("<li><a href=\"#w{}\"><code>{}</code></a> {}</li>\n", ++number,
           describePlace(warning.message.position), warning.message.text);
    html("</ol>\n");
  }

  void writeFindings(Status status) {
    for (const Warning &warning : warningsWith(status))
      writeFinding(report, warning, ++written, sources, html);
  }

  void writeHidden(Status status, llvm::StringRef title) {
    if (report.count(status) == 0)
      return;
    html("<details class=\"more\"><summary>{} ({})</summary>\n", title,
         report.count(status));
    writeFindings(status);
    html("</details>\n");
  }

  void writeResults(Verdict verdict, llvm::StringRef title) {
    const auto hasVerdict = [&](const Result &result) {
      return result.verdict == verdict;
    };
    const auto count = llvm::count_if(report.results, hasVerdict);
    if (count == 0)
      return;
    html("<details class=\"more\"><summary>{} ({})</summary>\n"
         "<div class=\"scroll\"><table class=\"results\"><tr><th>Function</th>"
         "<th>Property</th><th>{}</th></tr>\n",
         title, count,
         verdict == Verdict::Verified ? "Contract and assumptions" : "Reason");
    for (const Result &result :
         llvm::make_filter_range(report.results, hasVerdict))
      writeResult(result);
    html("</table></div></details>\n");
  }

  void writeResult(const Result &result) {
    html("<tr><td><code>{}</code><br><span class=\"quiet\">{}</span></td>"
         "<td>{}</td><td>{}{}",
         result.function, describePlace(result.position), result.property,
         result.reason, result.contract);
    if (result.verdict == Verdict::Verified)
      for (const std::string &assumption : result.assumptions)
        html("<div class=\"quiet\">{}</div>", assumption);
    html("</td></tr>\n");
  }

  const Report &report;
  SourceText sources;
  Markup html;
  /// How many findings are on the page so far.
  size_t written = 0;
};

} // namespace

void printHtml(const Report &report, llvm::raw_ostream &out) {
  PageWriter(report, out).writePage();
}

} // namespace pathverify
