#include "verdict/NestingPaths.h"

#include "engine/Search.h"
#include "engine/StatePropagation.h"
#include "verdict/PathDoubts.h"
#include "verdict/Story.h"

#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

/// Many paths lead to a lock, and any one will do.
constexpr size_t NestingWidth = 16, NarrowWidth = 2;
constexpr unsigned MaxDoubtfulSearches = 2;

/// Whether the path compares the two locks, or what is read from beside each.
static bool comparesThem(const Terms &terms, llvm::ArrayRef<TermId> conditions,
                         TermId first, TermId second) {
  const auto hasOwnLeaf = [&](TermId test, TermId lock, TermId other) {
    return llvm::any_of(terms.leaves(lock), [&](TermId leaf) {
      return !terms.contains(other, leaf) && terms.contains(test, leaf);
    });
  };
  return llvm::any_of(conditions, [&](TermId test) {
    while (terms[test].is(Op::Equal) && terms.constantValue(terms[test].right))
      test = terms.unconverted(terms[test].left);
    return !terms[test].is(Op::Equal) && hasOwnLeaf(test, first, second) &&
           hasOwnLeaf(test, second, first);
  });
}

static std::optional<NestingPath> tell(Search &search, const Witness &witness,
                                       const Nesting &nesting) {
  Run &run = search.run;
  const Path path = search.pathTo(witness.last);
  const TermId held = witness.finding.object;
  const TermId taken = path.back().choices.outcomes.back().object;
  std::vector<TermId> conditions = search.conditionsOf(witness);
  // A null pointer stands for a lock that is switched off.
  for (const TermId lock : {held, taken})
    if (run.terms[lock].type.isPointer)
      conditions.push_back(run.terms.negate(run.terms.isZero(lock)));
  if (witness.doubt != Doubt::None ||
      (staysInClass(nesting) &&
       comparesThem(run.terms, conditions, held, taken)) ||
      run.solver().check(conditions) != Solver::Answer::Possible ||
      doubtAbout(search, witness) != Doubt::None)
    return std::nullopt;
  Acceptor &acceptor =
      *run.analysis.automaton(witness.finding.variant).acceptor;
  const Story ofHeld(run.analysis, path, held, acceptor, acceptor.start());
  const Story ofTaken(run.analysis, path, taken, acceptor, acceptor.start());
  const size_t place = ofHeld.stepJoiningLastEvents();
  const auto nameOf = [&](const Story &story, const LockName &lock) {
    const std::string spelled = story.spellingAt(place);
    return spelled.empty() || llvm::StringRef(spelled).contains('(')
               ? describeLock(run.program, lock)
               : spelled;
  };
  NestingPath found{ofHeld.warning(place, "", acceptor.start()),
                    nameOf(ofHeld, nesting.held),
                    nameOf(ofTaken, nesting.taken.lock)};
  found.violation.automaton = {};
  for (TraceStep &step : found.violation.trace) {
    step.state.clear();
    if (!step.event.empty())
      step.note = "'" + step.event + "' happens to " + found.held + " here";
  }
  const Position end = ofHeld.positionOf(ofHeld.lastUserStep());
  std::vector<TraceStep> &trace = found.violation.trace;
  if (!trace.empty() && trace.back().note == Story::EndNote)
    trace.pop_back();
  trace.push_back({end, "", "waiting for " + found.taken});
  return found;
}

std::optional<NestingPath> NestingPaths::find(const OrderEdge &edge) {
  Analysis &analysis = *edge.analysis;
  const FunctionId origin = edge.nesting.origin;
  // Most nestings within a class keep an order that the graph cannot see.
  const bool isDoubtful = staysInClass(edge.nesting);
  const Summary &summary =
      analysis.summaries.summaryOf(analysis, {origin, analysis.propertyId});
  for (const Nesting &own : summary.locking.nestings) {
    if (own.origin != origin || !own.taken.waits || own.isAscending ||
        own.held.declared != edge.nesting.held.declared ||
        own.taken.lock.declared != edge.nesting.taken.lock.declared ||
        !own.held.mayBe(edge.nesting.held) ||
        !own.taken.lock.mayBe(edge.nesting.taken.lock))
      continue;
    // Edges that differ only in their gates have the same paths.
    const auto [known, isNew] = searched.try_emplace(
        {&summary, own.held.identity, own.taken.lock.identity,
         own.held.declared.inner, own.taken.lock.declared.inner});
    if (known->second)
      return known->second;
    if (!isNew ||
        (isDoubtful && ++doubtfulSearches[origin] > MaxDoubtfulSearches))
      continue;
    const llvm::TimeTraceScope scope("pathverify nesting",
                                     analysis.program[origin].name);
    Search search(analysis, {origin}, isDoubtful ? NarrowWidth : NestingWidth);
    Run &run = search.run;
    const std::vector<TermId> ids = unpack(summary.terms, run.terms, run.cells);
    Locking wanted{{}, {own}};
    wanted.mapTerms(
        [&](TermId packed) { return packed ? ids[packed.index] : packed; });
    run.wanted = wanted.nestings.front();
    run.focus = {Focus::All};
    const size_t budget = isDoubtful ? allowanceFor(analysis, origin)
                                     : budgetFor(analysis, origin);
    search.explore(budget);

    for (size_t index = 0; index < search.witnesses.size(); ++index)
      if (search.witnesses[index].finding.kind == Finding::Nested)
        if (auto found = tell(search, search.witnesses[index], edge.nesting))
          return known->second = found;
  }
  return std::nullopt;
}

} // namespace pathverify
