// Events that no call in the source stands for: accesses to fields and globals,
// what thread-safety attributes demand of a lock, and the two ends of a root.
// Each gets a function, which the extractor calls in the right place.
#pragma once

#include "bind/Binder.h"
#include "bind/Patterns.h"

#include "clang/AST/Type.h"

#include <map>

namespace pathverify::binding {

/// An event on a lock that an attribute names.
struct LockCheck {
  FunctionId function;
  /// Over the arguments of a call; for a field, argument 0 is its structure.
  ExprId lock;
  const clang::Expr *written = nullptr;
};
using LockChecks = llvm::SmallVector<LockCheck, 1>;

struct AccessEvents {
  /// They are given the structure, for a field, and then the value written.
  FunctionId reads, writes;
  /// For a use that may lead to accesses which are not followed.
  FunctionId escapes, escapesGuard, escapesCall;
  LockChecks guardedReads, guardedWrites, pointeeReads, pointeeWrites;
  /// For a reference through which it may be read or written.
  LockChecks guardedLoans, pointeeLoans;
  /// The escapes of what a static's initialiser points to.
  std::vector<FunctionId> ofTargets;

  std::vector<FunctionId> all() const;
};

struct CallEvents {
  /// Around a call, and where the function's own body begins.
  LockChecks before, after, onEntry;
  /// For a call that may or may not be of this function.
  FunctionId unsure;

  std::vector<FunctionId> all() const;
};

class ImpliedEvents {
public:
  ImpliedEvents(const clang::ASTContext &context, const Patterns &patterns,
                PatternBinder &binder, Program &program, Storage &storage);

  /// Both are null if there are none.
  const AccessEvents *ofAccessTo(const clang::ValueDecl &decl);
  const CallEvents *ofCallTo(const clang::FunctionDecl &decl);
  /// Whether a file that uses `decl` has events for that alone.
  bool mayBeEvent(const clang::Decl &decl) const;

  /// For a copy or a fill of a whole structure whose fields have events.
  const SourceEvent *ofWholeAccess(const clang::Stmt &statement);

  bool hasBoundaries() const { return !patterns.boundaries.empty(); }
  /// What stands for that end of `root`, which `holders` may point to; none if
  /// no pattern names it.
  FunctionId ofBoundary(const clang::FunctionDecl &root,
                        llvm::ArrayRef<const clang::FieldDecl *> holders,
                        bool isPointedTo, CallPattern::Form end);

private:
  FunctionId add(Function function);
  FunctionId hiding(std::string why, llvm::ArrayRef<Clause> clauses);
  void addChecks(LockChecks &checks, llvm::StringRef attribute,
                 const clang::NamedDecl &about, const clang::Expr *lock,
                 const Signature &signature);
  void addRuleEvents(const clang::ValueDecl &decl, AccessEvents &events);
  void addGuards(const clang::ValueDecl &decl, AccessEvents &events);
  void addTargets(const clang::VarDecl &variable, AccessEvents &events);
  FunctionId escapeOf(const clang::FieldDecl &field);
  FunctionId escapeOfPart(clang::QualType type);
  FunctionId escapeOfPointee(const clang::Expr &pointer);
  FunctionId escapeOfAlternatives(const clang::ValueDecl &member);

  const clang::ASTContext &context;
  const Patterns &patterns;
  PatternBinder &binder;
  Program &program;
  Storage &storage;
  /// False if no field can have a guard, since the attributes are never spelt.
  bool mayHaveGuards;
  std::map<const clang::Decl *, std::optional<AccessEvents>> accesses;
  std::map<const clang::Decl *, std::optional<CallEvents>> calls;
  std::map<FunctionId, SourceEvent> wholeAccesses;
  std::map<std::pair<const clang::Decl *, CallPattern::Form>, FunctionId>
      boundaries;
};

} // namespace pathverify::binding
