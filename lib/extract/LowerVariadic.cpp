// The first arguments of a `...` become parameters, if the function takes them
// from its list by itself.
#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace pathverify {

/// The callers lose any further ones.
constexpr unsigned FollowedArguments = 4;

static const Decl *listIn(const clang::Expr &operand) {
  const auto *name = dyn_cast<DeclRefExpr>(operand.IgnoreParenImpCasts());
  return name ? name->getDecl() : nullptr;
}

static bool startsList(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && callee->getBuiltinID() != 0 &&
         llvm::is_contained({"__builtin_va_start", "__builtin_c23_va_start"},
                            callee->getName());
}

/// A type that holds all that the function takes. Null unless those are
/// scalars from one local list, with which it does nothing else.
static QualType typeOfArguments(const FunctionDecl &function,
                                const ASTContext &context) {
  llvm::SmallDenseMap<const Decl *, int> otherUses;
  llvm::SmallPtrSet<const Decl *, 2> lists;
  QualType common;
  bool isStarted = false, areScalars = true;
  const auto use = [&](const clang::Expr &list) {
    lists.insert(listIn(list));
    --otherUses[listIn(list)];
  };
  walkStatements(function, [&](const Stmt &statement) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
      ++otherUses[name->getDecl()];
    } else if (const auto *next = dyn_cast<VAArgExpr>(&statement)) {
      const QualType type = next->getType();
      use(*next->getSubExpr());
      areScalars &=
          (type->isPointerType() || type->isIntegralOrEnumerationType()) &&
          context.getTypeSize(type) <= context.getTypeSize(context.LongLongTy);
      common = common.isNull() || context.hasSameType(common, type) ||
                       (common->isPointerType() && type->isPointerType())
                   ? type
                   : QualType(context.LongLongTy);
    } else if (const auto *call = dyn_cast<CallExpr>(&statement);
               call && (startsList(*call) || call->getBuiltinCallee() ==
                                                 Builtin::BI__builtin_va_end)) {
      isStarted |= startsList(*call);
      use(*call->getArg(0));
    }
  });
  const auto *list =
      dyn_cast_or_null<VarDecl>(lists.size() == 1 ? *lists.begin() : nullptr);
  return list && list->hasLocalStorage() && otherUses[list] == 0 && isStarted &&
                 areScalars
             ? common
             : QualType();
}

void Lowering::declareVariadic() {
  const QualType type = decl.isVariadic() && extent <= Extent::BasePart
                            ? typeOfArguments(decl, context)
                            : QualType();
  for (unsigned index = 0; !type.isNull() && index < FollowedArguments;
       ++index) {
    hiddenParameter(
        "argument " + std::to_string(decl.getNumParams() + index + 1), type);
    nextArguments.push_back(graph.temporary(layout.scalar(type)));
  }
}

void Lowering::restartArguments(const CallExpr &call) {
  if (startsList(call))
    for (const auto [next, parameter] : llvm::zip(
             nextArguments,
             llvm::ArrayRef(body.parameters).take_back(nextArguments.size())))
      graph.assign(next, exprs.read(parameter));
}

ExprId Lowering::takeArgument(const VAArgExpr &expr) {
  const clang::Expr &list = *expr.getSubExpr();
  if (list.isPRValue() && list.getType()->isPointerType())
    loadAsWritten(pointee(value(list), context.CharTy), spanOf(expr));
  else
    discard(list);
  if (nextArguments.empty())
    return {};
  const ExprId taken = graph.save(exprs.read(nextArguments.front()));
  for (const auto [next, later] :
       llvm::zip(nextArguments, llvm::drop_begin(nextArguments)))
    graph.assign(next, exprs.read(later));
  graph.assign(nextArguments.back(), exprs.unknown(exprs.typeOf(taken)));
  return taken;
}

} // namespace pathverify
