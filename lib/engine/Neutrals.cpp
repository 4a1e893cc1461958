#include "engine/Neutrals.h"

#include "automata/PushdownAutomaton.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Whether an event means the same whatever is open already.
static bool isBalance(const Protocol &property) {
  const PushdownAutomaton *automaton = property.acceptor->asPushdown();
  return automaton && !property.hasObject() &&
         automaton->diagram().states.size() == 1;
}

Neutrals::Neutrals(Analysis &analysis)
    : analysis(analysis),
      applies(isBalance(analysis.property) &&
              analysis.options.method == Options::Method::Auto &&
              llvm::none_of(analysis.rules.protocols, [](const Protocol &each) {
                return each.isConstraint;
              })) {}

const Ruling &Neutrals::judgeAlone(FunctionId function) {
  if (const auto known = rulings.find(function); known != rulings.end())
    return known->second;
  Ruling ruling = judgeRoot(analysis, {function, Root::Callable});
  if (ruling.isNeutral)
    analysis.neutral.insert(function);
  else if (ruling.ranOutOfBudget)
    analysis.undecided.insert(function);
  return rulings[function] = std::move(ruling);
}

void Neutrals::judgeCallees(FunctionId root) {
  std::vector<std::pair<FunctionId, std::vector<FunctionId>>> open;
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
    auto &[function, callees] = open.back();
    if (!callees.empty()) {
      const FunctionId callee = callees.back();
      callees.pop_back();
      begin(callee);
      continue;
    }
    if (function != root)
      judgeAlone(function);
    open.pop_back();
  }
}

Ruling Neutrals::judge(const Root &root) {
  if (!applies)
    return judgeRoot(analysis, root);
  judgeCallees(root.function);
  return root.kind == Root::Callable ? judgeAlone(root.function)
                                     : judgeRoot(analysis, root);
}

} // namespace pathverify
