// The patterns of all protocols, by the names that they match.
#pragma once

#include "bind/NameIndex.h"
#include "bind/PatternBinder.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace pathverify::binding {

struct Patterns {
  Patterns(const RuleSet &rules, clang::Preprocessor &preprocessor);

  NameIndex<Clause> calls;
  /// By the attribute's name.
  NameIndex<Clause> attributes;
  NameIndex<const RoleRule *> roles;
  NameIndex<const CallRole *> callRoles;
  NameIndex<const NamePattern *> entries;
};

/// Whether a rule can mean `decl`: a pack means a library's functions only.
bool canMean(const CallPattern &pattern, const clang::FunctionDecl &decl);
bool canMean(Role role, const NamePattern &name,
             const clang::FunctionDecl &decl);

} // namespace pathverify::binding
