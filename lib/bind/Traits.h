// Which variables and fields have which traits. What all its initialisations
// give to a declaration, it has everywhere.
#pragma once

#include "bind/Constants.h"
#include "bind/NameIndex.h"
#include "bind/WrittenCall.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace clang {
class Decl;
class Type;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace pathverify::binding {

/// The variable or field that `expr` is, points to, or is an element of.
const clang::ValueDecl *declarationOf(const clang::Expr *expr);

class Traits {
public:
  Traits(clang::ASTContext &context, clang::Preprocessor &preprocessor,
         const RuleSet &rules, Constants &constants);

  /// As a bit set.
  uint32_t of(const clang::ValueDecl &decl);
  /// Whether only some of its initialisations give it a trait.
  bool isMixed(const clang::ValueDecl &decl);
  /// As `Binder::memberTraitsOf`.
  std::vector<std::pair<int64_t, uint32_t>>
  ofMembers(const clang::VarDecl &variable);
  /// Those that the call gives to what is no variable or field.
  uint32_t lostAt(const clang::Expr &call);
  /// Whether it is of a type to which some call gives a trait.
  bool mayBeGivenTo(const clang::ValueDecl &decl);
  /// Whether a call or an initialiser in the file says which traits it has.
  bool isSetUp(const clang::ValueDecl &decl);

private:
  struct Rule {
    uint32_t bit = 0;
    const Trait *trait = nullptr;
    const CallPattern *pattern = nullptr;
  };
  struct CallSite;
  /// What the initialisations of one thing give, and what one of them may not.
  struct Tally {
    uint32_t given = 0, withheld = 0;

    uint32_t sure() const { return given & ~withheld; }
    /// True if that adds something.
    bool add(Tally other);
  };

  bool mayStartFrom(const CallPattern &pattern) const;
  void noteObjectType(const CallPattern &pattern);
  void search();
  void giveToFields(const clang::Expr &value, const clang::VarDecl *whole,
                    int64_t offset);
  uint32_t ofInitialiser(const clang::Expr *value) const;
  uint32_t declaredFor(const clang::ValueDecl &decl) const;
  Tally &tallyOf(const clang::ValueDecl &decl);
  Tally tallyOfInitialiser(const clang::Expr &value) const;
  bool give(const clang::Expr *object, const clang::ValueDecl *decl,
            Tally traits);
  bool apply(const CallSite &call, bool withholds);
  /// What one rule makes of the call; empty if it is not about its object.
  Tally outcomeOf(const Rule &rule, const CallSite &call);
  /// The traits that `decl` has when `call` is made.
  Tally stateAt(const clang::ValueDecl &decl, uint32_t bit,
                const CallSite &call);
  bool isUsed(llvm::StringRef macroName) const;

  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  Constants &constants;
  NameIndex<Rule> calls, declarations;
  llvm::StringMap<uint32_t> initialisers;
  /// The traits of those that the file uses.
  uint32_t byInitialisers = 0;
  bool needsSearch = false, hasSearched = false;
  /// Those that have not been looked at for `objectTypes` yet.
  std::vector<const CallPattern *> unseenPatterns;
  llvm::DenseSet<const clang::Type *> objectTypes;
  /// By canonical declaration.
  llvm::DenseMap<const clang::Decl *, Tally> known;
  /// By variable and offset, with the field that lies there.
  std::map<std::pair<const clang::Decl *, int64_t>,
           std::pair<const clang::ValueDecl *, Tally>>
      members;
  llvm::DenseMap<const clang::Expr *, uint32_t> givenToUnnamed;
  /// Those that a macro initialises.
  llvm::DenseSet<const clang::Decl *> spelledOut;
  /// While `search` runs, the calls that a rule names.
  std::vector<const CallSite *> named;
};

} // namespace pathverify::binding
