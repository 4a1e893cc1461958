// What all the roots of one property share.
#pragma once

#include "constraints/Solver.h"
#include "engine/Guide.h"
#include "graph/ResultUse.h"
#include "graph/TraceFlowGraph.h"
#include "rules/Options.h"

namespace pathverify {

/// The threads that a root starts, as far as one property cares.
enum class Company : uint8_t { None, Quiet, Eventful };

/// An object that a function meets and has not made.
struct GivenObject {
  TermId identity;
  /// The state that all its events leave as it is, if there is one.
  Configuration restsIn;
};

struct Analysis {
  Analysis(Program &program, const RuleSet &rules, const Options &options,
           ProtocolId property, Terms &terms, Solver &solver)
      : program(program), rules(rules), options(options), propertyId(property),
        property(rules[property]), terms(terms), solver(solver),
        calls(program, rules, property),
        alphabet(program, calls, this->property.hasObject()),
        graph(program, alphabet,
              options.variableConstraints ? property : ProtocolId()) {}

  /// As opposed to a callee that is judged alone.
  bool isRoot(FunctionId function) const {
    return llvm::any_of(program.roots, [&](const Root &root) {
      return root.function == function;
    });
  }

  Program &program;
  const RuleSet &rules;
  const Options &options;
  ProtocolId propertyId;
  const Protocol &property;
  Terms &terms;
  Solver &solver;
  CallGraph calls;
  Alphabet alphabet;
  TraceFlowGraph graph;
  /// Variables that have held a created object which was not being followed.
  llvm::DenseSet<CellId> handleVariables;
  /// Of the current root's objects, as far as they have been met.
  llvm::DenseMap<TermId, uint32_t> traits;
  /// Functions that are proved to nest properly by themselves, wherever they
  /// are called, and large ones of which that could not be told.
  llvm::DenseSet<FunctionId> neutral, undecided;
  /// Spent on the current root while memory was followed thoroughly.
  size_t thoroughVisits = 0;
  /// Of the current root.
  Company company = Company::None;
  /// Its threads are known to keep to objects of their own.
  bool areTasksApart = false;
  /// For each task that does, the others that it uses.
  llvm::DenseMap<FunctionId, std::optional<std::vector<GivenObject>>>
      borrowings;
  /// How many roots have run out of budget.
  unsigned exhaustedRoots = 0;
  /// For the current root: the functions in which events were seen on objects,
  /// by the base of their addresses. Empty while that is not known of all
  /// paths.
  llvm::DenseMap<TermId, llvm::DenseSet<FunctionId>> scenes;
  llvm::DenseMap<const Call *, ResultUse> resultUses;
  Guide *guide = nullptr;
};

} // namespace pathverify
