#include "verdict/Sites.h"
#include "transfer/Events.h"
#include "verdict/Callbacks.h"

#include "llvm/ADT/MapVector.h"

namespace pathverify {

Culprits culpritsOf(Analysis &analysis, FunctionId root, const Proof &proof) {
  Program &program = analysis.program;
  const Summary &summary = *proof.summary;
  Culprits found{.areAll =
                     summary.isGivenUp || !summary.notes.tasks.empty() ||
                     !doubtAboutCallbacks(analysis, root, summary).empty()};
  const auto addBirth = [&](Site birth) {
    found.areAll |= !birth.function;
    if (birth.function)
      found.births.push_back(program.source().position(
          program.body(birth.function)[birth.node].span));
  };
  const auto addDeclared = [&](Declared declared) {
    found.areAll |= !declared.inner;
    if (declared.inner)
      found.declarations.push_back(program[declared.inner].name);
  };
  for (const Finding &finding :
       llvm::concat<const Finding>(summary.findings, summary.outcomes))
    if (!finding.object) {
      llvm::for_each(finding.births, addBirth);
      for (const CellId field : finding.declarations)
        addDeclared({field});
    } else if (const Term &object = summary.terms[finding.object.index];
               object.kind == Term::Handle && finding.kind != Finding::Outcome)
      addBirth(object.origin());
    else
      found.areAll |= finding.kind == Finding::Gap && analysis.hasHandles;
  for (const Suspect &suspect : proof.suspects)
    if (suspect.subject)
      addDeclared(summary.subjects[*suspect.subject].declared);
    else
      llvm::for_each(suspect.elements, addDeclared);
  for (const Use &use : proof.uses)
    if (!use.kinds.empty())
      addDeclared(use.subject ? use.declared : Declared());
  found.areAll |= found.births.empty() && found.declarations.empty();
  return found.areAll ? Culprits() : found;
}

namespace {

class SiteJudge {
public:
  explicit SiteJudge(Analysis &analysis)
      : analysis(analysis), program(analysis.program) {
    Acceptor &acceptor = *analysis.property.acceptor;
    for (size_t event = 0; event < analysis.property.events.size(); ++event) {
      const Transition move = acceptor.step(acceptor.start(), EventId(event));
      beginnings.push_back(
          move.kind == Transition::Moves && move.next != acceptor.start() &&
          (!analysis.property.perThread || begins(acceptor, EventId(event))));
    }
  }

  void judge(Results &results) {
    llvm::DenseSet<FunctionId> seen;
    for (auto &[key, result] : results)
      walk(program.roots[key.first].function, seen, [&](FunctionId function) {
        gather(function, result);
        return true;
      });
    for (auto &[key, result] : results)
      if (result.verdict != Verdict::Verified)
        blame(program.roots[key.first].function, result);
    for (auto &[position, entry] : entries)
      entry.owner->sites.push_back(std::move(entry.site));
  }

private:
  struct Entry {
    SiteVerdict site;
    /// Of its object; empty if that may be any.
    std::string declaration;
    Result *owner;
  };

  /// Goes on to the callees of each function for which `visit` is true.
  void walk(FunctionId root, llvm::DenseSet<FunctionId> &seen,
            llvm::function_ref<bool(FunctionId)> visit) {
    for (std::vector pending{root}; !pending.empty();) {
      const FunctionId function = pending.back();
      pending.pop_back();
      if (!analysis.calls.isSearched(function) || !seen.insert(function).second)
        continue;
      if (visit(function))
        llvm::append_range(pending, analysis.calls.eventfulCallees(function));
    }
  }

  /// A library's inline function stands for the events in its body.
  EventId beginningBy(const Call &call, FunctionId callee) {
    if (!callee || llvm::is_contained(call.mutedFor, analysis.propertyId) ||
        (analysis.calls.isSearched(callee) && !program[callee].inSystemHeader))
      return {};
    llvm::SmallBitVector events = analysis.calls.reach(callee).events;
    // A wait gives up the lock that it takes again.
    if (!analysis.calls.isSearched(callee) && !analysis.hasHandles &&
        mayFinish(analysis, callee))
      return {};
    events &= beginnings;
    return events.any() ? EventId(events.find_first()) : EventId();
  }

  /// None if the object may be any.
  CellId declarationAt(const Call &call) {
    if (analysis.hasHandles)
      return {};
    if (call.arguments.size() == 1)
      return call.arguments.front().declared.inner;
    for (const Binding *binding : bindingsAt(analysis, call, call.callee))
      if (binding->protocol == analysis.propertyId &&
          binding->place == Binding::Passed)
        if (const Expr &object = program[program.unwrapped(binding->object)];
            object.op == Op::Argument)
          return call.arguments[object.value].declared.inner;
    return {};
  }

  void gather(FunctionId function, Result &result) {
    if (program[function].inSystemHeader)
      return;
    for (const Node &node : program.body(function).nodes) {
      const auto *call = node.as<Call>();
      if (!call || node.span == Span())
        continue;
      EventId event = beginningBy(*call, call->callee);
      if (!event)
        event = beginningBy(*call, call->namedAs);
      if (!event)
        continue;
      const Position position = program.source().position(node.span);
      const CellId declared = declarationAt(*call);
      const std::string declaration = declared ? program[declared].name : "";
      Entry &entry =
          entries
              .try_emplace(
                  position,
                  SiteVerdict{analysis.property.events[event.index].name,
                              position},
                  declaration, &result)
              .first->second;
      // One macro may hold several calls.
      if (entry.declaration != declaration)
        entry.declaration.clear();
      byFunction[function].push_back(&entry);
    }
  }

  static void worsen(Entry &entry, Verdict verdict, Result &result) {
    if (verdict <= entry.site.verdict)
      return;
    entry.site.verdict = verdict;
    entry.owner = &result;
  }

  /// Whether all that begins in a call of it also ends there, and is right in
  /// whatever state the caller is.
  bool settlesItsSites(FunctionId function) {
    const Summary &summary =
        analysis.summaries.summaryOf(analysis, {function, analysis.propertyId});
    const Notes &notes = summary.notes;
    // No handle that the caller gives begins there.
    const auto isHarmless = [&](const Finding &finding) {
      return analysis.hasHandles && finding.isError() && finding.object &&
             summary.terms[finding.object.index].kind != Term::Handle;
    };
    return !summary.isGivenUp && !summary.makesObjects &&
           summary.wishes.empty() && notes.holders.empty() &&
           notes.tasks.empty() && llvm::all_of(summary.findings, isHarmless) &&
           (analysis.hasHandles ||
            llvm::none_of(summary.subjects,
                          std::mem_fn(&Subject::isLeftMoved)));
  }

  void blame(FunctionId root, Result &result) {
    const Verdict doubt = std::min(result.verdict, Verdict::Inconclusive);
    const auto doubtReached = [&](const std::string &declaration) {
      walk(root, doubted[{doubt, declaration}], [&](FunctionId function) {
        if (function != root && settlesItsSites(function))
          return false;
        for (Entry *entry : byFunction.lookup(function))
          if (declaration.empty() || entry->declaration.empty() ||
              entry->declaration == declaration)
            worsen(*entry, doubt, result);
        return true;
      });
    };
    const Culprits &culprits = result.culprits;
    if (culprits.areAll)
      doubtReached("");
    for (const Position &birth : culprits.births)
      if (const auto found = entries.find(birth); found != entries.end())
        worsen(found->second, doubt, result);
      else
        doubtReached("");
    llvm::for_each(culprits.declarations, doubtReached);
    for (const Violation &violation : result.violations)
      for (const TraceStep &step : violation.trace)
        if (const auto found = entries.find(step.position);
            found != entries.end() && !step.event.empty())
          worsen(found->second, Verdict::Violated, result);
  }

  Analysis &analysis;
  Program &program;
  /// The events that take an automaton out of its start state.
  llvm::SmallBitVector beginnings;
  std::map<Position, Entry> entries;
  llvm::DenseMap<FunctionId, std::vector<Entry *>> byFunction;
  std::map<std::pair<Verdict, std::string>, llvm::DenseSet<FunctionId>> doubted;
};

} // namespace

void addSites(Analysis &analysis, Results &results) {
  SiteJudge(analysis).judge(results);
}

} // namespace pathverify
