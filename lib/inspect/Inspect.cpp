#include "inspect/Inspect.h"

#include "engine/SummaryTable.h"
#include "inspect/Lookup.h"
#include "inspect/PathJudge.h"
#include "inspect/StateWatcher.h"
#include "inspect/ThreadGraph.h"
#include "report/AutomatonPicture.h"
#include "report/Wording.h"
#include "verdict/VerifyProperty.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

/// One property in one root.
class Inspector {
public:
  Inspector(const Inspection &asked, ProtocolId property, Root root)
      : graph(asked.program),
        analysis(asked.program, asked.rules, asked.options, property, graph,
                 summaries),
        root(root), result(verifyRoot()) {}

  llvm::Expected<Picture> drawGraph(Stage stage) {
    if (stage == Stage::Tfg) {
      auto tasks = ThreadGraph::of(analysis, root);
      if (!tasks)
        return tasks.takeError();
      if (*tasks) {
        Picture picture = draw((*tasks)->flow());
        picture.caption = conclusion();
        return picture;
      }
    }
    llvm::Expected<ExpandedCfg> cfg = ExpandedCfg::of(analysis, root.function);
    if (!cfg)
      return cfg.takeError();
    const TaskGraph refined(analysis, *cfg, TaskGraph::Detail::Events);
    if (stage != Stage::Cfg)
      return drawTask(refined);
    TaskGraph whole(analysis, *cfg, TaskGraph::Detail::Statements);
    whole.takeLettersFrom(refined);
    return drawTask(whole);
  }

  llvm::Expected<PathListing> listPaths(unsigned insertions) {
    auto tasks = ThreadGraph::of(analysis, root);
    if (!tasks)
      return tasks.takeError();
    auto listing =
        *tasks ? (*tasks)->listRuns(insertions) : listOwnPaths(insertions);
    if (listing) {
      listing->conclusion = conclusion();
      listing->isViolated = result && !result->violations.empty();
    }
    return listing;
  }

private:
  llvm::Expected<PathListing> listOwnPaths(unsigned insertions) {
    llvm::Expected<ExpandedCfg> cfg = ExpandedCfg::of(analysis, root.function);
    if (!cfg)
      return cfg.takeError();
    const TaskGraph task(analysis, *cfg, TaskGraph::Detail::Events);
    PathListing listing = listPathsOfTask(task.flow(), insertions);
    const llvm::ArrayRef<Violation> violations =
        result ? llvm::ArrayRef(result->violations)
               : llvm::ArrayRef<Violation>();
    for (PathListing::Entry &entry : listing.paths)
      entry.verdict = judgePath(analysis, root, task, entry.path, violations);
    return listing;
  }

  /// As `check` would have it.
  std::optional<Result> verifyRoot() {
    std::vector<Root> &roots = analysis.program.roots;
    const llvm::SaveAndRestore restored(roots);
    if (!llvm::is_contained(
            llvm::map_range(roots, std::mem_fn(&Root::function)),
            root.function))
      roots.push_back(root);
    llvm::BitVector wanted;
    for (const Root &each : roots)
      wanted.push_back(each.function == root.function);
    Results own = verifyProperty(analysis, wanted);
    if (own.empty())
      return std::nullopt;
    return std::move(own.begin()->second);
  }

  Picture::Lines conclusion() const {
    if (!result)
      return {fmt::format("'{}' reaches no event of '{}'",
                          analysis.program[root.function].name,
                          analysis.property.name)};
    Picture::Lines lines{describeVerdict(*result)};
    for (const Violation &violation : result->violations)
      lines.push_back(fmt::format(
          "{}:{}: {}", llvm::sys::path::filename(violation.position.file).str(),
          violation.position.line, violation.message));
    return lines;
  }

  Picture drawTask(const TaskGraph &task) {
    FlowGraph flow = task.flow();
    const Picture::Lines notes = addStates(analysis, root, task, flow);
    Picture picture = draw(flow);
    picture.caption = conclusion();
    llvm::append_range(picture.caption, notes);
    return picture;
  }

  TraceFlowGraph graph;
  SummaryTable summaries;
  Analysis analysis;
  Root root;
  std::optional<Result> result;
};

llvm::Expected<std::unique_ptr<Inspector>> inspect(const Inspection &asked) {
  llvm::Expected<ProtocolId> property =
      findProtocol(asked.rules, asked.property);
  if (!property)
    return property.takeError();
  if (asked.rules[*property].isConstraint)
    return llvm::createStringError("'" + asked.property +
                                   "' is a constraint, not a property");
  llvm::Expected<Root> root = findRoot(asked.program, asked.function);
  if (!root)
    return root.takeError();
  if (asked.program[root->function].isNamedBy(*property))
    return llvm::createStringError("the rules of '" + asked.property +
                                   "' say what '" + asked.function +
                                   "' does, so its body is not searched");
  return std::make_unique<Inspector>(asked, *property, *root);
}

llvm::Expected<Picture> drawProtocol(const Inspection &asked) {
  llvm::Expected<ProtocolId> id = findProtocol(asked.rules, asked.property);
  if (!id)
    return id.takeError();
  const Protocol &protocol = asked.rules[*id];
  Picture picture = drawAutomaton(protocol, *protocol.acceptor);
  picture.caption.insert(picture.caption.begin(),
                         protocol.name +
                             (protocol.description.empty() ? "" : ": ") +
                             protocol.description);
  return picture;
}

} // namespace

llvm::Expected<Picture> drawStage(const Inspection &inspection, Stage stage) {
  if (stage == Stage::Automaton)
    return drawProtocol(inspection);
  auto inspector = inspect(inspection);
  if (!inspector)
    return inspector.takeError();
  return (*inspector)->drawGraph(stage);
}

llvm::Expected<PathListing> listPaths(const Inspection &inspection,
                                      unsigned insertions) {
  auto inspector = inspect(inspection);
  if (!inspector)
    return inspector.takeError();
  return (*inspector)->listPaths(insertions);
}

} // namespace pathverify
