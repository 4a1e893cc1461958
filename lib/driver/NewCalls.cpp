#include "driver/NewCalls.h"

#include "bind/Names.h"
#include "driver/FixSites.h"
#include "extract/StatementWalk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <map>

namespace pathverify {

namespace {

struct Operand {
  clang::Expr *value;
  std::string text;
};

class CallMaker {
public:
  CallMaker(const clang::FunctionDecl &function, const Violation &violation)
      : context(function.getASTContext()), sources(context.getSourceManager()),
        place(locationOf(violation.position)),
        object(nameOfForgotten(violation)) {
    walkStatements(function.getBody(), [&](const clang::Stmt &statement) {
      if (const auto *call = llvm::dyn_cast<clang::CallExpr>(&statement);
          call && hasEventAt(violation, *call))
        addOperandsOf(*call);
      else if (const auto *read =
                   llvm::dyn_cast<clang::ImplicitCastExpr>(&statement);
               read && read->getCastKind() == clang::CK_LValueToRValue)
        add(*read, false);
    });
  }

  /// One for each operand, since two variables may have the same name.
  std::vector<NewCall> callsOf(const clang::FunctionDecl &releaser) const {
    if (releaser.isTemplated() || releaser.isDeleted() ||
        releaser.getReturnType()->isPointerType() ||
        !releaser.getIdentifier() || releaser.getNumParams() > 1 ||
        !sources.isBeforeInTranslationUnit(
            releaser.getFirstDecl()->getLocation(), place))
      return {};
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&releaser);
    if (method && method->isInstance())
      return callsOfMethod(*method);
    const std::string name = binding::qualifiedNameOf(releaser);
    if (releaser.param_empty())
      return {{callOn(releaser, {}), name + "()"}};
    std::vector<NewCall> calls;
    for (const Operand &operand : operands)
      if (context.hasSameUnqualifiedType(operand.value->getType(),
                                         releaser.getParamDecl(0)->getType()))
        calls.push_back(
            {callOn(releaser, operand.value), name + "(" + operand.text + ")"});
    return calls;
  }

private:
  bool hasEventAt(const Violation &violation,
                  const clang::CallExpr &call) const {
    return llvm::any_of(violation.trace, [&](const TraceStep &step) {
      const clang::SourceLocation at = locationOf(step.position);
      return at == call.getExprLoc() ||
             at == sources.getFileLoc(call.getBeginLoc());
    });
  }

  void addOperandsOf(const clang::CallExpr &call) {
    // A helper may have another name for the object than the caller.
    for (const clang::Expr *argument : call.arguments())
      add(*argument, argument->getType()->isPointerType());
    if (const auto *member = llvm::dyn_cast<clang::CXXMemberCallExpr>(&call))
      add(*member->getImplicitObjectArgument(), true);
  }

  void add(const clang::Expr &value, bool mayHaveOtherName) {
    const llvm::StringRef text = clang::Lexer::getSourceText(
        clang::CharSourceRange::getTokenRange(value.getSourceRange()), sources,
        context.getLangOpts());
    const bool isNamed =
        text.ltrim('&') == object ||
        (text.ends_with("]") && text.rsplit('[').first == object);
    if (!text.empty() && (isNamed || mayHaveOtherName) &&
        !value.HasSideEffects(context))
      operands.insert(isNamed ? operands.begin() : operands.end(),
                      {const_cast<clang::Expr *>(&value), text.str()});
  }

  clang::CallExpr *callOn(const clang::FunctionDecl &callee,
                          llvm::ArrayRef<clang::Expr *> arguments) const {
    auto *name = clang::DeclRefExpr::Create(
        context, {}, {}, const_cast<clang::FunctionDecl *>(&callee), false,
        place, callee.getType(), clang::VK_LValue);
    return clang::CallExpr::Create(context, name, arguments,
                                   callee.getCallResultType(),
                                   clang::VK_PRValue, place, {});
  }

  std::vector<NewCall> callsOfMethod(const clang::CXXMethodDecl &method) const {
    std::vector<NewCall> calls;
    for (const Operand &operand : operands) {
      const clang::QualType type = operand.value->getType();
      if (!method.param_empty() || method.getAccess() != clang::AS_public ||
          type->getPointeeOrArrayElementType()->getAsCXXRecordDecl() !=
              method.getParent())
        continue;
      auto *member = clang::MemberExpr::CreateImplicit(
          context, operand.value, type->isPointerType(),
          const_cast<clang::CXXMethodDecl *>(&method), context.BoundMemberTy,
          clang::VK_PRValue, clang::OK_Ordinary);
      calls.push_back({clang::CXXMemberCallExpr::Create(
                           context, member, {}, method.getCallResultType(),
                           clang::VK_PRValue, place, {}),
                       operand.text + (type->isPointerType() ? "->" : ".") +
                           method.getName().str() + "()"});
    }
    return calls;
  }

  clang::ASTContext &context;
  const clang::SourceManager &sources;
  clang::SourceLocation place;
  llvm::StringRef object;
  std::vector<Operand> operands;
};

} // namespace

std::vector<NewCall> newReleasesFor(const clang::FunctionDecl &function,
                                    const Violation &violation,
                                    llvm::ArrayRef<std::string> releasers,
                                    llvm::StringRef opener) {
  const CallMaker maker(function, violation);
  std::multimap<unsigned, NewCall> byDistance;
  for (const llvm::StringRef name : releasers)
    if (const auto *releaser = llvm::dyn_cast_or_null<clang::FunctionDecl>(
            binding::lookUp(name, function.getASTContext()));
        releaser && releaser->getCanonicalDecl() != function.getCanonicalDecl())
      for (NewCall &call : maker.callsOf(*releaser))
        byDistance.emplace(name.edit_distance(opener), std::move(call));
  const auto calls = llvm::make_second_range(byDistance);
  return {calls.begin(), calls.end()};
}

} // namespace pathverify
