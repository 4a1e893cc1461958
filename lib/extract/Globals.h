// Objects of static storage, and what they hold before the program starts.
#pragma once

#include "extract/ExprBuilder.h"
#include "extract/Functions.h"
#include "extract/Hierarchy.h"
#include "extract/Survey.h"
#include "clang/AST/Expr.h"

namespace pathverify {

/// Whether it matters if its declaration has been reached.
bool needsGuard(const clang::VarDecl &staticLocal);

class Globals {
public:
  Globals(clang::ASTContext &context, Program &program, ExprBuilder &exprs,
          Layout &layout, Functions &functions, Hierarchy &hierarchy,
          const Survey &survey)
      : context(context), program(program), exprs(exprs), layout(layout),
        functions(functions), hierarchy(hierarchy), survey(survey) {}

  CellId cellOf(const clang::VarDecl &variable);
  CellId cellOf(const clang::StringLiteral &literal);
  /// The unnamed object that `origin` stands for, such as a thrown exception.
  CellId unnamed(const void *origin, std::string name, clang::QualType type);
  /// The same for one that all files of a program have in common.
  CellId shared(llvm::StringRef name, clang::QualType type);
  bool isShared(CellId cell) const {
    return sharedCells.lookup(program[cell].name) == cell;
  }
  /// Null unless the cell is a declared variable.
  const clang::VarDecl *variableOf(CellId cell) const {
    return variables.lookup(cell);
  }
  /// Null unless the cell is a string literal.
  const clang::StringLiteral *literalOf(CellId cell) const {
    return strings.lookup(cell);
  }
  /// Not zero once the static local `variable` has been initialised.
  CellId guardOf(const clang::VarDecl &variable);

  /// A hidden boolean that begins as false. With a `sharedName`, all files of a
  /// program have it in common.
  CellId flag(const void *origin, llvm::StringRef sharedName = {});
  /// The place in `exitOrder` of what was last enlisted, counted from 1.
  CellId exitRank();
  /// As `ProgramSource::initialValue`.
  ExprId initialValue(CellId global, int64_t offset, ScalarType type);
  /// None if the model has no expression for `value`.
  ExprId constant(const clang::APValue &value, clang::QualType type);
  ExprId memberPointer(const clang::ValueDecl &member);

private:
  std::optional<int64_t> startCountOf(const clang::VarDecl &variable);
  /// A part of an initial value, and where in it the wanted scalar lies.
  struct Part {
    const clang::APValue *value = nullptr;
    clang::QualType type;
    int64_t offset = 0;
  };

  ExprId address(const clang::APValue &value);
  ExprId scalarIn(Part part, ScalarType type);
  Part elementOf(const Part &array) const;
  Part memberOf(const Part &record) const;
  ExprId bitsIn(const Part &record);

  clang::ASTContext &context;
  Program &program;
  ExprBuilder &exprs;
  Layout &layout;
  Functions &functions;
  Hierarchy &hierarchy;
  const Survey &survey;
  llvm::DenseMap<const void *, CellId> cells, guards, flags;
  llvm::StringMap<CellId> stringCells, sharedCells;
  llvm::DenseMap<CellId, const clang::VarDecl *> variables;
  llvm::DenseMap<CellId, const clang::StringLiteral *> strings;
  llvm::DenseSet<CellId> zeroed;
};

/// Its initialiser runs as code, and is not part of the program's image.
bool isInitialisedAtRunTime(const clang::VarDecl &variable);

} // namespace pathverify
