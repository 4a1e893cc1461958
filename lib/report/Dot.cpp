#include "report/Dot.h"

#include "report/ScratchFiles.h"
#include "report/Visible.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

using Mark = Picture::Mark;
using Shape = Picture::Shape;

/// Graphviz reads no longer line in a string, and takes hours over more nodes.
constexpr size_t MaxLabelLineLength = 400;
constexpr size_t MaxNodesToLayOut = 3000;

/// Graphviz reads escapes such as `\N` in a label, and entities such as `&lt;`.
std::string quoted(llvm::ArrayRef<std::string> lines) {
  std::string label = "\"";
  for (const auto [index, line] : llvm::enumerate(lines)) {
    label += index == 0 ? "" : "\\n";
    for (const char byte :
         visible(llvm::StringRef(line).take_front(MaxLabelLineLength)))
      label += byte == '&'    ? "&amp;"
               : byte == '"'  ? "\\\""
               : byte == '\\' ? "\\\\"
                              : std::string(1, byte);
    label += line.size() > MaxLabelLineLength ? "..." : "";
  }
  return label + '"';
}

llvm::StringRef styleOf(Shape shape) {
  switch (shape) {
  case Shape::Step:
    return "";
  case Shape::End:
    return R"(, style="rounded,filled", fillcolor="#eceff3")";
  case Shape::State:
    return ", shape=ellipse";
  case Shape::AcceptingState:
    break;
  }
  return ", shape=ellipse, peripheries=2";
}

llvm::StringRef styleOf(Mark mark) {
  return mark == Mark::Failing
             ? R"(, color="#c0272d", fontcolor="#c0272d", penwidth=2)"
             : "";
}

void printNodes(const Picture &picture, std::optional<unsigned> group,
                llvm::raw_ostream &out) {
  for (const auto [index, node] : llvm::enumerate(picture.nodes))
    if (node.group == group)
      out << (group ? "    n" : "  n") << index
          << " [label=" << quoted(node.text) << styleOf(node.shape)
          << styleOf(node.mark) << "];\n";
}

void printEdge(const Picture::Edge &edge, llvm::raw_ostream &out) {
  out << "  n" << edge.from << " -> n" << edge.to
      << " [label=" << quoted(edge.text) << styleOf(edge.mark);
  if (edge.isBetweenTasks)
    out << R"(, style=dashed, color="#2563c9", constraint=false)";
  out << "];\n";
}

llvm::Error runDot(llvm::StringRef input, llvm::StringRef output) {
  const llvm::ErrorOr<std::string> dot = llvm::sys::findProgramByName("dot");
  if (!dot)
    return llvm::createStringError(
        "SVG needs the program 'dot' of Graphviz, which is not on the PATH");
  if (llvm::sys::ExecuteAndWait(*dot, {"dot", "-Tsvg"}, std::nullopt,
                                {input, output, std::nullopt}) != 0)
    return llvm::createStringError(*dot + " could not lay the picture out");
  return llvm::Error::success();
}

} // namespace

std::string asDot(const Picture &picture) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "digraph pathverify {\n"
      << "  graph [label=" << quoted(picture.caption)
      << ", labelloc=t, fontname=Helvetica, fontsize=12, pad=0.2"
      << (picture.startState ? ", rankdir=LR" : "") << "];\n"
      << "  node [shape=box, fontname=Helvetica, fontsize=11, "
         "margin=\"0.2,0.07\"];\n"
      << "  edge [fontname=Helvetica, fontsize=10];\n";
  printNodes(picture, std::nullopt, out);
  for (const auto [index, name] : llvm::enumerate(picture.groups)) {
    out << "  subgraph cluster_" << index << " {\n"
        << "    graph [label=" << quoted(name) << ", color=\"#9aa4b2\"];\n";
    printNodes(picture, index, out);
    out << "  }\n";
  }
  if (picture.startState)
    out << "  start [shape=point, label=\"\"];\n"
        << "  start -> n" << *picture.startState << ";\n";
  for (const Picture::Edge &edge : picture.edges)
    printEdge(edge, out);
  out << "}\n";
  return text;
}

llvm::Expected<std::string> asSvg(const Picture &picture) {
  if (picture.nodes.size() > MaxNodesToLayOut)
    return llvm::createStringError(
        fmt::format("the picture has {} nodes, and SVG is made of at most {}; "
                    "ask for DOT, or name a smaller function",
                    picture.nodes.size(), MaxNodesToLayOut));
  return throughScratchFiles(asDot(picture), runDot);
}

} // namespace pathverify
