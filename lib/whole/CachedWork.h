// What the cache has for one linked program. Any number of threads may use it.
#pragma once

#include "driver/KeptSummaries.h"
#include "verdict/VerifyProperty.h"
#include "whole/CheckPrograms.h"
#include "whole/Digests.h"

namespace pathverify {

/// Of the rules and options, on which all that is cached depends.
Digest digestOfContext(const LinkedProgram &linked, const Options &options);

class CachedWork {
public:
  CachedWork(LinkedProgram &linked, Digest context, Cache &cache)
      : linked(linked), cache(cache), context(context), parts(linked),
        digests(linked, parts) {}

  /// Both return what `judge` would. The second is for a property whose roots
  /// are judged all at once.
  Judgement recall(ProtocolId property, FunctionId root,
                   llvm::function_ref<Judgement()> judge);
  Results recallAll(ProtocolId property, llvm::function_ref<Results()> judge);

  /// They are read when they are first needed.
  PassMemory &passes();

  /// Stores the passes, and adds to the counts of `findings`.
  void close(ProgramFindings &findings);

private:
  Digest keyOfPasses() const;

  LinkedProgram &linked;
  Cache &cache;
  Digest context;
  Parts parts;
  Digests digests;
  std::atomic<unsigned> found = 0;
  std::once_flag once;
  std::optional<PassMemory> memory;
};

} // namespace pathverify
