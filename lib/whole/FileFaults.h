// What the files of a program show by themselves. A search that follows callees
// into other files may spend its budget before it gets to a defect, and other
// files may blur what a function is meant to do. So each file is judged alone
// too, and its warnings stand unless the whole program proves the root, or
// another file has the half of a protocol that the root was thought to forget.
#pragma once

#include "transfer/Analysis.h"
#include "verdict/Verify.h"
#include "whole/CheckPrograms.h"

namespace pathverify {

/// A root of one file that is `violated` there.
struct FileFault {
  /// In the whole program.
  FunctionId function;
  Result result;
};

/// In the order of the files. `context` is a digest of the options and rules.
std::vector<FileFault> findFileFaults(LinkedProgram &linked,
                                      const Options &options,
                                      const ProgramCheck &check,
                                      Digest context);

/// Gives the faults of the analysis' property that `results` lack to the
/// unproved roots that lead to them.
void addFileFaults(const LinkedProgram &linked, Analysis &analysis,
                   llvm::ArrayRef<FileFault> faults, Results &results);

} // namespace pathverify
