#include "engine/Rulings.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Footprints.h"
#include "engine/Targets.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

static bool isBalance(const Protocol &property) {
  const PushdownAutomaton *automaton = property.acceptor->asPushdown();
  return automaton && property.variants.empty() && automaton->isBalance();
}

static bool isViolated(const Ruling &ruling) {
  return ruling.result && ruling.result->verdict == Verdict::Violated;
}

Rulings::Rulings(Analysis &analysis)
    : analysis(analysis),
      passesOverNeutrals(
          isBalance(analysis.property) &&
          analysis.options.method == Options::Method::Auto &&
          llvm::none_of(analysis.rules.protocols, [](const Protocol &each) {
            return each.isConstraint;
          })) {}

bool Rulings::judgesBottomUp() const {
  return analysis.isStrained() ||
         (passesOverNeutrals && !analysis.property.hasObject());
}

void Rulings::judgeMember(FunctionId function) {
  const Ruling ruling = judgeRoot(analysis, {function, Root::Callable});
  // What was found while its callees were taken to be neutral still stands if
  // they are meant to be.
  if (Ruling &known = rulings[function];
      !(analysis.property.neutral && isViolated(known) &&
        ruling.leavesPathsOpen))
    known = ruling;
  if (ruling.isNeutral)
    return;
  const bool isOpen = ruling.result->verdict == Verdict::Inconclusive ||
                      ruling.result->verdict == Verdict::Tested;
  if (isOpen && (ruling.ranOutOfBudget || !isSmall(analysis, function)))
    analysis.undecided.insert(function);
  analysis.neutral.erase(function);
}

// Those that are neutral when they take each other to be are so, by induction
// on the depth of the calls.
void Rulings::judgeCycle(llvm::ArrayRef<FunctionId> members) {
  for (const FunctionId function : members)
    if (passesOverNeutrals && !analysis.calls.reach(function).makesObjects)
      analysis.neutral.insert(function);
  llvm::DenseMap<FunctionId, llvm::DenseSet<FunctionId>> premises;
  for (bool isSettled = false; !std::exchange(isSettled, true);)
    for (const FunctionId function : members) {
      const auto known = premises.find(function);
      if (analysis.undecided.contains(function) ||
          (known != premises.end() && analysis.neutral.includes(known->second)))
        continue;
      analysis.neutral.takeUsed();
      judgeMember(function);
      premises[function] = analysis.neutral.takeUsed();
      isSettled = false;
    }
}

void Rulings::judgeBottomUp(FunctionId root) {
  std::vector<std::pair<FunctionId, std::vector<FunctionId>>> open;
  std::vector<FunctionId> done;
  const auto begin = [&](FunctionId function) {
    if (!begun.insert(function).second ||
        !analysis.calls.isSearched(function) ||
        !analysis.calls.leadsToEvents(function))
      return;
    const Outline &outline = analysis.program.outline(function);
    llvm::append_range(open.emplace_back(function, outline.callees).second,
                       outline.mentions);
  };
  for (begin(root); !open.empty();) {
    if (std::vector<FunctionId> &callees = open.back().second;
        !callees.empty()) {
      const FunctionId callee = callees.back();
      callees.pop_back();
      begin(callee);
      continue;
    }
    const FunctionId function = done.emplace_back(open.back().first);
    open.pop_back();
    const auto isInCycle = [&](FunctionId other) {
      return analysis.calls.areInOneCycle(function, other);
    };
    if (!open.empty() && isInCycle(open.back().first))
      continue;
    const auto first = llvm::find_if(done, isInCycle);
    judgeCycle({&*first, static_cast<size_t>(done.end() - first)});
    done.erase(first, done.end());
  }
}

const Ruling &Rulings::judgeAlone(FunctionId function) {
  if (!rulings.contains(function) && judgesBottomUp())
    judgeBottomUp(function);
  if (!rulings.contains(function))
    rulings[function] = judgeRoot(analysis, {function, Root::Callable});
  return rulings[function];
}

bool Rulings::hasVerifiedCaller(FunctionId function) {
  return llvm::any_of(rulings, [&](const auto &entry) {
    const auto &[caller, ruling] = entry;
    return ruling.result && ruling.result->verdict == Verdict::Verified &&
           llvm::is_contained(analysis.program.outline(caller).callees,
                              function);
  });
}

void Rulings::addViolationsOfCallees(FunctionId root, Result &result) {
  std::vector<FunctionId> callees = searchedCallees(analysis, root);
  std::erase_if(callees, [&](FunctionId callee) {
    return callee == root || analysis.program[callee].inSystemHeader;
  });
  for (const FunctionId callee : callees)
    judgeAlone(callee);
  // A caller that is proved right shows that it knows what it is doing.
  for (const FunctionId callee : callees)
    if (isViolated(rulings[callee]) && !hasVerifiedCaller(callee))
      for (const Violation &violation : rulings[callee].result->violations)
        addViolation(result, violation);
}

Ruling Rulings::judge(const Root &root) {
  if (judgesBottomUp())
    judgeBottomUp(root.function);
  Ruling ruling = root.kind == Root::Callable ? judgeAlone(root.function)
                                              : judgeRoot(analysis, root);
  // A callee's stray opener shows far away, if another fault does not hide it.
  const bool mayHideFaults =
      (root.kind == Root::Callable
           ? ruling.leavesPathsOpen &&
                 analysis.options.method == Options::Method::Auto
           : ruling.ranOutOfBudget) ||
      (passesOverNeutrals && !analysis.property.hasObject() &&
       analysis.property.neutral && isViolated(ruling));
  if (mayHideFaults && analysis.options.variableConstraints)
    addViolationsOfCallees(root.function, *ruling.result);
  return ruling;
}

} // namespace pathverify
