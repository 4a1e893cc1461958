#include "inspect/StateWatcher.h"

#include "engine/Explain.h"
#include "inspect/Guided.h"
#include "inspect/StateNames.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

/// The state of one object on some paths.
struct Sample {
  /// For an object that an event makes, the vertex's function and node.
  std::pair<FunctionId, NodeId> maker;
  /// Null while the path has not met the object.
  Acceptor *acceptor = nullptr;
  /// `current` is none for the error state.
  Configuration entry, current;
  bool isBad = false;

  auto operator<=>(const Sample &) const = default;
};
using Samples = std::set<Sample>;

/// What one run gave.
struct Observation {
  std::string name;
  /// Its object is there before the first event on it.
  bool hasStandingObject = false;
  bool isCutShort = false;
  std::set<std::string> variables;
  std::map<Vertex, Samples> before, after;
};

class StateWatcher final : public Guide {
public:
  StateWatcher(Analysis &analysis, const ExpandedCfg &cfg)
      : analysis(analysis), cfg(cfg) {}

  bool leads(State &state, NodeId via, NodeId next) override {
    const std::optional<Vertex> first = cfg.find(*state.context, via);
    if (!first)
      return true;
    const auto object =
        llvm::find_if(state.tuple.objects,
                      [&](const auto &one) { return state.follows(one); });
    const Sample sample =
        object == state.tuple.objects.end() ? Sample() : sampleOf(*object);
    current.after[state.tuple.place].insert(sample);
    state.tuple.place = cfg.beside(*first, next);
    spread(sample, *first, state.tuple.place);
    return true;
  }

  void meets(const State &state, const Finding &finding) override {
    if (!finding.isError() || !finding.object.acceptor || finding.refutesGuess)
      return;
    Sample sample = sampleOf(finding.object);
    sample.isBad = true;
    if (finding.kind != Finding::BadEvent) {
      current.before[ExpandedCfg::End].insert(sample);
      return;
    }
    sample.current = finding.sink;
    current.after[state.tuple.place].insert(sample);
  }

  void isDroppedBy(ProtocolId /*constraint*/) override {}
  void begins() override { current = {}; }

  // The states of a stack summary stand for many, and cannot be named.
  void ends(const Run &run) override {
    if (run.strategy.kind == Strategy::Summaries ||
        analysis.alphabet.constraints().optimistic)
      return;
    current.name = nameOf(analysis, run.subject, run.subjectSighting);
    current.hasStandingObject = run.subject || !analysis.property.hasObject();
    current.isCutShort = run.gaveUpPath || run.ranOutOfBudget;
    current.variables = constrainedVariables(analysis);
    observations[run.subject] = std::move(current);
  }

  /// The last run for each subject.
  llvm::MapVector<TermId, Observation> observations;

private:
  Sample sampleOf(const Object &object) const {
    Sample sample{{}, object.acceptor, object.entry, object.current};
    if (object.kind == Object::Created && object.identity)
      sample.maker = analysis.terms[object.identity].origin().node().value_or(
          sample.maker);
    return sample;
  }

  /// The engine goes from `first` to `last` in one step.
  void spread(const Sample &sample, Vertex first, Vertex last) {
    for (std::vector<Vertex> pending{first}; !pending.empty();) {
      const Vertex vertex = pending.back();
      pending.pop_back();
      if (!current.before[vertex].insert(sample).second)
        continue;
      if (vertex != last)
        llvm::append_range(pending, cfg.graph().successors(vertex));
      else if (cfg.nodeOf(vertex).as<Exit>() &&
               cfg.graph().hasEdge(vertex, ExpandedCfg::End))
        current.before[ExpandedCfg::End].insert(sample);
    }
  }

  Analysis &analysis;
  const ExpandedCfg &cfg;
  Observation current;
};

/// One object of an observation, begun in one state.
struct Track {
  const Observation *observation;
  std::string name;
  Sample kind;

  bool owns(const Sample &sample) const {
    return sample.acceptor
               ? std::tie(sample.maker, sample.acceptor, sample.entry) ==
                     std::tie(kind.maker, kind.acceptor, kind.entry)
               : observation->hasStandingObject;
  }
};

std::string nameOfMade(Program &program, const Sample &sample) {
  const Node &node = program.body(sample.maker.first)[sample.maker.second];
  return fmt::format("from line {}", program.source().position(node.span).line);
}

/// An unknown caller may leave an object in any state. Shown is the first one
/// in which no event fails, or else the first of all.
std::vector<Track> tracksOf(Program &program, const Observation &observation) {
  std::map<Sample, bool> fails;
  for (const Samples &samples : llvm::make_second_range(observation.after))
    for (const Sample &sample : samples)
      if (sample.acceptor)
        fails[{sample.maker, sample.acceptor, sample.entry}] |= sample.isBad;
  std::vector<Track> tracks;
  for (const auto &[kind, isBad] : fails) {
    if (tracks.empty() || tracks.back().kind.maker != kind.maker)
      tracks.push_back(
          {&observation,
           kind.maker.first ? nameOfMade(program, kind) : observation.name,
           kind});
    else if (!isBad && fails.at(tracks.back().kind))
      tracks.back().kind = kind;
  }
  return tracks;
}

void addTrack(Analysis &analysis, const Track &track, bool isNamed,
              const TaskGraph &task, FlowGraph &flow) {
  const StateNames names(analysis.property, *track.kind.acceptor);
  for (auto [index, node] : llvm::enumerate(flow.nodes)) {
    const auto &side = node.events.empty() && index != FlowGraph::Start
                           ? track.observation->before
                           : track.observation->after;
    const auto samples = side.find(task.stopsOf(index).front());
    if (samples == side.end())
      continue;
    std::vector<Configuration> states;
    for (const Sample &sample : samples->second)
      if (track.owns(sample)) {
        states.push_back(sample.acceptor ? sample.current : track.kind.entry);
        node.isBad |= sample.isBad;
      }
    if (!states.empty())
      node.states.push_back((isNamed ? track.name + ": " : "") +
                            names.describe(std::move(states)));
  }
}

Picture::Lines captionFor(llvm::ArrayRef<Track> tracks) {
  Picture::Lines caption;
  std::set<std::string> variables;
  bool isCutShort = false;
  for (const Track &track : tracks) {
    Acceptor &acceptor = *track.kind.acceptor;
    if (track.kind.entry != acceptor.start())
      caption.push_back(fmt::format("{} is taken to be {} at the start",
                                    track.name,
                                    acceptor.describe(track.kind.entry)));
    variables.insert(track.observation->variables.begin(),
                     track.observation->variables.end());
    isCutShort |= track.observation->isCutShort;
  }
  if (!variables.empty())
    caption.push_back("the states are those under " +
                      describeConstraints(variables));
  if (isCutShort)
    caption.emplace_back("more states arise than are shown");
  return caption;
}

} // namespace

Picture::Lines addStates(Analysis &analysis, const Root &root,
                         const TaskGraph &task, FlowGraph &flow) {
  StateWatcher watcher(analysis, task.cfg());
  judgeGuided(analysis, root, watcher);
  std::vector<Track> tracks;
  for (const auto &[subject, observation] : watcher.observations)
    llvm::append_range(tracks, tracksOf(analysis.program, observation));
  for (const Track &track : tracks)
    addTrack(analysis, track, analysis.property.hasObject(), task, flow);
  return captionFor(tracks);
}

} // namespace pathverify
