// The patterns of all protocols, by the names that they match.
#pragma once

#include "bind/NameIndex.h"
#include "bind/PatternBinder.h"

namespace pathverify::binding {

struct Patterns {
  Patterns(const RuleSet &rules, clang::Preprocessor &preprocessor);

  NameIndex<Clause> calls;
  /// By the attribute's name.
  NameIndex<Clause> attributes;
  NameIndex<const RoleRule *> roles;
  NameIndex<const NamePattern *> entries;
};

} // namespace pathverify::binding
