#include "driver/Edits.h"

#include "driver/FileStamps.h"
#include "driver/KeptSearches.h"
#include "verdict/Analyses.h"
#include "verdict/Rulings.h"
#include "verdict/VerifyProperty.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

static Digest digestOfContext(Program &program, const RuleSet &rules,
                              const Options &options) {
  Digest all = digestOf(digestOfOptions(program, options), rules.isPartial);
  for (const RuleText &part : rules.texts)
    all = digestOf(all, part.text);
  for (const Protocol &protocol : rules.protocols)
    all = digestOf(all, protocol.name, options.disables(protocol.name));
  return all;
}

/// Those of the properties that may ask for a summary.
static std::vector<CallGraph *> graphsAtWork(Analyses &analyses,
                                             const llvm::BitVector &wanted) {
  std::vector<CallGraph *> graphs;
  for (Analysis &analysis : analyses.all)
    for (const auto [index, root] : llvm::enumerate(analysis.program.roots))
      if ((wanted[index] || !root.isUnused) &&
          (analysis.property.isAcyclic || mayReachEvents(analysis, root))) {
        graphs.push_back(&analysis.calls);
        break;
      }
  return graphs;
}

Results verifyEdited(Extraction &extraction, const RuleSet &rules,
                     const Options &options, const llvm::BitVector &wanted,
                     EditMemory &memory) {
  Results results;
  if (wanted.none())
    return results;
  Program &program = extraction.program();
  if (const Digest context = digestOfContext(program, rules, options);
      memory.context != context)
    memory = {context};
  std::optional<PassMemory> kept;
  const auto passes = [&]() -> PassMemory & { return *kept; };
  KeptSearches work(passes);
  Analyses analyses(program, rules, options, work);
  kept.emplace(
      std::make_unique<FileStamps>(extraction, graphsAtWork(analyses, wanted)),
      memory.records);

  const llvm::SaveAndRestore<Listener *> listening(program.listener, &work);
  for (Analysis &analysis : analyses.all) {
    analysis.searches = &work;
    results.merge(verifyProperty(analysis, wanted));
  }
  if (std::optional<std::string> saved = kept->records.save())
    memory.records = std::move(*saved);
  return results;
}

} // namespace pathverify
