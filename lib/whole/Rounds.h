// Judges a linked program: in each round, the batches of all that is new or
// rests on a summary that has changed, in parallel.
#pragma once

#include "whole/CheckPrograms.h"

namespace pathverify {

/// In source order. Adds to the notes and the counts of `findings`.
std::vector<Result> judgeInRounds(LinkedProgram &linked, const Options &options,
                                  const ProgramCheck &check,
                                  ProgramFindings &findings);

} // namespace pathverify
