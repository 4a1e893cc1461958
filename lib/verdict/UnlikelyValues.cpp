#include "verdict/UnlikelyValues.h"

#include "constraints/Values.h"
#include "graph/ResultUse.h"
#include "transfer/Events.h"

namespace pathverify {

static bool actsOnNumber(Analysis &analysis, FunctionId function,
                         int64_t number) {
  Program &program = analysis.program;
  return llvm::any_of(program.body(function).nodes, [&](const Node &node) {
    const auto *call = node.as<Call>();
    return call && call->callee &&
           llvm::any_of(
               bindingsAt(analysis, *call, call->callee),
               [&](const Binding *each) {
                 if (!each->object || program[each->object].op != Op::Argument)
                   return false;
                 const Expr &passed =
                     program[call->arguments[program[each->object].value]
                                 .value];
                 return passed.op == Op::Constant && passed.value == number;
               });
  });
}

/// Whether a new number is lost only if it equals one that the code knows, as
/// in `if (fd != target) { dup2(fd, target); close(fd); }`.
static bool needsKnownNumber(Search &search, const Witness &witness) {
  Terms &terms = search.run.terms;
  const TermId handle = witness.finding.object;
  if (witness.finding.kind != Finding::Lost ||
      terms[handle].kind != Term::Handle || terms[handle].type.isPointer)
    return false;
  const auto equatesIt = [&](TermId test, FunctionId function) {
    const Term &term = terms[test];
    if (!term.is(Op::Equal) || (identityOf(terms, term.left) == handle) ==
                                   (identityOf(terms, term.right) == handle))
      return false;
    const auto number = terms.constantValue(term.right);
    return !number || actsOnNumber(search.run.analysis, function, *number);
  };
  return llvm::any_of(search.pathTo(witness.last), [&](const Step &step) {
    return llvm::any_of(step.choices.tests, [&](TermId test) {
      return equatesIt(test, step.function);
    });
  });
}

/// Whether a callee ends the object and returns what unseen code gives, as in
/// `close(fd); return fail();`, and the path goes on by a test of that.
static bool trustsErrorValue(Search &search, const Witness &witness) {
  Run &run = search.run;
  if (!run.analysis.hasHandles || witness.finding.kind != Finding::BadEvent)
    return false;
  llvm::SmallVector<Site> makers;
  FunctionId lastUser;
  for (const Step &step : search.pathTo(witness.last)) {
    for (const TermId test : step.choices.tests)
      for (const TermId leaf : run.terms.leaves(test))
        if (run.terms[leaf].kind == Term::Symbol &&
            llvm::is_contained(makers, run.terms[leaf].origin()))
          return true;
    const FunctionId callee = step.choices.callee;
    if (step.choices.concerns(witness.finding.object))
      lastUser = step.function;
    else if (callee && step.function == lastUser &&
             !run.program[callee].hasBody &&
             !run.program[callee].inSystemHeader &&
             useOfResult(run.program, run.program.body(step.function),
                         step.node) == ResultUse::Returned)
      makers.push_back({step.function, step.node});
  }
  return false;
}

bool needsUnlikelyValue(Search &search, const Witness &witness) {
  return needsKnownNumber(search, witness) || trustsErrorValue(search, witness);
}

} // namespace pathverify
