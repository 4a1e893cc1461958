// What all the roots of one property share.
#pragma once

#include "constraints/Solver.h"
#include "engine/CalleeSummaries.h"
#include "engine/Guide.h"
#include "engine/Neutrals.h"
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
  static constexpr unsigned MaxExhaustedFunctions = 24;

  Analysis(Program &program, const RuleSet &rules, const Options &options,
           ProtocolId property, Terms &terms, Solver &solver)
      : program(program), rules(rules), options(options), propertyId(property),
        property(rules[property]), terms(terms), solver(solver),
        calls(program, rules, property),
        alphabet(program, calls, this->property.hasObject()),
        graph(program, alphabet,
              options.variableConstraints ? property : ProtocolId()) {
    for (const Root &root : program.roots)
      roots.insert(root.function);
  }

  /// As opposed to a callee that is judged alone.
  bool isRoot(FunctionId function) const { return roots.contains(function); }
  /// So many searches have failed that the rest would mostly fail too, and in
  /// the same callees. From then on callees are judged first, and briefly,
  /// unless that has been done for the summaries.
  bool isStrained() const {
    return !summaries && exhaustedFunctions >= MaxExhaustedFunctions;
  }
  /// How many tuples one function may visit.
  size_t budget() const;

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
  Neutrals neutral;
  /// Large functions of which that could not be told.
  llvm::DenseSet<FunctionId> undecided;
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
  /// Likewise, with the callees that were judged alone.
  unsigned exhaustedFunctions = 0;
  /// For the current root: the functions in which events were seen on objects,
  /// by the base of their addresses. Empty while that is not known of all
  /// paths.
  llvm::DenseMap<TermId, llvm::DenseSet<FunctionId>> scenes;
  llvm::DenseMap<const Call *, ResultUse> resultUses;
  IdSet<FunctionId> roots;
  Guide *guide = nullptr;
  /// Null if every callee with events is to be searched.
  CalleeSummaries *summaries = nullptr;
  /// The tuples visited for the current root.
  size_t visits = 0;
};

} // namespace pathverify
