#include "verdict/Story.h"

#include "automata/PushdownAutomaton.h"
#include "graph/Liveness.h"
#include "report/AutomatonPicture.h"
#include "verdict/Spelling.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <fmt/format.h>

namespace pathverify {

/// Past this many, only the events and the last branches are told.
constexpr size_t MaxBranchNotes = 12;

static std::string quoteText(llvm::StringRef object) {
  const llvm::StringRef name = object.ltrim("& ");
  return name.empty() ? "" : "'" + name.str() + "'";
}

std::string quoteObject(Program &program, Span argument) {
  return argument == Span() ? "" : quoteText(program.source().text(argument));
}

std::string describeBranch(Program &program, Assume::Wording wording,
                           Span test) {
  if (wording >= Assume::TakesDefault)
    return "no other case matches";
  const std::string text =
      wording == Assume::Silent ? "" : program.source().text(test);
  if (text.empty())
    return "";
  if (wording == Assume::TakesCase)
    return fmt::format("taking the case '{}'", text);
  return fmt::format("'{}' is {}", text, wording == Assume::IsTrue);
}

/// What an assignment writes to: as the user spelt it, or else its cell.
static std::string spellingOfTarget(Program &program, const Node &node) {
  const Cell &cell = program[node.as<Assign>()->cell];
  const std::string text = program.source().text(node.span);
  const auto [left, right] = llvm::StringRef(text).split('=');
  const bool isVariable =
      program[node.as<Assign>()->address].op == Op::VariableAddress &&
      cell.isVariable();
  if (!isVariable && !right.empty() && !left.trim().contains(' '))
    return "'" + left.trim().str() + "'";
  return cell.kind == Cell::Pointee ? "" : "'" + cell.name + "'";
}

Story::Story(Analysis &analysis, Path whole, TermId object, Acceptor &acceptor,
             Configuration entry)
    : analysis(analysis), path(std::move(whole)), acceptor(acceptor),
      entry(entry) {
  size_t caller = InRoot;
  for (const auto [index, step] : llvm::enumerate(path)) {
    llvm::erase_if(step.choices.outcomes, [&](const BindingOutcome &outcome) {
      return outcome.object != object;
    });
    if (step.kind == Step::Resumes)
      caller = callers[caller];
    callers.push_back(caller);
    for (const BindingOutcome &outcome : step.choices.outcomes)
      if (happens(outcome))
        events.push_back(index);
    const bool isLast = index + 1 == path.size();
    if (isLast || (!events.empty() && events.back() == index))
      for (size_t call = caller; call != InRoot; call = callers[call])
        eventfulCalls.insert(call);
    if (step.kind == Step::Enters)
      caller = index;
  }
}

bool Story::happens(const BindingOutcome &outcome) const {
  return outcome.kind == BindingOutcome::Happens && outcome.times > 0 &&
         outcome.binding->protocol == analysis.propertyId &&
         outcome.binding->effect == Binding::Emits;
}

const Node &Story::nodeOf(size_t step) const {
  return analysis.program.body(path[step].function)[path[step].node];
}

bool Story::isUsers(size_t step) const {
  return !analysis.program[path[step].function].inSystemHeader &&
         nodeOf(step).span != Span();
}

size_t Story::liftToUser(size_t step) const {
  while (!isUsers(step) && callers[step] != InRoot)
    step = callers[step];
  return step;
}

size_t Story::stepJoiningLastEvents() const {
  size_t step = path.size() - 1;
  const auto earlier =
      llvm::partition_point(events, [&](size_t event) { return event < step; });
  const size_t previous = earlier == events.begin() ? 0 : *std::prev(earlier);
  while (callers[step] != InRoot && callers[step] >= previous)
    step = callers[step];
  return liftToUser(step);
}

Position Story::positionOf(size_t step) const {
  const Span span = nodeOf(step).span;
  return analysis.program.source().position(
      span == Span() ? analysis.program[path[step].function].span : span);
}

/// Whether the arms of the test's fork differ for the property.
bool Story::isDecisive(size_t step) const {
  const FunctionId function = path[step].function;
  const FunctionGraph &graph = analysis.graph.graphOf(function);
  const auto isInAlphabet = [&](const Node &node) {
    const auto *call = node.as<Call>();
    return call && analysis.isEventful(*call);
  };
  const RefinedCfg &refined =
      graphs.try_emplace(function, graph.body, graph.loops, isInAlphabet)
          .first->second;
  return llvm::any_of(graph.loops.predecessors(path[step].node),
                      [&](NodeId fork) { return refined.contains(fork); });
}

std::string Story::noteOn(size_t step) const {
  const Node &node = nodeOf(step);
  if (path[step].kind == Step::Enters && eventfulCalls.contains(step)) {
    const Function &callee = analysis.program[path[step].choices.callee];
    return callee.inSystemHeader ? "" : "calling '" + callee.name + "'";
  }
  if (path[step].choices.endsAbruptly)
    return "this call does not return normally";
  if (node.as<Throw>())
    return "an exception is thrown here";
  const auto *test = node.as<Assume>();
  return test && isDecisive(step)
             ? describeBranch(analysis.program, test->wording, node.span)
             : "";
}

std::vector<TraceStep> Story::notes(size_t place) const {
  std::vector<TraceStep> trace;
  std::vector<size_t> branches;
  for (const auto [index, step] : llvm::enumerate(path)) {
    for (const BindingOutcome &outcome : step.choices.outcomes) {
      const Binding &binding = *outcome.binding;
      if (binding.protocol != analysis.propertyId ||
          binding.effect != Binding::Emits)
        continue;
      const std::string &event =
          analysis.property.events[binding.event.index].name;
      const Position position = positionOf(liftToUser(index));
      if (happens(outcome))
        trace.push_back({position, event,
                         outcome.times == 1
                             ? fmt::format("'{}' happens here", event)
                             : fmt::format("'{}' happens {} times here", event,
                                           outcome.times)});
      else if (binding.condition &&
               llvm::none_of(step.choices.outcomes,
                             [&](const auto &other) { return happens(other); }))
        trace.push_back({position, "", "'" + event + "' does not happen here"});
      else if (outcome.kind == BindingOutcome::Fails)
        trace.push_back({position, "", "'" + event + "' fails here"});
    }
    if (const auto later = llvm::upper_bound(events, index);
        step.choices.skipsTurns && later != events.begin())
      trace.push_back({positionOf(liftToUser(*std::prev(later))), "",
                       "more turns like the last may come here"});
    if (step.choices.hidesEvents && isUsers(index))
      trace.push_back({positionOf(index), "", "more events may happen here"});
    std::string note = isUsers(index) ? noteOn(index) : "";
    if (note.empty())
      continue;
    if (nodeOf(index).as<Assume>())
      branches.push_back(trace.size());
    trace.push_back({positionOf(index), "", std::move(note)});
  }
  if (branches.size() > MaxBranchNotes)
    for (const size_t index :
         llvm::reverse(llvm::ArrayRef(branches).drop_back(MaxBranchNotes)))
      trace.erase(trace.begin() + static_cast<ptrdiff_t>(index));
  llvm::SmallPtrSet<const Habit *, 4> told;
  for (const Step &step : path)
    if (const Habit *habit = step.choices.habit;
        habit && told.insert(habit).second)
      trace.push_back(
          {.position = analysis.program.source().position(habit->evidence),
           .note = fmt::format("this release shows that '{}' {}",
                               analysis.program[step.choices.callee].name,
                               step.choices.onlyBorrows
                                   ? "leaves the object to its caller"
                                   : "opens an object"),
           .isAside = true});
  if (place + 1 != path.size() && path[place].kind != Step::Executes &&
      (events.empty() || events.back() + 1 != path.size()) &&
      lastUserStep() != place)
    trace.push_back({positionOf(lastUserStep()), "", EndNote});
  return trace;
}

Violation Story::warning(size_t place, std::string message, Configuration state,
                         EventId refused) const {
  FailedRun run{.last = state, .refused = refused};
  Configuration from = entry;
  for (const Step &step : path) {
    for (const BindingOutcome &outcome : step.choices.outcomes)
      if (happens(outcome))
        run.moves.push_back(
            {std::exchange(from, {}), outcome.binding->event, outcome.times});
  }
  Violation violation{positionOf(place), std::move(message), notes(place)};
  violation.function = analysis.program[path[place].function].name;
  drawFailure(violation, analysis.property, acceptor, run);
  return violation;
}

std::optional<std::pair<size_t, EventId>> Story::lastOpener() const {
  PushdownAutomaton &automaton = *acceptor.asPushdown();
  std::vector<std::pair<size_t, EventId>> openers;
  Configuration at = entry;
  for (const auto [index, step] : llvm::enumerate(path))
    for (const BindingOutcome &outcome : step.choices.outcomes)
      for (int64_t time = 0; happens(outcome) && time < outcome.times; ++time) {
        const EventId event = outcome.binding->event;
        const Transition move = automaton.step(at, event);
        if (move.kind != Transition::Moves)
          break;
        const StateDiagram::Edge &edge = *automaton.edgeFor(at, event);
        if (edge.pops && !openers.empty())
          openers.pop_back();
        if (edge.pushed)
          openers.emplace_back(liftToUser(index), event);
        at = move.next;
      }
  return openers.empty() ? std::nullopt : std::optional(openers.back());
}

std::vector<FunctionId> Story::calleesAroundOnlyEvent() const {
  const size_t last = path.size() - 1;
  std::vector<FunctionId> found;
  if (events.empty() || events.front() == last)
    for (size_t call = callers[last]; call != InRoot; call = callers[call])
      if (const FunctionId callee = path[call].choices.callee;
          !analysis.program[callee].inSystemHeader)
        found.push_back(callee);
  return found;
}

std::vector<FunctionId> Story::calleesOfLastMove(bool endsInEvent) const {
  const size_t last = path.size() - 1;
  llvm::ArrayRef<size_t> earlier = events;
  while (endsInEvent && !earlier.empty() && earlier.back() == last)
    earlier = earlier.drop_back();
  std::vector<FunctionId> found;
  if (earlier.empty())
    return found;
  llvm::SmallDenseSet<size_t, 4> underWay;
  for (size_t call = callers[last]; call != InRoot; call = callers[call])
    underWay.insert(call);
  for (size_t call = callers[earlier.back()];
       call != InRoot && !underWay.contains(call); call = callers[call])
    if (const FunctionId callee = path[call].choices.callee;
        !analysis.program[callee].inSystemHeader)
      found.push_back(callee);
  return found;
}

std::vector<Position> Story::openers() const {
  size_t opener = InRoot;
  for (const size_t step : events)
    for (const BindingOutcome &outcome : path[step].choices.outcomes)
      if (step + 1 < path.size() && happens(outcome) &&
          begins(acceptor, outcome.binding->event))
        opener = step;
  if (const auto pushed = acceptor.asPushdown() ? lastOpener() : std::nullopt)
    opener = pushed->first;
  std::vector<Position> found;
  for (; opener != InRoot; opener = callers[opener])
    found.push_back(positionOf(opener));
  return found;
}

std::string Story::spellingOfEvent(size_t step) const {
  const auto &outcomes = path[step].choices.outcomes;
  if (outcomes.empty() || outcomes.back().binding->place != Binding::Passed ||
      !isUsers(step))
    return "";
  const Expr *object = &analysis.program[outcomes.back().binding->object];
  while (object->op == Op::Convert)
    object = &analysis.program[object->left];
  return object->op == Op::Argument
             ? analysis.program.source().text(
                   nodeOf(step).as<Call>()->arguments[object->value].span)
             : "";
}

/// `text` stands at `step`. Empty if it rests on a variable that is unknown to
/// the caller.
std::string Story::spellingInCaller(std::string text, size_t step) const {
  Program &program = analysis.program;
  const size_t entering = callers[step];
  for (size_t earlier = step; earlier > entering; --earlier) {
    const CellId cell = cellWrittenBy(nodeOf(earlier));
    if (callers[earlier] != entering || !cell ||
        program[cell].kind != Cell::Local || program[cell].name.empty() ||
        program[cell].name != leadingVariable(text))
      continue;
    // An initialiser's text is the value alone.
    const std::string statement = program.source().text(nodeOf(earlier).span);
    const auto [target, assigned] = llvm::StringRef(statement).split('=');
    const llvm::StringRef value = target.trim() == program[cell].name
                                      ? assigned.trim()
                                      : llvm::StringRef(statement);
    if (value.empty() || (value.contains('(') && text == program[cell].name))
      return "";
    text = respell(text, value);
  }
  for (const auto [parameter, argument] :
       llvm::zip(program.body(path[step].function).parameters,
                 nodeOf(entering).as<Call>()->arguments))
    if (program[parameter].name == leadingVariable(text)) {
      const std::string value = program.source().text(argument.span);
      return value.empty() || !isUsers(entering) ? "" : respell(text, value);
    }
  return text;
}

std::string Story::spellingAt(size_t step) const {
  std::string found = spellingOfEvent(step);
  for (const size_t event : llvm::reverse(events))
    if (found.empty() && callers[event] == callers[step])
      found = spellingOfEvent(event);
  for (size_t event : llvm::reverse(events)) {
    if (!found.empty())
      break;
    found = spellingOfEvent(event);
    for (; !found.empty() && callers[event] != callers[step];
         event = callers[event])
      found = callers[event] == InRoot || leadingVariable(found).empty()
                  ? ""
                  : spellingInCaller(found, event);
  }
  return quoteText(found);
}

std::string Story::calleeAt(Site site) const {
  const Call *call =
      site.function && !analysis.program[site.function].inSystemHeader
          ? analysis.program.body(site.function)[site.node].as<Call>()
          : nullptr;
  const FunctionId callee =
      call && call->callee ? call->callee : path[lastUserStep()].choices.callee;
  return callee ? "'" + analysis.program[callee].name + "'" : "a function";
}

std::string Story::nameOfCreated() const {
  Program &program = analysis.program;
  const auto makes = [&](const BindingOutcome &each) {
    return each.binding->protocol == analysis.propertyId &&
           each.binding->makesObject();
  };
  const auto isMaking = [&](const Step &step) {
    return llvm::any_of(step.choices.outcomes, makes);
  };
  const size_t made = llvm::find_if(path, isMaking) - path.begin();
  if (made == path.size())
    return "the object";
  const Call &call = *nodeOf(made).as<Call>();
  const Binding &binding =
      *llvm::find_if(path[made].choices.outcomes, makes)->binding;
  if (binding.place == Binding::Written) {
    std::string output;
    program.walk(binding.object, [&](const Expr &expr) {
      if (expr.op == Op::Argument)
        output = quoteObject(program, call.arguments[expr.value].span);
    });
    if (!output.empty() && isUsers(made))
      return program[binding.object].op == Op::Argument
                 ? output
                 : "an element of " + output;
  }

  // The last variable or field that the user's code passes the value on to.
  llvm::SmallDenseSet<CellId, 8> holders{call.result};
  std::string name;
  for (size_t index = made + 1; index < path.size(); ++index) {
    const Node &node = nodeOf(index);
    if (path[index].kind == Step::Resumes &&
        holders.contains(program.body(path[index].choices.callee).result)) {
      holders.insert(node.as<Call>()->result);
      name.clear();
    }
    const auto *assign = node.as<Assign>();
    if (!assign)
      continue;
    const Expr *value = &program[assign->value];
    while (value->op == Op::Convert)
      value = &program[value->left];
    if (value->op != Op::Load || !holders.contains(value->cell()))
      continue;
    holders.insert(assign->cell);
    const Cell &cell = program[assign->cell];
    if (name.empty() && isUsers(index) && !cell.isTemporary &&
        !program.source().text(node.span).empty())
      name = spellingOfTarget(program, node);
  }
  const FunctionId maker = path[made].choices.callee;
  if (const FunctionId caller = path[liftToUser(made)].choices.callee;
      name.empty() && maker && caller && !isUsers(made) &&
      program[maker].role == Role::Allocates)
    return "a block made in '" + program[caller].name + "'";
  if (name.empty() && maker)
    return "the result of '" + program[maker].name + "'";
  return name.empty() ? "the object" : name;
}

} // namespace pathverify
