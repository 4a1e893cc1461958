// Runs the binder on a small source and puts what it says into words.
#pragma once

#include "rules/LoadRules.h"
#include <gmock/gmock.h>
#include <map>
#include <string>
#include <vector>

namespace pathverify {

using Lines = std::vector<std::string>;

struct Bound {
  /// By qualified name, as in "p.open on a0 if (result == 0)". Overloads add
  /// to one list; functions without bindings are missing.
  std::map<std::string, Lines> functions;
  std::map<std::string, Role> roles;
  Lines entries;
  /// In source order, as in "LOCK(m) at CallExpr: p.lock on a0".
  Lines statements;
  /// The variables and fields that have any trait.
  Lines withTraits;
  /// As in "line:column: text".
  Lines errors;
  std::vector<InlineRules> inlineRules;
  bool mayHaveEvents = false;

  Lines operator[](const std::string &name) const {
    const auto found = functions.find(name);
    return found == functions.end() ? Lines() : found->second;
  }
};

Bound bindC(const std::string &rules, const std::string &code,
            const Lines &flags = {});
Bound bindCxx(const std::string &rules, const std::string &code);

/// A property `p(c)` or, for `withEvents`, `p` that allows everything.
std::string withObject(const std::string &clauses);
std::string withEvents(const std::string &clauses);

} // namespace pathverify
