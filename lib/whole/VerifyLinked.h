// The walk of `verify` over a linked program, with a task for each property.
// Tasks share only what never changes, so none depends on which ran before.
#pragma once

#include "verdict/Verify.h"
#include "whole/Caveats.h"
#include "whole/CheckPrograms.h"

namespace pathverify {

/// Leaves out excluded roots and disabled properties. Adds to the counts of
/// `findings`.
Results verifyLinked(LinkedProgram &linked, const Options &options,
                     const Caveats &caveats, const ProgramCheck &check,
                     ProgramFindings &findings);

} // namespace pathverify
