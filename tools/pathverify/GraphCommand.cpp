// `pathverify graph`: draws one stage of the method.
#include "InspectionArguments.h"
#include "report/Dot.h"
#include "report/OutputFile.h"
#include "llvm/Support/Path.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

class GraphCommand : public Command {
public:
  GraphCommand()
      : Command("graph", "Draw a function's graph, or an automaton") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    if (stage < Stage::Automaton)
      if (llvm::Error error = subject.requireFunction())
        return error;
    if (format.getNumOccurrences() == 0 &&
        !llvm::is_contained({"", ".dot", ".gv", ".svg"},
                            llvm::sys::path::extension(output)))
      return llvm::createStringError(
          "'" + output +
          "' ends in neither .dot nor .svg; rename it, or give --format");
    Picture picture;
    if (llvm::Error error =
            stage == Stage::Order
                ? subject.drawOrder(flags).moveInto(picture)
                : subject.inspect(flags, [&](const Inspection &inspection) {
                    return drawStage(inspection, stage).moveInto(picture);
                  }))
      return error;
    llvm::Expected<std::string> text =
        wantsSvg() ? asSvg(picture) : asDot(picture);
    if (!text)
      return text.takeError();
    if (llvm::Error error = writeOutputFile(
            output, [&](llvm::raw_ostream &out) { out << *text; }))
      return error;
    return ExitStatus::Clean;
  }

private:
  enum class Format : uint8_t { Dot, Svg };

  bool wantsSvg() const {
    return format.getNumOccurrences() != 0 ? format == Format::Svg
                                           : output.ends_with(".svg");
  }

  InspectionArguments subject{subcommand};
  cl::opt<Stage> stage{
      "stage", cl::desc("What to draw"), cl::init(Stage::Tfg),
      cl::sub(subcommand),
      cl::values(clEnumValN(Stage::Cfg, "cfg", "The control-flow graph"),
                 clEnumValN(Stage::Rcfg, "rcfg", "That, refined to its events"),
                 clEnumValN(Stage::Tfg, "tfg",
                            "The trace-flow graph of all tasks (the default)"),
                 clEnumValN(Stage::Automaton, "automaton", "The property"),
                 clEnumValN(Stage::Order, "order",
                            "The order of the locks in a file or a folder"))};
  cl::opt<Format> format{
      "format", cl::desc("By default svg if -o ends so, and else dot"),
      cl::sub(subcommand),
      cl::values(clEnumValN(Format::Dot, "dot", "For Graphviz"),
                 clEnumValN(Format::Svg, "svg", "Laid out by Graphviz"))};
  cl::opt<std::string> output{"o", cl::desc("Write the picture to this file"),
                              cl::value_desc("file"), cl::init("-"),
                              cl::sub(subcommand)};
};

} // namespace

std::unique_ptr<Command> makeGraphCommand() {
  return std::make_unique<GraphCommand>();
}

} // namespace pathverify
