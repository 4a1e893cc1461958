#include "report/AutomatonPicture.h"

#include "automata/PushdownAutomaton.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <fmt/format.h>
#include <map>

namespace pathverify {
namespace {

using Mark = Picture::Mark;
using States = llvm::SetVector<Configuration>;

/// More would not fit side by side on a page.
constexpr size_t MaxStatesInFailure = 6;
constexpr size_t MaxStepsOnArrow = 4;

/// One line of an arrow's text.
struct Arrow {
  /// `to` is none for the error state.
  Configuration from, to;
  std::string label;
  auto operator<=>(const Arrow &) const = default;
};

/// Sees any acceptor as states and arrows. A stack is no part of a state.
class Diagram {
public:
  Diagram(const Protocol &protocol, Acceptor &acceptor)
      : protocol(protocol), acceptor(acceptor),
        pushdown(acceptor.asPushdown()) {}

  Configuration stateOf(Configuration at) const {
    return pushdown && at ? Configuration(PushdownAutomaton::stateIn(at)) : at;
  }

  Arrow arrowOn(Configuration from, EventId event) const {
    const Transition move = acceptor.step(from, event);
    const StateDiagram::Edge *edge = pushdown && move.kind == Transition::Moves
                                         ? pushdown->edgeFor(from, event)
                                         : nullptr;
    return {stateOf(from), stateOf(move.next),
            edge ? labelOf(*edge) : protocol.events[event.index].name};
  }

  std::vector<Arrow> arrowsFrom(Configuration state) const {
    std::vector<Arrow> arrows;
    if (pushdown) {
      for (const StateDiagram::Edge &edge : pushdown->diagram().edges)
        if (edge.from == state.index && edge.kind != Transition::Impossible)
          arrows.push_back({state,
                            edge.kind == Transition::Moves
                                ? Configuration(edge.to)
                                : Configuration(),
                            labelOf(edge)});
      return arrows;
    }
    for (size_t event = 0; event < protocol.events.size(); ++event)
      if (const Transition::Kind kind =
              acceptor.step(state, EventId(event)).kind;
          kind == Transition::Moves || kind == Transition::Violates)
        arrows.push_back(arrowOn(state, EventId(event)));
    return arrows;
  }

  Picture::Node nodeFor(Configuration state) const {
    if (!state)
      return {{ErrorStateName.str()}, Picture::Shape::State};
    return {{acceptor.describe(state)},
            acceptor.acceptance(state) == Acceptance::Accepts
                ? Picture::Shape::AcceptingState
                : Picture::Shape::State};
  }

private:
  std::string labelOf(const StateDiagram::Edge &edge) const {
    const std::vector<std::string> &symbols = pushdown->diagram().symbols;
    std::string label = protocol.events[edge.event.index].name;
    if (edge.top)
      label += (edge.pops ? " / pop " : " / top ") + symbols[edge.top.index];
    if (edge.pushed)
      label += " / push " + symbols[edge.pushed.index];
    return label;
  }

  const Protocol &protocol;
  Acceptor &acceptor;
  PushdownAutomaton *pushdown;
};

/// A picture of some states, in which like arrows share an edge.
class Sheet {
public:
  Sheet(const Diagram &diagram, llvm::ArrayRef<Configuration> states)
      : diagram(diagram) {
    for (const Configuration state : states)
      indexOf(state);
  }

  bool has(Configuration state) const { return indices.contains(state); }

  /// Adds the state if it is not there.
  unsigned indexOf(Configuration state) {
    const auto [found, isNew] = indices.try_emplace(state, indices.size());
    if (isNew)
      picture.nodes.push_back(diagram.nodeFor(state));
    return found->second;
  }

  void add(const Arrow &arrow, Mark mark, const std::string &suffix = {}) {
    const unsigned from = indexOf(arrow.from);
    const unsigned to = indexOf(arrow.to);
    const auto [found, isNew] =
        edges.try_emplace({from, to}, picture.edges.size());
    if (isNew)
      picture.edges.push_back({from, to});
    Picture::Edge &edge = picture.edges[found->second];
    edge.text.push_back(arrow.label + suffix);
    edge.mark = std::max(edge.mark, mark);
  }

  Picture picture;

private:
  const Diagram &diagram;
  std::map<Configuration, unsigned> indices;
  std::map<std::pair<unsigned, unsigned>, size_t> edges;
};

class FailureDrawer {
public:
  FailureDrawer(const Protocol &property, Acceptor &acceptor,
                const FailedRun &run)
      : property(property), acceptor(acceptor), diagram(property, acceptor),
        run(run) {}

  void walk(std::vector<TraceStep> &trace) {
    Configuration at = acceptor.start();
    auto move = run.moves.begin();
    for (auto [index, step] : llvm::enumerate(trace)) {
      if (step.event.empty() || move == run.moves.end())
        continue;
      at = move->from ? move->from : at;
      for (int64_t time = 0; time < move->times && at; ++time)
        at = take(at, move->event, index + 1);
      step.state = at ? acceptor.describe(at) : ErrorStateName.str();
      lastStep = index + 1;
      ++move;
    }
  }

  Picture draw() {
    const std::optional<Arrow> failing =
        run.refused ? std::optional(diagram.arrowOn(run.last, run.refused))
                    : std::nullopt;
    const std::vector<Configuration> states = chooseStates(failing);
    Sheet sheet(diagram, states);
    for (const Configuration state : states)
      addArrows(sheet, state, failing);
    for (const Configuration state : visited)
      if (sheet.has(state))
        sheet.picture.nodes[sheet.indexOf(state)].mark = Mark::Taken;
    if (failing)
      sheet.add(*failing, Mark::Failing, stepsText({lastStep}));
    const unsigned end =
        sheet.indexOf(failing ? failing->to : diagram.stateOf(run.last));
    sheet.picture.nodes[end].mark = Mark::Failing;
    if (sheet.has(acceptor.start()))
      sheet.picture.startState = sheet.indexOf(acceptor.start());
    sheet.picture.caption = {failureText()};
    if (isPartial)
      sheet.picture.caption.emplace_back(
          "Only the states near the failure are drawn.");
    return std::move(sheet.picture);
  }

private:
  /// None if the automaton refuses.
  Configuration take(Configuration from, EventId event, size_t step) {
    const Transition move = acceptor.step(from, event);
    visited.push_back(diagram.stateOf(from));
    if (move.kind != Transition::Moves)
      return {};
    std::vector<size_t> &steps = taken[diagram.arrowOn(from, event)];
    if (steps.empty() || steps.back() != step)
      steps.push_back(step);
    return move.next;
  }

  /// The latest of the run, and others while there is room.
  std::vector<Configuration> chooseStates(const std::optional<Arrow> &failing) {
    visited.push_back(diagram.stateOf(run.last));
    const bool hasDiagram = acceptor.power() != Acceptor::Power::General;
    States order;
    if (hasDiagram)
      for (const Configuration state : numberedStates(property, acceptor))
        order.insert(state);
    order.insert(visited.begin(), visited.end());

    States chosen;
    if (failing && failing->to)
      chosen.insert(failing->to);
    chosen.insert(visited.rbegin(), visited.rend());
    chosen.insert(order.begin(), order.end());
    isPartial = !hasDiagram || chosen.size() > MaxStatesInFailure;
    while (chosen.size() > MaxStatesInFailure)
      chosen.pop_back();
    order.remove_if(
        [&](Configuration state) { return !chosen.contains(state); });
    return {order.begin(), order.end()};
  }

  /// Those taken come first, since a long text is cut short.
  void addArrows(Sheet &sheet, Configuration state,
                 const std::optional<Arrow> &failing) const {
    std::vector<Arrow> arrows = diagram.arrowsFrom(state);
    std::erase_if(arrows, [&](const Arrow &arrow) {
      return !sheet.has(arrow.to) || arrow == failing;
    });
    for (const Arrow &arrow : arrows)
      if (const auto steps = taken.find(arrow); steps != taken.end())
        sheet.add(arrow, Mark::Taken, stepsText(steps->second));
    for (const Arrow &arrow : arrows)
      if (!taken.contains(arrow) &&
          !(failing && state == failing->from && arrow.to == failing->to))
        sheet.add(arrow, Mark::None);
  }

  static std::string stepsText(llvm::ArrayRef<size_t> steps) {
    return fmt::format(" ({}{})", steps.size() > MaxStepsOnArrow ? "..., " : "",
                       fmt::join(steps.take_back(MaxStepsOnArrow), ", "));
  }

  std::string failureText() const {
    const std::string state = acceptor.describe(run.last);
    if (!run.refused)
      return fmt::format("It ends {}, which is the fault.", state);
    return fmt::format("At step {} it is {}, where '{}' is not allowed.",
                       lastStep, state,
                       property.events[run.refused.index].name);
  }

  const Protocol &property;
  Acceptor &acceptor;
  Diagram diagram;
  const FailedRun &run;
  std::vector<Configuration> visited;
  /// With the numbers of the steps that take them.
  std::map<Arrow, std::vector<size_t>> taken;
  size_t lastStep = 0;
  bool isPartial = false;
};

} // namespace

std::vector<Configuration> numberedStates(const Protocol &protocol,
                                          Acceptor &acceptor) {
  const Diagram diagram(protocol, acceptor);
  States states;
  for (const Configuration at : acceptor.entryCandidates())
    states.insert(diagram.stateOf(at));
  if (acceptor.power() != Acceptor::Power::General)
    for (size_t next = 0; next < states.size(); ++next)
      for (const Arrow &arrow : diagram.arrowsFrom(states[next]))
        if (arrow.to)
          states.insert(arrow.to);
  return {states.begin(), states.end()};
}

Picture drawAutomaton(const Protocol &protocol, Acceptor &acceptor) {
  const Diagram diagram(protocol, acceptor);
  const std::vector<Configuration> states = numberedStates(protocol, acceptor);
  Sheet sheet(diagram, states);
  bool isPartial = false;
  for (const Configuration state : states)
    for (const Arrow &arrow : diagram.arrowsFrom(state)) {
      if (!arrow.to || sheet.has(arrow.to))
        sheet.add(arrow, arrow.to ? Mark::None : Mark::Failing);
      else
        isPartial = true;
    }
  if (sheet.has({}))
    sheet.picture.nodes[sheet.indexOf({})].mark = Mark::Failing;

  Picture picture = std::move(sheet.picture);
  picture.startState = 0;
  if (acceptor.power() == Acceptor::Power::Finite)
    for (auto [index, node] : llvm::enumerate(picture.nodes))
      node.text.insert(node.text.begin(), std::to_string(index + 1));
  if (acceptor.asPushdown())
    picture.caption.emplace_back("It accepts with an empty stack. An event "
                                 "without an arrow is a violation.");
  if (isPartial)
    picture.caption.emplace_back(
        "Only the configurations nearest to the start are drawn.");
  return picture;
}

void drawFailure(Violation &violation, const Protocol &property,
                 Acceptor &acceptor, const FailedRun &run) {
  FailureDrawer drawer(property, acceptor, run);
  drawer.walk(violation.trace);
  violation.automaton = drawer.draw();
}

} // namespace pathverify
