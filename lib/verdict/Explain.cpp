#include "verdict/Explain.h"

#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

std::string nameOf(Analysis &analysis, const Terms &terms, TermId identity,
                   Span spelling) {
  if (!analysis.property.hasObject())
    return "'" + analysis.property.name + "'";
  std::string name = quoteObject(analysis.program, spelling);
  if (name.empty() && identity)
    if (const Term &base = terms[terms.address(identity).base];
        base.kind == Term::Global || base.kind == Term::Local)
      name = "'" + analysis.program[base.cell()].name + "'";
  return name.empty() ? "the object" : name;
}

static std::string withRule(const Protocol &property, std::string what) {
  return property.description.empty()
             ? std::move(what)
             : fmt::format("{}; the rule is: {}", what, property.description);
}

static llvm::StringRef ownWords(Acceptor &acceptor, Finding::Kind kind,
                                Configuration state, EventId event) {
  if (kind == Finding::Failed)
    return "{} is used although the call that makes it has failed";
  if (kind == Finding::Suspended)
    return "{} is held across a 'co_await', which may resume in another thread";
  if (kind == Finding::Returned)
    return "{} is returned after it is released";
  if (kind == Finding::Taken)
    return "{} is released after it has been handed over";
  return kind <= Finding::Vacuous ? acceptor.step(state, event).message
                                  : acceptor.unfinishedMessage(state);
}

std::string messageFor(const Protocol &property, Acceptor &acceptor,
                       Finding::Kind kind, Configuration state, EventId event) {
  if (kind == Finding::Broken)
    return "{} is left " + acceptor.describe(state) +
           " here, against what is declared of the function";
  if (const llvm::StringRef own = ownWords(acceptor, kind, state, event);
      !own.empty())
    return own.str();
  const std::string described = acceptor.describe(state);
  if (kind > Finding::Vacuous)
    return withRule(property,
                    kind == Finding::Lost && property.hasObject()
                        ? "{} is lost while it is " + described
                        : "{} is left unfinished: it is " + described);
  const std::string refused = "'" + property.events[event.index].name + "'";
  return withRule(property,
                  property.hasObject()
                      ? refused + " is not allowed on {}, which is " + described
                      : refused + " is not allowed here");
}

static TraceStep aside(Position position, std::string note) {
  return {.position = std::move(position),
          .note = std::move(note),
          .isAside = true};
}

/// Points at the opener that is still open, and returns its name.
static std::string pointAtOpener(const Protocol &property, const Story &story,
                                 Violation &violation) {
  const auto opener = story.lastOpener();
  if (!opener)
    return {};
  const std::string &opened = property.events[opener->second.index].name;
  violation.trace.push_back(aside(story.positionOf(opener->first),
                                  "this '" + opened + "' is still open"));
  return opened;
}

/// Words a fault of nesting by the opener that it concerns.
static void wordNesting(const Protocol &property, PushdownAutomaton &automaton,
                        const Instanced &error, const std::string &opened,
                        const std::string &name, Violation &violation) {
  const bool isEvent = error.kind <= Finding::Vacuous;
  const bool opener = !opened.empty();
  if (!automaton.isBalance() || error.kind == Finding::Broken ||
      !ownWords(automaton, error.kind, error.state, error.finding->event)
           .empty())
    return;
  const std::string on = property.hasObject() ? " on " + name : "";
  const std::string event =
      isEvent ? property.events[error.finding->event.index].name : "";
  const StateDiagram &diagram = automaton.diagram();
  const bool closes =
      llvm::any_of(diagram.edges, [&](const StateDiagram::Edge &edge) {
        return edge.event == error.finding->event && edge.pops;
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

static std::string eventsThat(const Protocol &property,
                              llvm::function_ref<bool(EventId)> isWanted) {
  std::vector<std::string> names;
  for (const auto [index, event] : llvm::enumerate(property.events))
    if (isWanted(EventId(index)))
      names.push_back("'" + event.name + "'");
  return llvm::join(names, " or ");
}

/// The states of a regular expression have no names, so its faults are worded
/// by their events.
static void wordSequence(const Protocol &property, Acceptor &acceptor,
                         const Instanced &error, const std::string &name,
                         Violation &violation) {
  const auto leadsTo = [&](EventId event, bool isEnd) {
    const Transition move = acceptor.step(error.state, event);
    return move.kind == Transition::Moves &&
           (isEnd ? acceptor.acceptance(move.next) == Acceptance::Accepts
                  : move.next != error.state);
  };
  std::vector<std::string> events;
  for (const TraceStep &step : violation.trace)
    if (!step.event.empty())
      events.push_back(step.event);
  const std::string on = property.hasObject() ? " on " + name : "";
  const bool isEnd =
      error.kind == Finding::Lost || error.kind == Finding::Unfinished;
  const std::string wanted =
      eventsThat(property, [&](EventId next) { return leadsTo(next, isEnd); });
  std::string text;
  if (isEnd && !wanted.empty()) {
    text = fmt::format("{} is missing{}", wanted, on);
  } else if (error.kind == Finding::BadEvent) {
    const std::string &refused =
        property.events[error.finding->event.index].name;
    // The refused event is the last, but for those of the same call.
    while (!events.empty() && events.back() != refused)
      events.pop_back();
    if (events.size() < 2 && !wanted.empty())
      text = fmt::format("'{}'{} comes before {}", refused, on, wanted);
    else if (events.size() >= 2 && events[events.size() - 2] == refused)
      text = fmt::format("'{}' happens{} once too often", refused, on);
    else if (events.size() >= 2)
      text = fmt::format("'{}'{} may not follow '{}'", refused, on,
                         events[events.size() - 2]);
  }
  if (!text.empty())
    violation.message = withRule(property, std::move(text));
}

/// In a rule's message, for what the failing event is a call of.
constexpr llvm::StringLiteral CallPlaceholder = "{call}";

static Violation explainError(Analysis &analysis, const Automaton &automaton,
                              const Instanced &error, const Story &story,
                              std::string name) {
  const Protocol &property = analysis.property;
  const bool isEvent = error.kind <= Finding::Taken;
  const size_t place = isEvent && property.hasObject()
                           ? story.stepJoiningLastEvents()
                           : story.lastUserStep();
  if (std::string own = isEvent ? story.spellingAt(place) : ""; !own.empty())
    name = std::move(own);
  const EventId event = error.finding->event;
  Violation violation =
      story.warning(place,
                    fillIn(messageFor(property, *automaton.acceptor, error.kind,
                                      error.state, event),
                           name),
                    error.state, isEvent ? event : EventId());
  if (const size_t at = violation.message.find(CallPlaceholder);
      at != std::string::npos)
    violation.message.replace(at, CallPlaceholder.size(),
                              story.calleeAt(error.finding->site));
  if (automaton.pushdown && !property.unfinishedAnywhere && !property.isCounted)
    wordNesting(property, *automaton.pushdown, error,
                pointAtOpener(property, story, violation), name, violation);
  else if (automaton.acceptor == property.acceptor.get() && property.isRegex)
    wordSequence(property, *automaton.acceptor, error, name, violation);
  return violation;
}

Violation explain(Analysis &analysis, const Automaton &automaton,
                  const Charge &charge, const Story &story, std::string name) {
  if (charge.kind == Charge::Error)
    return explainError(analysis, automaton, charge.main, story,
                        std::move(name));
  Program &program = analysis.program;
  Acceptor &acceptor = *automaton.acceptor;
  if (charge.kind == Charge::Unexplained) {
    const auto [before, after] =
        llvm::StringRef(charge.reason).split("{state}");
    return story.warning(story.lastUserStep(),
                         fillIn(after.empty()
                                    ? charge.reason
                                    : before.str() +
                                          acceptor.describe(charge.main.state) +
                                          after.str(),
                                name),
                         charge.main.state);
  }
  const std::string given = acceptor.describe(charge.other.state);
  Violation violation = story.warning(
      story.lastUserStep(),
      fmt::format("{} is left {} here, but {} on another path", name,
                  acceptor.describe(charge.main.state), given),
      charge.main.state);
  if (automaton.pushdown)
    pointAtOpener(analysis.property, story, violation);
  const Site other = charge.other.finding->site;
  const Position there =
      program.source().position(program.body(other.function)[other.node].span);
  if (there != violation.position && !program[other.function].inSystemHeader)
    violation.trace.push_back(aside(
        there, fmt::format("on the other path, {} is {} here", name, given)));
  return violation;
}

std::string withPlace(std::string reason, const Position &place) {
  return fmt::format("{} ({}:{})", std::move(reason),
                     llvm::sys::path::filename(place.file).str(), place.line);
}

/// The function without a body on which a path's doubt most likely rests.
static FunctionId sourceOf(Program &program, Doubt doubt, const Path &path) {
  FunctionId found;
  for (const Step &step : path) {
    const FunctionId callee = step.choices.callee;
    if (doubt == Doubt::FailureHandler &&
        llvm::any_of(step.choices.outcomes, [](const BindingOutcome &one) {
          return one.kind != BindingOutcome::Happens;
        }))
      found = {};
    if (callee && !program[callee].hasBody && !program[callee].inSystemHeader &&
        program[callee].bindings.empty() &&
        (doubt == Doubt::Taken || (doubt == Doubt::FailureHandler && !found)))
      found = callee;
  }
  return found;
}

std::string ruleAgainst(const Analysis &analysis, Doubt doubt,
                        FunctionId receiver, const Path &path) {
  const Protocol &property = analysis.property;
  const FunctionId source = doubt == Doubt::Handed
                                ? receiver
                                : sourceOf(analysis.program, doubt, path);
  if (!source || !property.hasObject())
    return "";
  const std::string &name = analysis.program[source].name;
  // A pattern has no way to spell a lambda, or the arguments of a template.
  if (name.find_first_of("(< ") != std::string::npos)
    return "";
  if (doubt == Doubt::FailureHandler)
    return fmt::format("; if '{0}' never returns, add 'noreturn {0};'", name);
  return fmt::format(
      "; if {} does not, add 'extend {}({}) {{ borrows {}(...) on _; }}'",
      doubt == Doubt::Handed ? "it" : "'" + name + "'", property.name,
      property.objectName, name);
}

std::string describeDoubt(Program &program, Doubt doubt, FunctionId receiver) {
  switch (doubt) {
  case Doubt::Handed:
    return "{} is handed to " +
           (receiver ? "'" + program[receiver].name + "'" : "unseen code") +
           ", which may finish its protocol";
  case Doubt::Replaced:
    return "a call may put another object in the place of {}";
  case Doubt::Aliased:
    return "{} may be the same object as another, and it matters";
  case Doubt::PassedTwice:
    return "{} is in two arguments of a call, which may act on it twice";
  case Doubt::UnlikelyValue:
    return "a bad path needs a value that the code is unlikely to see";
  case Doubt::MayNotReturn:
    return "a bad path goes on after a call that may never return";
  case Doubt::Blurred:
    return "{} is kept where it cannot be told from its neighbours";
  case Doubt::GuessedTarget:
    return "a bad path depends on the target of an indirect call";
  case Doubt::GuessedExit:
    return "a bad path exists only if a library or unseen code throws or jumps";
  case Doubt::GuessedValue:
    return "a bad path depends on a value that is not followed";
  case Doubt::SkippedLoop:
    return "an object is left unfinished if a loop takes no turn";
  case Doubt::UnknownArgument:
    return "it depends on an argument whether a call makes {}";
  case Doubt::Unmodelled:
    return "a bad path passes a construct that is not modelled";
  case Doubt::MixedTraits:
    return "only some initialisations give {} a trait";
  case Doubt::Reused:
    return "{} may be meant to take the place of a standard one";
  case Doubt::Unproved:
    return "a bad path passes a call of a function that is not proved";
  case Doubt::Taken:
    return "{} is handed to unseen code, which may take it";
  case Doubt::FailureHandler:
    return "a bad path exists only if the program goes on after {} has failed";
  case Doubt::UntestedFailure:
    return "a bad path exists only if taking {} fails in a way that is not "
           "tested";
  case Doubt::FailedRelease:
    return "a bad path exists only if releasing a lock fails";
  case Doubt::GuessedOpener:
    return "{} may have been opened by unseen code, and is then lost";
  case Doubt::ChangedAnswer:
    return "a bad path exists only if a function changes its answer";
  case Doubt::Unshared:
    return "{} is not held in a constructor or a destructor, where no other "
           "thread may have the object";
  case Doubt::Mirrored:
    return "a bad path depends on a flag that may say whether {} is held";
  case Doubt::UnseenTrait:
    return "{} is set up in another file, which may give it a trait";
  case Doubt::Stepwise:
    return "{} is kept by some calls and released by others, as by the steps "
           "of an iterator";
  case Doubt::CallersMode:
    return "{} is released in a mode that the caller has chosen";
  case Doubt::Conditional:
    return "what is declared of {} happens only under a condition";
  case Doubt::Released:
    return "{} is left to unseen code, which may release it";
  case Doubt::GuessedKind:
    return "a bad path depends on which kind of object a callee is given";
  case Doubt::FailedLock:
    return "a bad path exists only if a call on a lock fails and that throws";
  case Doubt::None:
    break;
  }
  return "a bad path depends on operations that are not modelled";
}

} // namespace pathverify
