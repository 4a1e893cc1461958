// The half of a listing that prints it.
#include "inspect/PathListing.h"

#include "report/Visible.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

using Row = std::vector<std::string>;

/// A longer cell does not push the other rows apart.
constexpr size_t MaxColumnWidth = 48;

void printTable(llvm::ArrayRef<Row> rows, llvm::raw_ostream &out) {
  std::vector<size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row))
      width = std::max(width, std::min(cell.size(), MaxColumnWidth));
  for (const Row &row : rows) {
    std::string line;
    for (const auto [width, cell] : llvm::zip(widths, row))
      if (width > 0)
        line += fmt::format("  {:<{}}", visible(cell), width);
    out << llvm::StringRef(line).rtrim() << '\n';
  }
}

std::string describe(const PathVerdict &verdict) {
  const std::string detail =
      verdict.detail.empty() ? "" : ": " + verdict.detail;
  switch (verdict.kind) {
  case PathVerdict::Accepted:
    return "accepted" + detail;
  case PathVerdict::Rejected:
    return "rejected" + detail;
  case PathVerdict::Dropped:
    return "dropped by " + verdict.detail;
  case PathVerdict::Undecided:
    break;
  }
  return "undecided" + detail;
}

class Printer {
public:
  Printer(const PathListing &listing, llvm::raw_ostream &out)
      : listing(listing), nodes(listing.graph.nodes), out(out),
        separator(nodes.back().name.size() > 1 ? " " : "") {}

  void print() {
    printNodes();
    if (!listing.sets.empty()) {
      out << "\npath sets\n";
      printSets('L', listing.sets);
    }
    printLoops();
    printPaths();
    printTotals();
    for (const std::string &line : listing.conclusion)
      out << visible(line) << '\n';
  }

private:
  std::string spell(const NodePath &path) const {
    std::vector<llvm::StringRef> names;
    for (const unsigned node : path)
      if (node > FlowGraph::End)
        names.emplace_back(nodes[node].name);
    return names.empty() ? "-" : llvm::join(names, separator);
  }

  std::string eventsOn(const NodePath &path) const {
    std::vector<llvm::StringRef> events;
    for (const unsigned node : path)
      llvm::append_range(events, nodes[node].events);
    return events.empty() ? "-" : llvm::join(events, " ");
  }

  void printNodes() {
    std::vector<Row> rows;
    for (const auto &node : llvm::drop_begin(nodes, FlowGraph::End + 1))
      rows.push_back({node.name, llvm::join(node.events, " "), node.code,
                      node.task ? listing.graph.tasks[*node.task] : "",
                      describeWhere(node)});
    out << "nodes\n";
    printTable(rows, out);
  }

  void printSets(char name, const PathSets &sets) {
    for (size_t node = FlowGraph::End + 1; node < sets.size(); ++node) {
      std::vector<std::string> paths;
      for (const NodePath &path : sets[node])
        paths.push_back(spell(path));
      if (!paths.empty())
        out << fmt::format("  {}({}) = {{{}}}\n", name, nodes[node].name,
                           fmt::join(paths, ", "));
    }
  }

  void printLoops() {
    if (listing.loops.empty())
      return;
    std::vector<Row> rows;
    for (const NodePath &loop : listing.loops)
      rows.push_back({spell(loop), eventsOn({loop.begin(), loop.end() - 1})});
    out << "\nsmall loops" << (listing.hasMoreLoops ? " (not all)\n" : "\n");
    printTable(rows, out);
    for (const auto &[node, sets] : listing.loopSets)
      if (!sets.empty()) {
        out << "\nloop sets from " << nodes[node].name << '\n';
        printSets('X', sets);
      }
  }

  void printPaths() {
    for (llvm::ArrayRef rest = listing.paths; !rest.empty();) {
      const unsigned insertions = rest.front().insertions;
      std::vector<Row> rows;
      for (; !rest.empty() && rest.front().insertions == insertions;
           rest = rest.drop_front()) {
        const PathListing::Entry &entry = rest.front();
        rows.push_back({spell(entry.path) + (entry.goesOn ? "..." : ""),
                        eventsOn(entry.path), describe(entry.verdict)});
      }
      out << "\npaths";
      if (insertions > 0)
        out << fmt::format(" with {} loop{} inserted", insertions,
                           insertions == 1 ? "" : "s");
      out << '\n';
      printTable(rows, out);
    }
  }

  void printTotals() {
    const size_t total = listing.paths.size();
    out << fmt::format("\n{} path{}: {} accepted, {} rejected, {} dropped",
                       total, total == 1 ? "" : "s",
                       listing.count(PathVerdict::Accepted),
                       listing.count(PathVerdict::Rejected),
                       listing.count(PathVerdict::Dropped));
    if (const auto undecided = listing.count(PathVerdict::Undecided))
      out << ", " << undecided << " undecided";
    out << (listing.hasMorePaths ? "; there are more than are listed\n" : "\n");
  }

  const PathListing &listing;
  const std::vector<FlowGraph::Node> &nodes;
  llvm::raw_ostream &out;
  llvm::StringRef separator;
};

} // namespace

void print(const PathListing &listing, llvm::raw_ostream &out) {
  Printer(listing, out).print();
}

} // namespace pathverify
