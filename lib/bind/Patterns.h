// The patterns of all protocols, by the names that they match.
#pragma once

#include "bind/NameIndex.h"
#include "bind/Names.h"
#include "bind/PatternBinder.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace pathverify::binding {

struct Patterns {
  Patterns(const RuleSet &rules, const clang::ASTContext &context,
           clang::Preprocessor &preprocessor);

  NameIndex<Clause> calls;
  /// By the attribute's name.
  NameIndex<Clause> attributes;
  /// By the name of the field or the global that is read or written.
  NameIndex<Clause> accesses;
  /// By the name of a root that begins or returns, or of a field that holds it.
  NameIndex<Clause> boundaries;
  NameIndex<const RoleRule *> roles;
  NameIndex<const CallRole *> callRoles;
  NameIndex<const NamePattern *> entries;
  FieldNames fieldNames;
};

/// Whether a rule can mean `decl`: a pack means a library's functions only.
bool canMean(const CallPattern &pattern, const clang::FunctionDecl &decl);
bool canMean(Role role, const NamePattern &name,
             const clang::FunctionDecl &decl);

} // namespace pathverify::binding
