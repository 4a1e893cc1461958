// Names, call patterns and their conditions.
#pragma once

#include "rules/RuleSet.h"
#include "rules/TokenReader.h"

namespace pathverify {

/// Where patterns stand, which decides what they may say.
struct PatternScope {
  enum Use : uint8_t {
    ForEvent,
    ForOwnership,
    ForTrait,
    ForRole,
    ForGiven,
    ForLink
  };
  Use use = ForEvent;
  /// Empty in a protocol without an object.
  llvm::StringRef objectName;
  llvm::ArrayRef<Trait> traits;
  llvm::StringRef ownerName;
};

/// One or more, with commas between. Each is a qualified name, or a string that
/// is a glob.
std::vector<NamePattern> parseNames(TokenReader &in);

/// Reads patterns with `|` between them, and appends them to `patterns`.
void parsePatterns(TokenReader &in, const PatternScope &scope,
                   std::vector<CallPattern> &patterns);

/// The condition after `ignore`.
Condition parseIgnored(TokenReader &in, llvm::StringRef objectName);

/// The name of a trait that is already declared.
TraitId parseTraitName(TokenReader &in, llvm::ArrayRef<Trait> traits);

/// Appends `added`, which calls the object `from`, to patterns that call it
/// `to`.
llvm::Error appendRenamed(std::vector<CallPattern> &patterns,
                          std::vector<CallPattern> added, llvm::StringRef from,
                          llvm::StringRef to);

} // namespace pathverify
