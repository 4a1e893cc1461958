// Calls that mean more than their function does, because of how they are
// written: `vTaskDelete(NULL)`, `error(1, ...)`. Like the expansion of a macro,
// each gets a function that stands for it.
#pragma once

#include "bind/Binder.h"
#include "bind/Patterns.h"
#include <map>

namespace clang {
class CallExpr;
} // namespace clang

namespace pathverify::binding {

class GivenCalls {
public:
  GivenCalls(const clang::ASTContext &context, const RuleSet &rules,
             const Patterns &patterns, Constants &constants,
             PatternBinder &binder, Program &program)
      : context(context), rules(rules), patterns(patterns),
        constants(constants), binder(binder), program(program) {}

  /// Null unless a pattern with `given` matches the call.
  const SourceEvent *at(const clang::CallExpr &call);

private:
  /// What may apply to some calls of a function, or does to one.
  struct Meaning {
    std::vector<Clause> clauses;
    std::vector<const CallRole *> roles;

    bool empty() const { return clauses.empty() && roles.empty(); }
  };

  const Meaning &possibleFor(const clang::FunctionDecl &callee);
  bool matches(const CallPattern &pattern, llvm::StringRef objectName,
               const clang::CallExpr &call);
  void bindFormat(const Clause &clause, const clang::CallExpr &call,
                  const Signature &signature, std::vector<Binding> &bindings);
  FunctionId standIn(const clang::CallExpr &call, const Meaning &meaning);

  const clang::ASTContext &context;
  const RuleSet &rules;
  const Patterns &patterns;
  Constants &constants;
  PatternBinder &binder;
  Program &program;
  llvm::DenseMap<const clang::FunctionDecl *, Meaning> possible;
  /// Its elements never move.
  std::map<const clang::CallExpr *, SourceEvent> events;
};

} // namespace pathverify::binding
