// The bindings of the linked functions. Each file has bound its own rules and
// annotations, with all its source at hand. Those are joined here, and the
// rules that a function's files did not see are bound from its stored forms.
#pragma once

#include "bind/PatternBinder.h"
#include "link/ProgramRules.h"
#include "llvm/ADT/SmallBitVector.h"
#include <map>
#include <set>

namespace pathverify {

/// A name that a rule has and that a file dissolved without knowing the rule.
/// The events of the protocol in that file are not known.
struct BlindSpot {
  const LinkedFile *file = nullptr;
  /// None for a `sync` rule, which concerns every property.
  ProtocolId protocol;
  std::string name;
};

class LateBinder {
public:
  LateBinder(llvm::ArrayRef<LinkedFile> files, const ProgramRules &rules,
             Program &program);

  /// `declared` has the function as each entry of `entity` knows it.
  void bind(const Entity<StoredFunction> &entity,
            llvm::ArrayRef<Function> declared, Function &function);
  bool isEntry(const Entity<StoredFunction> &entity) const;

  std::vector<BlindSpot> blindSpots() const;
  /// These two once all functions are bound.
  std::vector<PatternUse> patternUses() const;
  llvm::Error takeErrors() { return mistakes.take(); }

private:
  /// A rule that some of the rule sets lack.
  template <class Rule> struct Late {
    Rule rule;
    llvm::SmallBitVector seenBy;

    bool isNewTo(const Entity<StoredFunction> &entity) const {
      return llvm::none_of(entity.entries, [&](const auto &entry) {
        return seenBy[entry.file->ruleSet];
      });
    }
  };
  using Entry = Entity<StoredFunction>::Entry;

  void findLateClauses(ProtocolId id);
  void bindPatterns(const Entity<StoredFunction> &entity, Function &function);
  void bindAnnotations(const Entity<StoredFunction> &entity,
                       Function &function);
  std::vector<Binding> annotatedBy(const Entry &entry);
  void noteMatches(const Entity<StoredFunction> &entity,
                   const Function &function);

  llvm::ArrayRef<LinkedFile> files;
  const ProgramRules &rules;
  llvm::StringMap<binding::Constant> constants;
  binding::Mistakes mistakes;
  binding::PatternBinder binder;
  std::vector<Late<binding::Clause>> lateClauses;
  std::vector<Late<const RoleRule *>> lateRoles;
  /// The names of the functions that have each event.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> matches;
};

} // namespace pathverify
