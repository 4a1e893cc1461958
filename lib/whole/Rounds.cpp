#include "whole/Rounds.h"

#include "link/Roots.h"
#include "whole/BatchRecord.h"
#include "whole/Caveats.h"
#include "whole/Silences.h"
#include "whole/Verdicts.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>
#include <list>

namespace pathverify {
namespace {

class Rounds {
public:
  Rounds(LinkedProgram &linked, const Options &options,
         const ProgramCheck &check)
      : linked(linked), program(linked.program), options(options), check(check),
        callers(linked), pool(llvm::hardware_concurrency(check.jobs)) {}

  std::vector<Result> run(ProgramFindings &findings) {
    makeTables();
    for (unsigned round = 0;; ++round) {
      const std::vector<Batch> batches = nextBatches();
      if (batches.empty())
        break;
      judge(batches, round);
      findings.batches += batches.size();
    }
    findings.batchesFromCache += fromCache;
    const Caveats caveats(linked, callers);
    findings.notes.set_union(caveats.notes());
    return gather(caveats);
  }

private:
  struct Trial {
    std::optional<CalleeTable> table;
    Hearings hearings;
  };

  void makeTables() {
    for (const FunctionId function : linked.allFunctions())
      for (const Binding &binding : program[function].bindings)
        if (!linked.rules.merged[binding.protocol].isConstraint)
          trials[binding.protocol];
    for (auto &entry : trials)
      pool.async([&] {
        entry.second.table.emplace(linked, callers, entry.first,
                                   check.wholeSearchLimit);
      });
    pool.wait();
    if (!check.cache.isOn())
      return;
    std::vector<CallGraph *> graphs;
    for (Trial &trial : llvm::make_second_range(trials))
      graphs.push_back(&trial.table->graph);
    digests.emplace(linked, graphs);
    context = digestOfContext();
  }

  /// All that every batch of the program depends on.
  Digest digestOfContext() const {
    Digest all =
        digestOf("batch", static_cast<unsigned>(options.method),
                 options.variableConstraints, options.budget, options.loops);
    for (const RuleSet &set : linked.rules.sets)
      for (const auto [index, part] : llvm::enumerate(set.texts))
        all = digestOf(all, index, part.text);
    for (const Root &root : program.roots)
      if (root.kind != Root::Callable)
        all = digestOf(all, digests->names[root.function.index],
                       pathOf(*linked.functions[root.function.index].file));
    return all;
  }

  std::vector<Batch> nextBatches() const {
    std::vector<Batch> batches;
    for (const auto &[property, trial] : trials) {
      const LinkedFile *previous = nullptr;
      for (const Root &root : trial.table->subjects()) {
        const auto known = trial.hearings.find(root.function);
        if (known == trial.hearings.end()
                ? !trial.table->needsRuling(root)
                : trial.table->stillGives(known->second.answers))
          continue;
        const LinkedFile *file = linked.functions[root.function.index].file;
        if (std::exchange(previous, file) != file)
          batches.push_back({property, &*trial.table});
        batches.back().roots.push_back(root);
      }
    }
    return batches;
  }

  void judge(llvm::ArrayRef<Batch> batches, unsigned round) {
    std::vector<BatchOutcome> outcomes(batches.size());
    for (const size_t index : llvm::seq(batches.size()))
      pool.async(
          [&, index] { outcomes[index] = outcomeOf(batches[index], round); });
    pool.wait();
    for (auto [batch, outcome] : llvm::zip(batches, outcomes)) {
      Trial &trial = trials[batch.property];
      for (auto [root, hearing] : llvm::zip(batch.roots, outcome.hearings)) {
        trial.table->learn(root.function, hearing.ruling);
        trial.hearings[root.function] = std::move(hearing);
      }
    }
    for (Trial &trial : llvm::make_second_range(trials))
      trial.table->update();
  }

  Digest keyOf(const Batch &batch, unsigned round) const {
    const FunctionId first = batch.roots.front().function;
    Digest key = digestOf(context, round, batch.property.index,
                          batch.table->usesSummaries(),
                          pathOf(*linked.functions[first.index].file));
    for (const Root &root : batch.roots)
      key = digestOf(key, digests->names[root.function.index]);
    return key;
  }

  BatchOutcome outcomeOf(const Batch &batch, unsigned round) {
    if (!digests)
      return judgeBatch(batch, linked, options, nullptr);
    const Digest key = keyOf(batch, round);
    const auto stands = [&](const Hearing &hearing) {
      return batch.table->stillGives(hearing.answers);
    };
    if (std::optional<BatchOutcome> known =
            readRecord(check.cache.load(key).value_or(""), *digests);
        known && llvm::all_of(known->hearings, stands)) {
      ++fromCache;
      return std::move(*known);
    }
    BatchOutcome outcome = judgeBatch(batch, linked, options, &*digests);
    check.cache.store(key, writeRecord(outcome, *digests));
    return outcome;
  }

  std::vector<Result> gather(const Caveats &caveats) {
    // A list sorts stably.
    std::list<std::pair<FunctionId, Result>> all;
    for (auto &[property, trial] : trials)
      for (auto &[function, result] : verdictsOf(
               linked, options, property, *trial.table, trial.hearings)) {
        caveats.apply(function, property, result);
        all.emplace_back(function, std::move(result));
      }
    all.sort([&](const auto &first, const auto &second) {
      return isDefinedBefore(linked, first.first, second.first);
    });
    std::vector<Result> results;
    llvm::move(llvm::make_second_range(all), std::back_inserter(results));
    suppress(results, linked);
    return results;
  }

  LinkedProgram &linked;
  Program &program;
  const Options &options;
  const ProgramCheck &check;
  Callers callers;
  /// Of the properties that some function has an event of.
  std::map<ProtocolId, Trial> trials;
  std::optional<Digests> digests;
  Digest context = 0;
  std::atomic<unsigned> fromCache = 0;
  llvm::DefaultThreadPool pool;
};

} // namespace

std::vector<Result> judgeInRounds(LinkedProgram &linked, const Options &options,
                                  const ProgramCheck &check,
                                  ProgramFindings &findings) {
  return Rounds(linked, options, check).run(findings);
}

} // namespace pathverify
