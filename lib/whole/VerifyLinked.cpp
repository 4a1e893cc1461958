#include "whole/VerifyLinked.h"

#include "whole/CachedWork.h"
#include "whole/FileFaults.h"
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

} // namespace

Results verifyLinked(LinkedProgram &linked, const Options &options,
                     const Caveats &caveats, const ProgramCheck &check,
                     ProgramFindings &findings) {
  const llvm::BitVector wanted = includedRoots(linked);
  const Digest context = digestOfContext(linked, options);
  const std::vector<FileFault> faults =
      findFileFaults(linked, options, check, context);
  std::optional<CachedWork> cached;
  if (check.cache.isOn())
    cached.emplace(linked, context, check.cache);
  const auto passes = [&]() -> PassMemory & { return cached->passes(); };
  std::atomic<unsigned> judgements = 0;
  Results results;
  std::mutex mutex;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(check.jobs));
  for (const ProtocolId property : propertiesToJudge(linked, options))
    pool.async([&, property] {
      const RuleSet rules = independentCopy(linked.rules);
      TraceFlowGraph graph(linked.program);
      const std::unique_ptr<SummaryTable> summaries =
          cached ? std::make_unique<KeptSummaries>(passes)
                 : std::make_unique<SummaryTable>();
      Analysis analysis(linked.program, rules, options, property, graph,
                        *summaries);
      analysis.calls.enterFromRoots();
      const auto recall = [&](const Root &root, auto judge) {
        ++judgements;
        return cached ? cached->recall(property, root.function, judge)
                      : judge();
      };
      const auto judgeAll = [&] {
        return judgeRoots(analysis, wanted, recall);
      };
      Results own = cached && analysis.property.isAcyclic
                        ? cached->recallAll(property, judgeAll)
                        : judgeAll();
      addFileFaults(linked, analysis, faults, own);
      for (auto &[key, result] : own)
        caveats.apply(linked.program.roots[key.first].function, property,
                      result);
      judgeSites(analysis, own);
      const std::lock_guard lock(mutex);
      results.merge(own);
    });
  pool.wait();
  findings.judgements += judgements;
  if (cached)
    cached->close(findings);
  return results;
}

} // namespace pathverify
