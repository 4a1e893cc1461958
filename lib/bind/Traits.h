// Which variables and fields have which traits. The order of statements is
// ignored: what is initialised in one way anywhere has the trait everywhere.
#pragma once

#include "bind/Constants.h"
#include "bind/NameIndex.h"
#include "bind/WrittenCall.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Decl;
class Type;
class ValueDecl;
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
  /// Whether it is of a type to which some call gives a trait.
  bool mayBeGivenTo(const clang::ValueDecl &decl);

private:
  struct Rule {
    uint32_t bit = 0;
    const Trait *trait = nullptr;
    const CallPattern *pattern = nullptr;
  };
  struct CallSite;

  bool mayStartFrom(const CallPattern &pattern) const;
  void noteObjectType(const CallPattern &pattern);
  void search();
  void giveToFields(const clang::Expr &expr);
  uint32_t ofInitialiser(const clang::Expr *value) const;
  uint32_t ofDeclaration(const clang::ValueDecl &decl) const;
  bool give(const clang::ValueDecl *decl, uint32_t traits);
  bool apply(const CallSite &call);
  bool apply(const Rule &rule, const CallSite &call);
  bool answer(const Condition &question, const WrittenCall &written,
              const CallSite &call);
  bool isUsed(llvm::StringRef macroName) const;

  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  Constants &constants;
  NameIndex<Rule> calls, declarations;
  llvm::StringMap<uint32_t> initialisers;
  bool needsSearch = false;
  /// Those that have not been looked at for `objectTypes` yet.
  std::vector<const CallPattern *> unseenPatterns;
  llvm::DenseSet<const clang::Type *> objectTypes;
  /// By canonical declaration.
  llvm::DenseMap<const clang::Decl *, uint32_t> known;
};

} // namespace pathverify::binding
