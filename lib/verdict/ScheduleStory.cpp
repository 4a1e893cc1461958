#include "verdict/ScheduleStory.h"

#include "report/AutomatonPicture.h"
#include "report/Wording.h"
#include "verdict/Explain.h"
#include "verdict/Story.h"
#include <fmt/format.h>

namespace pathverify {

using threads::Action;
using threads::Edge;
using threads::Fault;
using threads::Turn;

/// Past this many, only the events and the last other steps are told.
constexpr size_t MaxOtherNotes = 24;

std::string nameOf(Analysis &analysis, const threads::SharedObject &subject) {
  if (!analysis.property.hasObject())
    return "'" + analysis.property.name + "'";
  if (!subject.variable.empty() && subject.spelling == Span())
    return "'" + subject.variable + "'";
  const std::string name = quoteObject(analysis.program, subject.spelling);
  return name.empty() ? "the object" : name;
}

namespace {

class ScheduleStory {
public:
  ScheduleStory(Analysis &analysis, const threads::Unfolding &unfolding,
                const threads::Question &question,
                const threads::Schedule &schedule)
      : analysis(analysis), program(analysis.program), unfolding(unfolding),
        graph(unfolding.system.graph), question(question), schedule(schedule) {
    for (const Turn &turn : schedule.turns) {
      const Edge &edge = graph[turn.edge];
      tasks[turn.thread] = graph.taskOf(edge);
      if (isEvent(edge) || edge.action.usesNumber() || edge.action.waits)
        busy.insert(turn.thread);
    }
  }

  Violation tell() const {
    const Turn &last = failingTurn();
    const Edge &edge = graph[last.edge];
    const Fault &fault = schedule.fault;
    const bool isRefused = fault.kind == Fault::BadEvent;
    const EventId refused = isRefused ? edge.action.event : EventId();
    std::string name = isRefused && analysis.property.hasObject()
                           ? quoteObject(program, edge.site.name)
                           : "";
    if (name.empty())
      name = nameOf(analysis, unfolding.subjects[question.object.index]);
    Violation violation{
        program.source().position(edge.site.span),
        fillIn(messageFor(analysis.property, *question.acceptor,
                          isRefused ? Finding::BadEvent : Finding::Unfinished,
                          fault.configuration, refused),
               name),
        notes()};
    violation.function = program[edge.site.function].name;
    if (llvm::any_of(schedule.turns, [&](const Turn &turn) {
          return turn.thread != 0 && isEvent(graph[turn.edge]);
        }))
      violation.thread = threadName(last.thread);

    FailedRun run{.last = fault.configuration, .refused = refused};
    Configuration from = question.start;
    for (const Turn &turn : schedule.turns)
      if (const Edge &step = graph[turn.edge]; isEvent(step))
        run.moves.push_back({std::exchange(from, {}), step.action.event});
      else if (step.action.kind == Action::Renew && question.concerns(step))
        from = question.start;
    drawFailure(violation, analysis.property, *question.acceptor, run);
    return violation;
  }

  /// The last `count` turns are those that cannot be taken.
  Violation tellDeadlock(size_t count) const {
    const llvm::ArrayRef<Turn> waits =
        llvm::ArrayRef(schedule.turns).take_back(count);
    const Turn &blamed = waits.back();
    const threads::EdgeSite &site = graph[blamed.edge].site;
    Violation violation{
        program.source().position(site.span),
        fmt::format("deadlock: this waits for {} for ever", awaited(blamed)),
        notes(count)};
    for (const Turn &turn : waits.take_front(MaxOtherNotes))
      violation.trace.push_back(
          {program.source().position(graph[turn.edge].site.span), "",
           "waiting for " + awaited(turn), threadName(turn.thread)});
    violation.function = program[site.function].name;
    violation.thread = threadName(blamed.thread);
    return violation;
  }

private:
  bool isEvent(const Edge &edge) const {
    return edge.action.kind == Action::Event && question.concerns(edge);
  }

  /// When all threads have ended, the root's return is to blame.
  const Turn &failingTurn() const {
    if (graph[schedule.turns.back().edge].action.kind != Action::End)
      return schedule.turns.back();
    return *llvm::find_if(llvm::reverse(schedule.turns),
                          [](const Turn &turn) { return turn.thread == 0; });
  }

  std::string threadName(unsigned thread) const {
    const threads::TaskId task = tasks.lookup(thread);
    llvm::StringRef function = task ? graph[task].name : llvm::StringRef();
    if (thread == 0)
      return function.str();
    if (task && graph[task].isInterrupt)
      return "interrupt " + function.str();
    if (function.empty() || function.contains("operator()"))
      return fmt::format("thread {}", thread);
    return fmt::format("thread {} ({})", thread, function.str());
  }

  std::string resourceName(const Edge &edge) const {
    const std::string name = quoteObject(program, edge.site.name);
    const llvm::StringRef variable =
        edge.action.resource ? unfolding.system[edge.action.resource].name
                             : llvm::StringRef();
    return name.empty() && !variable.empty() ? "'" + variable.str() + "'"
                                             : name;
  }

  /// At the last step that the interrupted code shows.
  TraceStep noteOnStrike(const Turn &turn) const {
    const Turn *before = &turn;
    while (before != schedule.turns.data() &&
           (before->thread == turn.thread ||
            graph[before->edge].site.span == Span()))
      --before;
    return {program.source().position(graph[before->edge].site.span), "",
            "the " + threadName(turn.thread) + " strikes after this",
            threadName(before->thread)};
  }

  std::string awaited(const Turn &turn) const {
    const Edge &edge = graph[turn.edge];
    if (turn.other)
      return "the end of " + threadName(*turn.other);
    const std::string name = resourceName(edge);
    return !name.empty() ? name
           : edge.action.kind == Action::Lock ||
                   edge.action.kind == Action::LockShared
               ? "a mutex"
               : "another thread";
  }

  std::string noteOn(const Turn &turn) const {
    const Edge &edge = graph[turn.edge];
    const std::string name = resourceName(edge);
    const auto with = [&](const char *verb, const char *otherwise) {
      return fmt::format("{} {}", verb, name.empty() ? otherwise : name);
    };
    switch (edge.action.kind) {
    case Action::Spawn:
    case Action::Join:
      if (!busy.contains(*turn.other) || graph[edge.action.task].isInterrupt)
        return "";
      return (edge.action.kind == Action::Spawn ? "starting " : "joining ") +
             threadName(*turn.other);
    case Action::Lock:
    case Action::LockShared:
      return with("locking", "a mutex");
    case Action::Unlock:
      return with("unlocking", "a mutex");
    case Action::Give:
      return with("posting", "a semaphore");
    case Action::Take:
      return with("taking", "a semaphore");
    case Action::CountDown:
      return with("counting down", "a latch");
    case Action::Arrive:
    case Action::Meet:
      return with("meeting at", "a rendezvous");
    default:
      return describeBranch(program, edge.site.wording, edge.site.span);
    }
  }

  std::vector<TraceStep> notes(size_t leftOut = 0) const {
    std::vector<TraceStep> trace;
    size_t others = 0;
    for (const Turn &turn :
         llvm::reverse(llvm::ArrayRef(schedule.turns).drop_back(leftOut))) {
      const Edge &edge = graph[turn.edge];
      const std::string event =
          isEvent(edge) ? analysis.property.events[edge.action.event.index].name
                        : "";
      if (edge.strikes)
        trace.push_back(noteOnStrike(turn));
      std::string note =
          event.empty() ? noteOn(turn) : "'" + event + "' happens here";
      if (!note.empty() && (!event.empty() || others++ < MaxOtherNotes))
        trace.push_back({program.source().position(edge.site.span), event,
                         std::move(note), threadName(turn.thread)});
    }
    std::reverse(trace.begin(), trace.end());
    return trace;
  }

  Analysis &analysis;
  Program &program;
  const threads::Unfolding &unfolding;
  const threads::Graph &graph;
  const threads::Question &question;
  const threads::Schedule &schedule;
  llvm::DenseMap<unsigned, threads::TaskId> tasks;
  /// The threads that do anything worth telling.
  llvm::DenseSet<unsigned> busy;
};

} // namespace

Violation explainSchedule(Analysis &analysis,
                          const threads::Unfolding &unfolding,
                          const threads::Question &question,
                          const threads::Schedule &schedule) {
  return ScheduleStory(analysis, unfolding, question, schedule).tell();
}

Violation explainDeadlock(Analysis &analysis,
                          const threads::Unfolding &unfolding,
                          const threads::Deadlock &deadlock) {
  threads::Schedule schedule{deadlock.turns};
  llvm::append_range(schedule.turns, deadlock.waits);
  return ScheduleStory(analysis, unfolding, {}, schedule)
      .tellDeadlock(deadlock.waits.size());
}

} // namespace pathverify
