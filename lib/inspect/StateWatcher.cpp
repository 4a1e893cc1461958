#include "inspect/StateWatcher.h"

#include "engine/Search.h"
#include "engine/StatePropagation.h"
#include "inspect/Labels.h"
#include "inspect/StateNames.h"
#include "transfer/Objects.h"
#include "verdict/Explain.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

constexpr size_t WatchedWidth = 64;

/// An effect with its counts written out. Both stacks go from the top down.
struct Sample {
  /// Those that begin in the start state sort first.
  bool needsOtherState = false;
  uint32_t from = 0;
  std::vector<StackSymbol> popped, pushed;
  uint32_t to = 0;
  bool isGrounded = false, isBad = false;
  EventId refused;

  /// Whether it applies to an object that began as `entry` did.
  bool suits(const Sample &entry) const {
    return from == entry.from &&
           llvm::ArrayRef(entry.popped)
               .take_front(popped.size())
               .equals(popped) &&
           (!isGrounded || popped == entry.popped);
  }
  auto operator<=>(const Sample &) const = default;
};

/// Before a vertex, or after it.
using Side = std::pair<Vertex, bool>;

/// What the paths do to one object.
struct Track {
  TermId identity;
  uint8_t variant = 0;
  std::map<Side, std::set<Sample>> samples;
  /// How many of the paths there have had an event on it.
  std::map<Side, size_t> arrivals;
  bool isEverChanged = false;

  /// An unknown caller may leave an object in any state. Shown is the first one
  /// in which no event fails, or else the first of all.
  Sample entry() const {
    std::set<Sample> all;
    for (const auto &[side, some] : samples)
      if (side.second)
        all.insert(some.begin(), some.end());
    const auto found = llvm::find_if(all, [&](const Sample &entry) {
      return llvm::none_of(all, [&](const Sample &other) {
        return other.isBad && other.suits(entry);
      });
    });
    return found != all.end() ? *found : all.empty() ? Sample() : *all.begin();
  }
};

/// A path's mark is the vertex that it is at.
class StateWatcher final : public Guide {
public:
  StateWatcher(Run &run, const ExpandedCfg &cfg) : run(run), cfg(cfg) {}

  bool leads(const Tuple &tuple, const Frame &frame, NodeId next,
             uint64_t &mark) override {
    if (mark == ExpandedCfg::Start)
      record(tuple, {ExpandedCfg::Start, true});
    if (const std::optional<Vertex> vertex = cfg.find(frame, next)) {
      record(tuple, {*vertex, false});
      mark = *vertex;
    }
    return true;
  }
  void passes(const Transfer &at) override {
    if (const std::optional<Vertex> vertex = cfg.find(*at.frame, at.node))
      record(at.tuple, {*vertex, true});
  }
  void ends(const Tuple &tuple, uint64_t /*mark*/) override {
    record(tuple, {ExpandedCfg::End, false});
  }
  void drops(Site site, uint64_t /*mark*/) override {
    if (const Node &node = run.program.body(site.function)[site.node];
        run.usesConstraints && !run.program[site.function].inSystemHeader)
      addTested(run.program, node, variables);
  }

  void meets(const Finding &finding, uint64_t mark) override {
    if (!finding.isError() || finding.effect.from == Effect::Untouched ||
        finding.effect.doubt == Doubt::Aliased)
      return;
    Sample sample = sampleOf(finding.effect, finding.variant);
    sample.isBad = true;
    // A caller with more on its stack may have what the event needs.
    sample.isGrounded |= sample.pushed.empty();
    const bool isAtEvent = finding.kind <= Finding::Taken;
    sample.refused = isAtEvent ? finding.event : EventId();
    trackOf(finding.object, finding.variant)
        .samples[isAtEvent ? Side(mark, true) : Side(ExpandedCfg::End, false)]
        .insert(sample);
  }

  /// Returns what a reader has to know of its states; may be empty.
  std::string write(const Track &track, const TaskGraph &task, FlowGraph &flow);

  /// By shape, since each path makes its own leaves.
  llvm::MapVector<uint64_t, Track> tracks;
  /// Those whose tests have ruled out a path.
  std::set<std::string> variables;

private:
  Track &trackOf(TermId identity, uint8_t variant) {
    return tracks
        .insert({run.terms.shape(identity) >> 2U, Track{identity, variant}})
        .first->second;
  }

  Sample sampleOf(const Effect &effect, uint8_t variant) const {
    const auto spelled = [&](auto &&stack) {
      std::vector<StackSymbol> all;
      for (const Symbols &some : stack)
        all.insert(
            all.end(),
            std::min<int64_t>(run.terms.constantValue(some.count).value_or(1),
                              PushdownAutomaton::MaxDepth),
            some.symbol);
      return all;
    };
    return {effect.from != run.analysis.automaton(variant).entries.front(),
            effect.from,
            spelled(effect.popped),
            spelled(llvm::reverse(effect.pushed)),
            effect.to,
            effect.isGrounded};
  }

  void record(const Tuple &tuple, Side side) {
    ++arrivals[side];
    for (const Object &object : tuple.objects) {
      Track &track = trackOf(object.identity, object.variant);
      bool isTouched = true;
      for (const Case &each : object.cases) {
        if (Facts all = tuple.facts;
            each.effect.isAbsent || !all.meet(run.terms, each.guard))
          continue;
        if (each.effect.isUntouched())
          isTouched = false;
        else
          track.samples[side].insert(sampleOf(each.effect, object.variant));
      }
      track.arrivals[side] += isTouched ? 1 : 0;
      track.isEverChanged |= !object.isNeutral();
    }
  }

  Run &run;
  const ExpandedCfg &cfg;
  std::map<Side, size_t> arrivals;
};

/// Where `sample` leaves an object that began as `entry` did.
Configuration stateAfter(const Automaton &automaton, Sample sample,
                         const Sample &entry) {
  llvm::append_range(sample.pushed,
                     llvm::drop_begin(entry.popped, sample.popped.size()));
  std::ranges::reverse(sample.pushed);
  const Configuration state =
      automaton.pushdown
          ? automaton.pushdown->configuration(sample.to, sample.pushed)
          : Configuration(sample.to);
  return sample.refused ? automaton.acceptor->step(state, sample.refused).next
                        : state;
}

std::string StateWatcher::write(const Track &track, const TaskGraph &task,
                                FlowGraph &flow) {
  // Each level of a recursion may have an object that no node shows changed.
  if (track.samples.empty() || (cfg.hasRecursion() && !track.isEverChanged))
    return {};
  Analysis &analysis = run.analysis;
  const Automaton &automaton = analysis.automaton(track.variant);
  const Term &term = run.terms[track.identity];
  const std::string name =
      term.kind == Term::Handle
          ? fmt::format(
                "from line {}",
                run.program.source()
                    .position(
                        run.program
                            .body(term.origin().function)[term.origin().node]
                            .span)
                    .line)
          : nameOf(analysis, run.terms, track.identity,
                   run.spellings.lookup(track.identity));
  const Sample entry = track.entry();
  const Configuration first = stateAfter(automaton, {.to = entry.from}, entry);
  const StateNames names(analysis.property, *automaton.acceptor);
  for (auto [index, node] : llvm::enumerate(flow.nodes)) {
    const Side side(task.stopsOf(index).front(),
                    !node.events.empty() || index == FlowGraph::Start);
    std::vector<Configuration> states;
    if (const auto met = track.arrivals.find(side);
        run.terms.isLasting(track.identity) &&
        (met == track.arrivals.end() ? 0 : met->second) < arrivals[side])
      states.push_back(first);
    if (const auto found = track.samples.find(side);
        found != track.samples.end())
      for (const Sample &sample : found->second)
        if (sample.suits(entry)) {
          states.push_back(stateAfter(automaton, sample, entry));
          node.isBad |= sample.isBad;
        }
    if (!states.empty())
      node.states.push_back((analysis.property.hasObject() ? name + ": " : "") +
                            names.describe(std::move(states)));
  }
  return first == automaton.acceptor->start()
             ? ""
             : fmt::format("{} is taken to be {} at the start", name,
                           automaton.acceptor->describe(first));
}

} // namespace

Picture::Lines addStates(Analysis &analysis, const Root &root,
                         const TaskGraph &task, FlowGraph &flow) {
  Search search(analysis, root, WatchedWidth);
  search.run.focus = {Focus::All};
  search.run.precision = Precision::Solved;
  search.run.usesConstraints = analysis.options.variableConstraints;
  StateWatcher watcher(search.run, task.cfg());
  search.explore(budgetFor(analysis, root.function), &watcher);
  Picture::Lines caption;
  for (const Track &track : llvm::make_second_range(watcher.tracks))
    if (std::string note = watcher.write(track, task, flow); !note.empty())
      caption.push_back(std::move(note));
  if (!watcher.variables.empty())
    caption.push_back("the states are those under " +
                      describeConstraints(watcher.variables));
  if (search.isNarrow || search.ranOutOfBudget ||
      (analysis.property.acceptor->power() != Acceptor::Power::Finite &&
       !flow.digraph().isAcyclic()))
    caption.emplace_back("more states may arise than are shown");
  return caption;
}

} // namespace pathverify
