// Checking a file again after an edit. A change goes up the call graph only as
// far as it changes summaries, and the roots that it does not reach stay quiet.
#pragma once

#include "driver/SummaryDigest.h"
#include "extract/Extract.h"
#include "verdict/Verify.h"

#include <set>
#include <unordered_map>

namespace pathverify {

/// What one check of a file leaves to the next. Functions are known by digests
/// of their names.
struct EditMemory {
  struct Function {
    Digest code = 0;
    /// By property; under none if it has no events.
    std::map<ProtocolId, SummaryDigest> summaries;
  };

  /// The front sets this; it must change when a precompiled header does.
  Digest headers = 0;
  /// Of all that bears on every function.
  Digest context = 0;
  std::unordered_map<Digest, Function> functions;
  std::set<Digest> rootsWithWarnings;
  bool hasWarningOnOrder = false;
};

/// Like `verify`, for warnings alone: a root that stays quiet gets no result.
Results verifyEdited(clang::ASTContext &context, Extraction &extraction,
                     const RuleSet &rules, const Options &options,
                     const llvm::BitVector &wanted, EditMemory &memory);

} // namespace pathverify
