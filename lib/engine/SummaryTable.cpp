#include "engine/SummaryTable.h"

#include "engine/StatePropagation.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

/// Deeper callees are summarised first, so that the machine's stack stays
/// small.
constexpr unsigned MaxNesting = 48;
/// A recursion is given up if one summary still grows after this many rounds,
/// or if it needs this many specialised ones for each function.
constexpr unsigned MaxRounds = 16;
constexpr size_t MaxContextsPerMember = 16;

/// The functions of a cycle, each before those that it calls but for the calls
/// that close the cycle.
static std::vector<FunctionId> calleesLast(Program &program,
                                           std::vector<FunctionId> functions) {
  llvm::DenseMap<FunctionId, size_t> unseen;
  for (const auto [index, function] : llvm::enumerate(functions))
    unseen[function] = index;
  std::vector<FunctionId> order;
  std::vector<std::pair<FunctionId, std::vector<size_t>>> open;
  const auto enter = [&](FunctionId function) {
    if (!unseen.erase(function))
      return;
    std::vector<size_t> callees;
    for (const FunctionId callee : program.outline(function).callees)
      if (const auto found = unseen.find(callee); found != unseen.end())
        callees.push_back(found->second);
    llvm::sort(callees);
    open.emplace_back(function, std::move(callees));
  };
  for (enter(functions.front()); !open.empty();) {
    if (std::vector<size_t> &callees = open.back().second; !callees.empty()) {
      const size_t next = callees.back();
      callees.pop_back();
      enter(functions[next]);
    } else {
      order.push_back(open.back().first);
      open.pop_back();
    }
  }
  std::ranges::reverse(order);
  return order;
}

SummaryTable::Entry &SummaryTable::entryFor(const SummaryKey &key) {
  auto &alike = entries[{key.function, key.property,
                         static_cast<unsigned>(key.precision)}];
  for (const std::unique_ptr<Entry> &entry : alike)
    if (entry->key.context == key.context)
      return *entry;
  return *alike.emplace_back(std::make_unique<Entry>(key));
}

const Summary *SummaryTable::ask(Analysis &analysis, const SummaryKey &key) {
  if (depth == 0)
    return &summaryOf(analysis, key);
  Entry &entry = entryFor(key);
  if (entry.isDone)
    return entry.summary.get();
  if (innermost && !entry.isOpen &&
      key.property == innermost->current->key.property &&
      key.precision == innermost->current->key.precision &&
      analysis.calls.areInOneCycle(key.function, innermost->functions.front()))
    addMember(*innermost, entry);
  if (entry.isOpen && entry.cycle && entry.cycle == innermost) {
    entry.callers.insert(innermost->current);
    return entry.summary.get();
  }
  if (entry.isOpen)
    return &strays.emplace_back(
        giveUp(analysis, key,
               "a recursion goes through a pointer that is not followed"));
  if (depth == MaxNesting)
    postponed = &entry;
  return depth < MaxNesting && solve(analysis, entry) ? entry.summary.get()
                                                      : nullptr;
}

const Summary &SummaryTable::summaryOf(Analysis &analysis,
                                       const SummaryKey &key) {
  Entry &wanted = entryFor(key);
  for (llvm::SmallVector<Entry *> pending{&wanted}; !pending.empty();) {
    Entry &entry = *pending.back();
    entry.isOpen = false;
    if (entry.isDone || solve(analysis, entry)) {
      pending.pop_back();
    } else {
      // It waits, and so must not be begun again on the way.
      entry.isOpen = analysis.calls.cycleOf(entry.key.function).empty();
      pending.push_back(postponed);
    }
  }
  return *wanted.summary;
}

/// A finer summary that cannot be had is replaced by the coarse one.
bool SummaryTable::abandon(Analysis &analysis, Entry &entry,
                           const Summary &attempt, bool isUnbounded) {
  if (entry.key.precision == Precision::Coarse) {
    entry.summary = std::make_unique<Summary>(
        giveUp(analysis, entry.key,
               isUnbounded ? "the recursion through '" +
                                 analysis.program[entry.key.function].name +
                                 "' has no finite summary"
                           : "the analysis of '" +
                                 analysis.program[entry.key.function].name +
                                 "' ran out of its budget of steps",
               isUnbounded));
    entry.summary->work = attempt.work;
    return true;
  }
  SummaryKey key = entry.key;
  key.precision = Precision::Coarse;
  Entry &coarse = entryFor(key);
  if (!coarse.isDone && !solve(analysis, coarse))
    return false;
  entry.summary = std::make_unique<Summary>(*coarse.summary);
  entry.summary->work = attempt.work;
  return true;
}

bool SummaryTable::solve(Analysis &analysis, Entry &entry) {
  const llvm::SaveAndRestore nesting(depth, depth + 1);
  const llvm::SaveAndRestore outer(innermost, static_cast<Cycle *>(nullptr));
  const FunctionId function = entry.key.function;
  if (!analysis.calls.cycleOf(function).empty() &&
      (entry.key.precision == Precision::Coarse ||
       !analysis.calls.areTangled(function, function)))
    return solveCycle(analysis, entry);
  entry.isOpen = true;
  Summarised made = pass(analysis, entry.key, nullptr, 0);
  entry.isOpen = false;
  if (made.kind == Summarised::OutOfBudget)
    return entry.isDone = abandon(analysis, entry, made.summary, false);
  entry.summary = std::make_unique<Summary>(std::move(made.summary));
  return entry.isDone = made.kind != Summarised::Postponed;
}

void SummaryTable::addMember(Cycle &cycle, Entry &entry) {
  if (entry.isDone || entry.isOpen)
    return;
  entry.summary = std::make_unique<Summary>();
  entry.isOpen = true;
  entry.cycle = &cycle;
  entry.rounds = 0;
  entry.work = 0;
  cycle.members.push_back(&entry);
  cycle.stale.insert(&entry);
}

/// Each member calls the one that was given up, so none could be proved.
bool SummaryTable::abandonRest(Analysis &analysis, Cycle &cycle,
                               const Entry &cause) {
  const std::string reason = "the analysis of the recursion through '" +
                             analysis.program[cause.key.function].name +
                             "' ran out of its budget of steps";
  for (Entry *member : cycle.members)
    if (!std::exchange(member->isDone, true))
      *member->summary = giveUp(analysis, member->key, reason);
  return true;
}

bool SummaryTable::iterate(Analysis &analysis, Cycle &cycle) {
  while (!cycle.stale.empty())
    // Those that were asked for last are the deepest callees.
    for (size_t index = cycle.members.size(); index-- > 0;) {
      Entry &member = *cycle.members[index];
      if (!cycle.stale.erase(&member) || member.isDone)
        continue;
      cycle.current = &member;
      const size_t members = cycle.members.size();
      Summarised made =
          pass(analysis, member.key, member.summary.get(), member.rounds);
      if (made.kind == Summarised::Postponed)
        return false;
      member.work += made.summary.work;
      // All the rounds of one function share its budget.
      if (member.work > budgetFor(analysis, member.key.function))
        made.kind = Summarised::OutOfBudget;
      const bool isEndless =
          made.kind == Summarised::Done &&
          (++member.rounds > MaxRounds ||
           members > MaxContextsPerMember * cycle.functions.size());
      if (made.kind == Summarised::OutOfBudget || isEndless) {
        const llvm::SaveAndRestore outside(innermost,
                                           static_cast<Cycle *>(nullptr));
        if (!abandon(analysis, member, made.summary, isEndless))
          return false;
      } else {
        *member.summary = std::move(made.summary);
      }
      member.isDone = made.kind == Summarised::OutOfBudget ||
                      made.kind == Summarised::Hopeless || isEndless;
      if (member.isDone && member.key.property &&
          analysis.calls.areTangled(member.key.function, member.key.function))
        return abandonRest(analysis, cycle, member);
      if (made.kind != Summarised::Unchanged)
        for (Entry *caller : member.callers)
          if (!caller->isDone)
            cycle.stale.insert(caller);
      if (cycle.members.size() > members)
        index = cycle.members.size();
    }
  return true;
}

bool SummaryTable::solveCycle(Analysis &analysis, Entry &entry) {
  Cycle cycle{analysis.calls.cycleOf(entry.key.function)};
  // The outcome is not to depend on which of them is asked for first.
  if (entry.key.precision == Precision::Coarse &&
      entry.key.context == Context()) {
    const auto placeOf = [&](FunctionId function) {
      return std::pair(analysis.program[function].name,
                       analysis.program[function].span);
    };
    std::vector<FunctionId> functions = cycle.functions.vec();
    llvm::sort(functions, [&](FunctionId a, FunctionId b) {
      return placeOf(a) < placeOf(b);
    });
    for (const FunctionId function :
         calleesLast(analysis.program, std::move(functions)))
      addMember(cycle, entryFor({function, entry.key.property}));
  }
  addMember(cycle, entry);
  innermost = &cycle;
  const bool isSolved = iterate(analysis, cycle);
  for (Entry *member : cycle.members) {
    member->isOpen = false;
    member->isDone = isSolved;
    member->cycle = nullptr;
    member->callers.clear();
  }
  return isSolved;
}

} // namespace pathverify
