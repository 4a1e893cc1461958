#include "report/HtmlFinding.h"

#include "report/AutomatonSvg.h"
#include "report/Flow.h"
#include "report/HtmlSource.h"
#include "report/Wording.h"

namespace pathverify {
namespace {

class FindingWriter {
public:
  FindingWriter(size_t number, SourceText &sources, Markup &html)
      : number(number), sources(sources), html(html) {}

  void writeHeading(const Warning &warning, const Result &result) {
    const Message &message = warning.message;
    html("<h3><a href=\"#w{0}\">{0}.</a> {1}</h3>\n", number, message.text);
    html("<p class=\"facts\"><code>{}</code> <span class=\"tag\">{}</span> "
         "from <code>{}</code>, by {}</p>\n",
         describePlace(message.position), checkName(message.property),
         result.function, nameOf(result.method));
  }

  void writeViolation(const Violation &violation) {
    const Flow flow = flowOf(violation);
    if (flow.threads.size() > 1)
      writeSchedule(flow);
    html("<div class=\"threads\">\n");
    for (unsigned thread = 0; thread < flow.threads.size(); ++thread)
      writeThread(flow, thread);
    html("</div>\n");
    if (violation.automaton.nodes.empty())
      return;
    html("<figure><div class=\"scroll\">");
    writeAutomaton(violation.automaton, html);
    html("</div><figcaption>{}</figcaption></figure>\n",
         llvm::join(violation.automaton.caption, " "));
  }

  /// A warning that `strict` or the ratchet gives has no path.
  void writeUnproved(const Message &message) {
    writeSource({{message.position, true}}, sources, html, [&](size_t) {
      html(R"(<div class="note failing">{}</div>)", message.text);
    });
  }

  void writeAssumptions(const Result &result) {
    if (result.assumptions.empty())
      return;
    html("<details><summary>Assumptions</summary><ul>\n");
    for (const std::string &assumption : result.assumptions)
      html("<li>{}</li>\n", assumption);
    html("</ul></details>\n");
  }

private:
  /// A row for each step, in the column of its thread.
  void writeSchedule(const Flow &flow) {
    html(R"(<div class="scroll"><table class="schedule"><tr>)");
    for (const std::string &thread : flow.threads)
      html("<th>{}</th>", thread);
    html("</tr>\n");
    for (const Flow::Step &step : flow.steps) {
      html("<tr>");
      for (unsigned thread = 0; thread < flow.threads.size(); ++thread) {
        html("<td>");
        if (thread == step.thread) {
          html(R"(<div class="note {}">)", classOf(step));
          writeWords(step, step.number);
          html("</div>");
        }
        html("</td>");
      }
      html("</tr>\n");
    }
    html("</table></div>\n");
  }

  void writeThread(const Flow &flow, unsigned thread) {
    std::vector<const Flow::Step *> steps;
    std::vector<SourceMark> marks;
    for (const Flow::Step &step : flow.steps)
      if (step.thread == thread) {
        steps.push_back(&step);
        marks.push_back({step.position, step.isFailure});
      }
    if (thread == flow.steps.back().thread)
      for (const Note &aside : flow.asides)
        marks.push_back({aside.position});
    html("<div class=\"thread\">");
    if (!flow.threads[thread].empty())
      html("<h4>{}</h4>", flow.threads[thread]);
    writeSource(marks, sources, html, [&](size_t index) {
      if (index < steps.size())
        writeStep(*steps[index], flow);
      else
        html(R"(<div class="note aside">{}</div>)",
             flow.asides[index - steps.size()].text);
    });
    html("</div>\n");
  }

  /// Its number leads to the next step.
  void writeStep(const Flow::Step &step, const Flow &flow) {
    html(R"(<div class="note {}" id="w{}s{}">)", classOf(step), number,
         step.number);
    writeWords(step, (step.number % flow.steps.size()) + 1);
    html("</div>");
  }

  void writeWords(const Flow::Step &step, size_t linkedStep) {
    html(R"(<a class="number" href="#w{0}s{1}" title="to step {1}">{2}</a>)"
         "<span>{3}</span>",
         number, linkedStep, step.number, step.text);
    if (!step.state.empty())
      html("<span class=\"then\">&rarr; {}</span>", step.state);
  }

  static llvm::StringRef classOf(const Flow::Step &step) {
    return step.isFailure ? "failing" : step.isEvent ? "event" : "branch";
  }

  size_t number;
  SourceText &sources;
  Markup &html;
};

} // namespace

void writeFinding(const Report &report, const Warning &warning, size_t number,
                  SourceText &sources, Markup &html) {
  FindingWriter writer(number, sources, html);
  html("<article id=\"w{}\">\n", number);
  writer.writeHeading(warning, report.resultOf(warning));
  if (const Violation *violation = report.violationOf(warning))
    writer.writeViolation(*violation);
  else
    writer.writeUnproved(warning.message);
  writer.writeAssumptions(report.resultOf(warning));
  html("</article>\n");
}

} // namespace pathverify
