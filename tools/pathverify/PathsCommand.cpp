// `pathverify paths`: lists a function's paths, each with its verdict.
#include "InspectionArguments.h"
#include "report/Visible.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

class PathsCommand : public Command {
public:
  PathsCommand()
      : Command("paths", "List a function's paths, each with its verdict") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    if (llvm::Error error = subject.requireFunction())
      return error;
    if (loops > PathListing::MaxInsertions)
      return llvm::createStringError("--loops may be at most " +
                                     llvm::Twine(PathListing::MaxInsertions));
    PathListing listing;
    if (llvm::Error error =
            subject.inspect(flags, [&](const Inspection &inspection) {
              return listPaths(inspection, loops).moveInto(listing);
            }))
      return error;
    VisibleLines out(llvm::outs());
    print(listing, out);
    return listing.isViolated || listing.count(PathVerdict::Rejected) != 0
               ? ExitStatus::Warnings
               : ExitStatus::Clean;
  }

private:
  InspectionArguments subject{subcommand, "loops"};
  cl::opt<unsigned> loops{
      "loops", cl::desc("The most loops to insert into a path; 1 by default"),
      cl::value_desc("K"), cl::init(1), cl::sub(subcommand)};
};

} // namespace

std::unique_ptr<Command> makePathsCommand() {
  return std::make_unique<PathsCommand>();
}

} // namespace pathverify
