#include "bind/GivenCalls.h"

#include "bind/Names.h"
#include "bind/WrittenCall.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace pathverify::binding {

/// Whether the arguments as written are all that a call passes, and by value.
static bool hasPlainCalls(const FunctionDecl &callee) {
  return !isa<CXXMethodDecl>(callee) &&
         !callee.getReturnType()->isRecordType() &&
         llvm::none_of(callee.parameters(), [](const ParmVarDecl *parameter) {
           return parameter->getType()->isReferenceType();
         });
}

const GivenCalls::Meaning &GivenCalls::possibleFor(const FunctionDecl &callee) {
  const auto [entry, isNew] = possible.try_emplace(callee.getCanonicalDecl());
  Meaning &meaning = entry->second;
  if (!isNew || !hasPlainCalls(callee))
    return meaning;
  for (const FunctionName &name : namesOf(callee)) {
    if (name.isFortified)
      continue;
    for (const Clause &clause : patterns.calls.find(name.text))
      if (clause.pattern->needsWrittenCall() &&
          canMean(*clause.pattern, callee))
        meaning.clauses.push_back(clause);
    for (const CallRole *rule : patterns.callRoles.find(name.text))
      if (canMean(rule->role, rule->pattern.name, callee))
        meaning.roles.push_back(rule);
  }
  return meaning;
}

bool GivenCalls::matches(const CallPattern &pattern, StringRef objectName,
                         const CallExpr &call) {
  const WrittenCall written{{call.getArgs(), call.getNumArgs()},
                            pattern,
                            objectName,
                            context,
                            constants};
  return written.hasArity() &&
         (!pattern.given || written.shows(*pattern.given));
}

void GivenCalls::bindFormat(const Clause &clause, const CallExpr &call,
                            const Signature &signature,
                            std::vector<Binding> &bindings) {
  CallPattern one = *clause.pattern;
  const CallPattern::Format format = std::exchange(one.format, {});
  const clang::Expr &written = *call.getArg(one.arguments.size() - 1);
  const auto *literal = dyn_cast<StringLiteral>(written.IgnoreParenCasts());
  if (!literal || !literal->isOrdinary()) {
    if (call.getNumArgs() > one.arguments.size())
      bindings.push_back(
          {.protocol = clause.protocol, .effect = Binding::Hides});
    return;
  }
  for (const char letter : literal->getString()) {
    if (StringRef(format.skipped).contains(letter) ||
        one.arguments.size() == call.getNumArgs())
      continue;
    one.arguments.push_back({.kind = ArgumentPattern::Object});
    if (StringRef(format.letters).contains(letter))
      binder.bindGiven({clause.protocol, clause.effect, clause.event, &one},
                       signature, bindings);
    one.arguments.back() = {};
  }
}

FunctionId GivenCalls::standIn(const CallExpr &call, const Meaning &meaning) {
  const FunctionDecl &callee = *call.getDirectCallee();
  const Signature signature = signatureOf(callee, false);
  Function function{.name = qualifiedNameOf(callee),
                    .resultType = signature.result};
  for (const CallRole *rule : meaning.roles)
    function.play(rule->role);
  // It mutes the call for these properties, so it needs all their patterns.
  const auto isMuted = [&](const Clause &clause) {
    return llvm::any_of(meaning.clauses, [&](const Clause &given) {
      return given.protocol == clause.protocol;
    });
  };
  for (const Clause &clause : meaning.clauses)
    if (clause.pattern->format.letters.empty())
      binder.bindGiven(clause, signature, function.bindings);
    else
      bindFormat(clause, call, signature, function.bindings);
  for (const FunctionName &name : namesOf(callee))
    for (const Clause &clause : patterns.calls.find(name.text))
      if (isMuted(clause) && canMean(*clause.pattern, callee))
        binder.bind(clause, signature, true, function.bindings);
  binder.normalise(function);
  return program.add(std::move(function));
}

/// Whether `given` is about an argument that is no constant.
static bool isLeftOpen(const CallPattern &pattern, const CallExpr &call,
                       const ASTContext &context) {
  return llvm::any_of(llvm::zip(pattern.arguments, call.arguments()),
                      [&](const auto &pair) {
                        const auto &[named, written] = pair;
                        return named.kind == ArgumentPattern::Name &&
                               pattern.given->mentions(named.name) &&
                               !written->isEvaluatable(context);
                      });
}

const SourceEvent *GivenCalls::at(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || possibleFor(*callee).empty())
    return nullptr;
  const auto [entry, isNew] = events.try_emplace(&call);
  SourceEvent &event = entry->second;
  if (!isNew)
    return event.function ? &event : nullptr;

  Meaning meaning = possibleFor(*callee);
  std::erase_if(meaning.clauses, [&](const Clause &clause) {
    return !matches(*clause.pattern, rules[clause.protocol].objectName, call);
  });
  bool mayExit = false;
  std::erase_if(meaning.roles, [&](const CallRole *rule) {
    const bool isMeant = matches(rule->pattern, {}, call);
    mayExit |= !isMeant && rule->role == Role::Exits &&
               isLeftOpen(rule->pattern, call, context);
    return !isMeant;
  });
  if (meaning.empty() && !mayExit)
    return nullptr;
  event.function = standIn(call, meaning);
  if (mayExit && meaning.roles.empty())
    program[event.function].play(Role::MayExit);
  llvm::append_range(event.arguments, call.arguments());
  llvm::append_range(event.argumentCopies, call.arguments());
  return &event;
}

} // namespace pathverify::binding
