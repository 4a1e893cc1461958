// The tables that all the functions of a translation unit share.
#pragma once

#include "extract/ExitOrder.h"
#include "extract/Extract.h"
#include "extract/Globals.h"
#include "extract/Holders.h"
#include "extract/Survey.h"

namespace pathverify {

struct Unit {
  Unit(clang::ASTContext &context, Program &program, Binder &binder)
      : context(context), program(program), binder(binder) {}

  /// The value of an `Op::WithTraits` for a variable or a field.
  int64_t traitsOf(const clang::ValueDecl &decl) {
    return binder.traitsOf(decl) |
           (binder.hasMixedTraits(decl) ? MixedTraits : 0) |
           (holders && binder.mayGetTraits(decl)
                ? holders->traitsFromElsewhere(decl)
                : 0);
  }

  clang::ASTContext &context;
  Program &program;
  Binder &binder;
  ExprBuilder exprs{program};
  Layout layout{context, program};
  Hierarchy hierarchy{context, layout};
  Functions functions{context, program, binder, layout};
  Survey survey;
  Globals globals{context,   program,   exprs, layout,
                  functions, hierarchy, survey};
  std::map<Extent, FunctionId> phases;
  std::optional<ExitOrder> exitOrder;
  /// Arguments that lie in a macro's body, where the source may not spell them.
  std::map<Span, const clang::Expr *> argumentsInMacros;
  std::vector<Repetition> repetitions;
  /// The fields that each function is stored in, once a rule asks.
  std::optional<llvm::DenseMap<const clang::Decl *,
                               std::vector<const clang::FieldDecl *>>>
      fieldsOfFunctions;
  /// Only in a model for linking.
  std::optional<Holders> holders;
};

} // namespace pathverify
