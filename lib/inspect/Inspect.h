// The method made visible: the graphs of one function, and its paths.
#pragma once

#include "inspect/PathListing.h"
#include "model/Program.h"
#include "rules/Options.h"

namespace pathverify {

/// The names are as a user gives them; see Lookup.h.
struct Inspection {
  Program &program;
  const RuleSet &rules;
  const Options &options;
  std::string function;
  std::string property;
};

enum class Stage : uint8_t { Cfg, Rcfg, Tfg, Automaton, Order };

/// The automaton needs no function. For `Order`, see whole/DrawOrder.h.
llvm::Expected<Picture> drawStage(const Inspection &inspection, Stage stage);

/// With up to `insertions` loops in each path.
llvm::Expected<PathListing> listPaths(const Inspection &inspection,
                                      unsigned insertions);

} // namespace pathverify
