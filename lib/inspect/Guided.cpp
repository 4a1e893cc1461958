#include "inspect/Guided.h"

#include <fmt/format.h>

namespace pathverify {

std::optional<Result> judgeGuided(Analysis &analysis, const Root &root,
                                  Guide &guide) {
  analysis.guide = &guide;
  Ruling ruling = judgeRoot(analysis, root);
  analysis.guide = nullptr;
  return std::move(ruling.result);
}

std::string variableName(Program &program, CellId cell) {
  return program[cell].isTemporary || program[cell].kind == Cell::Pointee
             ? ""
             : program[cell].name;
}

std::set<std::string> constrainedVariables(Analysis &analysis) {
  std::set<std::string> names;
  for (const CellId cell : analysis.alphabet.constraints().variables)
    names.insert(variableName(analysis.program, cell));
  names.erase("");
  return names;
}

std::string describeConstraints(const std::set<std::string> &variables) {
  return fmt::format("the constraint{} for '{}'",
                     variables.size() == 1 ? "" : "s",
                     fmt::join(variables, "', '"));
}

} // namespace pathverify
