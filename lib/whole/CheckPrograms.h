// The entry for whole programs: what a linker would be given in, verdicts out.
#pragma once

#include "link/LinkedProgram.h"
#include "report/Assemble.h"
#include "report/Proofs.h"
#include "whole/Cache.h"

namespace pathverify {

struct ProgramCheck {
  LinkOptions linking;
  /// Each `NAME[=VALUE]`. They override the `option` rules.
  std::vector<std::string> settings;
  /// The number of threads; 0 is one for each core.
  unsigned jobs = 0;
  Cache &cache;
  WatchList watchList;
};

struct ProgramFindings {
  /// One for each program. Their `folder` is not filled in.
  std::vector<UnitReport> units;
  /// What the user should know was not seen.
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      notes;
  /// Each `entry` of the rules, and whether some program defines it.
  std::map<std::pair<Position, std::string>, bool> entries;
  /// Of one property in one root.
  unsigned judgements = 0, judgementsFromCache = 0;
  /// Over one function, to make a summary. Counted only with a cache.
  unsigned passes = 0, passesFromCache = 0;
};

llvm::Expected<ProgramFindings> checkPrograms(llvm::ArrayRef<Input> inputs,
                                              const ProgramCheck &check);

} // namespace pathverify
