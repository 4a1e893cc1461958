// The tables that all the functions of a translation unit share.
#pragma once

#include "extract/Globals.h"
#include "extract/Survey.h"

namespace pathverify {

struct Unit {
  Unit(clang::ASTContext &context, Program &program, Binder &binder)
      : context(context), program(program), binder(binder) {}

  clang::ASTContext &context;
  Program &program;
  Binder &binder;
  ExprBuilder exprs{program};
  Layout layout{context, program};
  Hierarchy hierarchy{context, layout};
  Functions functions{context, program, binder, layout};
  Globals globals{context, program, exprs, layout, functions, hierarchy};
  Survey survey;
};

} // namespace pathverify
