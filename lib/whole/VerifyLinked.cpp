#include "whole/VerifyLinked.h"

#include "engine/SummaryTable.h"
#include "whole/Digests.h"
#include "whole/Record.h"
#include "whole/Silences.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>

namespace pathverify {
namespace {

/// Those that are on, and that some function has an event of.
std::set<ProtocolId> propertiesToJudge(LinkedProgram &linked,
                                       const Options &options) {
  std::set<ProtocolId> properties;
  for (const FunctionId function : linked.allFunctions())
    for (const Binding &binding : linked.program[function].bindings)
      if (const Protocol &protocol = linked.rules.merged[binding.protocol];
          !protocol.isConstraint && !options.disables(protocol.name))
        properties.insert(binding.protocol);
  // Threads may wait for each other without any lock.
  for (const auto [index, protocol] :
       llvm::enumerate(linked.rules.merged.protocols))
    if (protocol.isAcyclic && !options.disables(protocol.name))
      properties.emplace(index);
  return properties;
}

class CachedJudgements {
public:
  CachedJudgements(LinkedProgram &linked, const Options &options, Cache &cache)
      : rules(linked.rules.merged), cache(cache),
        context(digestOf("judgement", static_cast<unsigned>(options.method),
                         options.variableConstraints, options.budget,
                         options.loops)) {
    if (cache.isOn())
      digests.emplace(linked);
    for (const RuleSet &set : linked.rules.sets)
      for (const auto [index, part] : llvm::enumerate(set.texts))
        context = digestOf(context, index, part.text);
  }

  Judgement recall(ProtocolId property, FunctionId root,
                   llvm::function_ref<Judgement()> judge) {
    ++asked;
    if (!digests)
      return judge();
    const Digest key =
        digestOf(context, property.index,
                 digests->ofRoot(root, !rules[property].perThread));
    const Digest wideKey = digestOf(key, digests->ofAllRoots());
    for (const Digest each : {key, wideKey})
      if (std::optional<Judgement> known =
              readRecord(cache.load(each).value_or(""))) {
        ++found;
        return std::move(*known);
      }
    Judgement judgement = judge();
    cache.store(judgement.restsOnOthers ? wideKey : key,
                writeRecord(judgement));
    return judgement;
  }

  std::atomic<unsigned> asked = 0, found = 0;

private:
  const RuleSet &rules;
  Cache &cache;
  /// Of all that every judgement depends on.
  Digest context;
  std::optional<Digests> digests;
};

} // namespace

Results verifyLinked(LinkedProgram &linked, const Options &options,
                     const Caveats &caveats, const ProgramCheck &check,
                     ProgramFindings &findings) {
  const llvm::BitVector wanted = includedRoots(linked);
  CachedJudgements judgements(linked, options, check.cache);
  Results results;
  std::mutex mutex;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(check.jobs));
  for (const ProtocolId property : propertiesToJudge(linked, options))
    pool.async([&, property] {
      const RuleSet rules = independentCopy(linked.rules);
      TraceFlowGraph graph(linked.program);
      SummaryTable summaries;
      Analysis analysis(linked.program, rules, options, property, graph,
                        summaries);
      Results own = verifyProperty(
          analysis, wanted,
          [&](const Root &root, auto judge) {
            return judgements.recall(property, root.function, judge);
          },
          [&](const Root &root, Result &result) {
            caveats.apply(root.function, property, result);
          });
      const std::lock_guard lock(mutex);
      results.merge(own);
    });
  pool.wait();
  findings.judgements += judgements.asked;
  findings.judgementsFromCache += judgements.found;
  return results;
}

} // namespace pathverify
