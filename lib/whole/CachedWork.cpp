#include "whole/CachedWork.h"

#include "whole/LinkedStamps.h"
#include "whole/Record.h"

namespace pathverify {

Digest digestOfContext(const LinkedProgram &linked, const Options &options) {
  Digest context = digestOfOptions(linked.program, options);
  for (const RuleSet &set : linked.rules.sets)
    for (const auto [index, part] : llvm::enumerate(set.texts))
      context = digestOf(context, index, part.text);
  return context;
}

/// The source of `main`, or else the first.
static std::string nameOfProgram(const LinkedProgram &linked) {
  const auto found = llvm::find_if(linked.files, [](const LinkedFile &file) {
    return llvm::any_of(file.model.functions,
                        std::mem_fn(&StoredFunction::isMain));
  });
  return linked.files.empty()
             ? ""
             : pathOf(found == linked.files.end() ? linked.files.front()
                                                  : *found);
}

Judgement CachedWork::recall(ProtocolId property, FunctionId root,
                             llvm::function_ref<Judgement()> judge) {
  const Digest key =
      digestOf("judgement", context, property.index,
               digests.ofRoot(root, !linked.rules.merged[property].perThread));
  const Digest wideKey = digestOf(key, digests.ofAllRoots());
  for (const Digest each : {key, wideKey})
    if (Judgement known; readRecord(cache.load(each).value_or(""), known)) {
      ++found;
      return known;
    }
  Judgement judgement = judge();
  cache.store(judgement.restsOnOthers ? wideKey : key, writeRecord(judgement));
  return judgement;
}

Results CachedWork::recallAll(ProtocolId property,
                              llvm::function_ref<Results()> judge) {
  const Digest key = digestOf("results", context, property.index,
                              parts.handlers, digests.ofAllRoots());
  ResultList list;
  if (!readRecord(cache.load(key).value_or(""), list)) {
    list.clear();
    for (auto &[place, result] : judge())
      list.emplace_back(place.first, std::move(result));
    cache.store(key, writeRecord(list));
  }
  Results results;
  for (auto &[root, result] : list)
    results[{root, property}] = std::move(result);
  return results;
}

Digest CachedWork::keyOfPasses() const {
  return digestOf("passes", context, nameOfProgram(linked));
}

PassMemory &CachedWork::passes() {
  std::call_once(once, [&] {
    memory.emplace(std::make_unique<LinkedStamps>(linked, parts),
                   cache.load(keyOfPasses()).value_or(""));
  });
  return *memory;
}

void CachedWork::close(ProgramFindings &findings) {
  findings.judgementsFromCache += found;
  if (!memory)
    return;
  if (const std::optional<std::string> saved = memory->records.save())
    cache.store(keyOfPasses(), *saved);
  findings.passes += memory->asked;
  findings.passesFromCache += memory->found;
}

} // namespace pathverify
