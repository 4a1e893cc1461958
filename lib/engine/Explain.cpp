#include "engine/Explain.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Story.h"
#include "report/Wording.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

std::string nameOf(Analysis &analysis, TermId identity,
                   const Sighting &sighting) {
  if (!identity)
    return "'" + analysis.property.name + "'";
  std::string name = quoteObject(analysis.program, sighting.name);
  const Term &base = analysis.terms[analysis.terms.address(identity).base];
  if (name.empty() && (base.kind == Term::Global || base.kind == Term::Local))
    name = "'" + analysis.program[base.cell()].name + "'";
  return name.empty() ? "the object" : name;
}

static std::string objectName(const Run &run, const Finding &finding,
                              const Path *path) {
  if (finding.object.kind != Object::Created || !finding.object.identity)
    return nameOf(run.analysis, run.subject, run.subjectSighting);
  return path ? Story(run.analysis, *path).nameOfCreated() : "the object";
}

static std::string withRule(const Protocol &property, std::string what) {
  return property.description.empty()
             ? std::move(what)
             : fmt::format("{}; the rule is: {}", what, property.description);
}

static std::string badEventMessage(const Protocol &property,
                                   const Finding &finding) {
  if (!finding.text.empty())
    return finding.text;
  const Object &object = finding.object;
  const std::string &event = property.events[finding.event.index].name;
  if (!property.hasObject())
    return withRule(property, "'" + event + "' is not allowed here");
  return withRule(property, "'" + event + "' is not allowed on {}, which is " +
                                object.acceptor->describe(object.current));
}

static std::string endMessage(const Protocol &property,
                              const Finding &finding) {
  const Object &object = finding.object;
  if (const llvm::StringRef own =
          object.acceptor->unfinishedMessage(object.current);
      !own.empty())
    return own.str();
  const std::string state = object.acceptor->describe(object.current);
  if (!property.hasObject())
    return withRule(property, "{} is left unfinished: it is " + state);
  return withRule(property, finding.kind == Finding::Lost
                                ? "{} is lost while it is " + state
                                : "{} is left unfinished: it is " + state);
}

std::string messageFor(const Protocol &property, const Finding &finding) {
  return finding.kind == Finding::BadEvent ? badEventMessage(property, finding)
                                           : endMessage(property, finding);
}

static TraceStep aside(Position position, std::string note) {
  return {.position = std::move(position),
          .note = std::move(note),
          .isAside = true};
}

/// Words a fault of nesting by the opener that it concerns, and points at that.
static void pointAtOpener(const Run &run, const Finding &finding,
                          const Story &story, Violation &violation,
                          const std::string &name) {
  const Protocol &property = run.analysis.property;
  const PushdownAutomaton &automaton = *finding.object.acceptor->asPushdown();
  const auto opener = story.lastOpener(finding.object);
  const bool isEvent = finding.kind == Finding::BadEvent;
  const std::string opened =
      opener ? property.events[opener->second.index].name : "";
  if (opener)
    violation.trace.push_back(aside(story.positionOf(opener->first),
                                    "this '" + opened + "' is still open"));
  const bool hasOwnWords =
      isEvent
          ? !finding.text.empty()
          : !finding.object.acceptor->unfinishedMessage(finding.object.current)
                 .empty();
  if (!automaton.isBalance() || hasOwnWords)
    return;
  const std::string on = property.hasObject() ? " on " + name : "";
  const std::string event =
      isEvent ? property.events[finding.event.index].name : "";
  const StateDiagram &diagram = automaton.diagram();
  const bool closes =
      llvm::any_of(diagram.edges, [&](const StateDiagram::Edge &edge) {
        return edge.event == finding.event && edge.pops;
      });
  if (opener && isEvent)
    violation.message =
        fmt::format("'{}'{} comes while '{}' is still open", event, on, opened);
  else if (opener)
    violation.message = fmt::format("'{}'{} is never closed", opened, on);
  else if (isEvent && closes)
    violation.message = fmt::format("'{}'{} has nothing to close", event, on);
  else if (!isEvent)
    violation.message = fmt::format("more is closed{} than was opened", on);
  else
    return;
  violation.message = withRule(property, std::move(violation.message));
}

static Path withoutSiblings(Path path, const Object &object) {
  for (Step &step : path)
    llvm::erase_if(step.choices.outcomes, [&](const BindingOutcome &outcome) {
      return outcome.kind == BindingOutcome::Happens &&
             outcome.sibling != object.sibling;
    });
  return path;
}

Violation explainError(const Run &run, const Finding &finding,
                       const Path &whole) {
  const Path path = withoutSiblings(whole, finding.object);
  const Story story(run.analysis, path);
  const bool isEvent = finding.kind == Finding::BadEvent;
  const std::string message = messageFor(run.analysis.property, finding);
  const size_t place = isEvent && run.analysis.property.hasObject()
                           ? story.stepJoiningLastEvents()
                           : story.lastUserStep();
  std::string name = isEvent ? story.spellingAt(place) : "";
  if (name.empty())
    name = objectName(run, finding, &path);
  Violation violation =
      story.warning(place, fillIn(message, name), finding.object,
                    isEvent ? finding.event : EventId());
  if (finding.object.acceptor->asPushdown())
    pointAtOpener(run, finding, story, violation, name);
  return violation;
}

Violation explainAccident(const Run &run, const Finding &finding,
                          const Path &path, const Finding &other) {
  const Story story(run.analysis, path);
  Program &program = run.analysis.program;
  Acceptor &acceptor = *finding.object.acceptor;
  const std::string name = objectName(run, finding, &path);
  const std::string given = acceptor.describe(other.object.current);
  Violation violation = story.warning(
      story.lastUserStep(),
      fmt::format("{} is left {} here, but {} on another path", name,
                  acceptor.describe(finding.object.current), given),
      finding.object);
  if (const auto opener = acceptor.asPushdown()
                              ? story.lastOpener(finding.object)
                              : std::nullopt)
    violation.trace.push_back(aside(
        story.positionOf(opener->first),
        "this '" + run.analysis.property.events[opener->second.index].name +
            "' is still open"));
  const Position there =
      program.source().position(program.body(other.function)[other.node].span);
  if (there != violation.position && !program[other.function].inSystemHeader)
    violation.trace.push_back(aside(
        there, fmt::format("on the other path, {} is {} here", name, given)));
  return violation;
}

std::string withPlace(const Run &run, std::string reason,
                      const Finding &finding, const Path *path) {
  Program &program = run.analysis.program;
  Position place;
  if (path) {
    const Story story(run.analysis, *path);
    place = story.positionOf(story.lastUserStep());
  } else {
    place = program.source().position(
        program.body(finding.function)[finding.node].span);
  }
  return fmt::format("{} ({}:{})", std::move(reason),
                     llvm::sys::path::filename(place.file).str(), place.line);
}

static std::string receiverOf(Program &program, const Path *path) {
  if (path)
    for (const Step &step : llvm::reverse(*path))
      if (step.choices.handsOver && step.choices.callee)
        return "'" + program[step.choices.callee].name + "'";
  return "unseen code";
}

static std::string doubtText(const Run &run, const Finding &finding,
                             const Path *path) {
  switch (finding.doubt) {
  case Doubt::Handed:
    return "{} is handed to " + receiverOf(run.analysis.program, path) +
           ", which may finish its protocol";
  case Doubt::Replaced:
    return "a call may put another object in the place of {}";
  case Doubt::Aliased:
    return "{} may be the same object as another, and it matters";
  case Doubt::Blurred:
    return "{} is kept where it cannot be told from its neighbours";
  case Doubt::GuessedTarget:
    return "a bad path depends on the target of an indirect call";
  case Doubt::GuessedExit:
    return "a bad path exists only if unseen code throws or jumps";
  case Doubt::UnknownArgument:
    return "it depends on an argument whether a call makes {}";
  case Doubt::Unmodelled:
    return "a bad path passes a construct that is not modelled";
  case Doubt::None:
    break;
  }
  return "a bad path depends on operations that are not modelled";
}

std::string explainDoubt(const Run &run, const Finding &finding,
                         const Path *path) {
  const std::string text = finding.kind == Finding::Limit
                               ? finding.text
                               : doubtText(run, finding, path);
  return withPlace(run, fillIn(text, objectName(run, finding, path)), finding,
                   path);
}

} // namespace pathverify
