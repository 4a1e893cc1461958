// Checking a file again after an edit. Every root is judged as the compiler
// judges it, but no pass or search whose outcome is known is repeated.
#pragma once

#include "extract/Extract.h"
#include "store/Digest.h"
#include "verdict/Verify.h"

namespace pathverify {

/// What one check of a file leaves to the next.
struct EditMemory {
  /// Of the rules and options that the records were made under.
  Digest context = 0;
  /// As `KeptPasses` saves them.
  std::string records;
};

/// Gives the violations that `verify` does. The reasons of undecided results
/// may name old places, so it is not for `Options::reportsProofs`.
Results verifyEdited(Extraction &extraction, const RuleSet &rules,
                     const Options &options, const llvm::BitVector &wanted,
                     EditMemory &memory);

} // namespace pathverify
