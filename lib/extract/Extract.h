// From a parsed translation unit to the model.
#pragma once

#include "bind/MacroLog.h"
#include "model/Program.h"
#include "rules/PatternUse.h"
#include "store/FileModel.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace clang {
class ASTContext;
class Expr;
class FunctionDecl;
class Preprocessor;
class Stmt;
class VarDecl;
} // namespace clang

namespace pathverify {

/// A statement is run once more: before `place`, or at its end if that is a
/// block.
struct Repetition {
  const clang::Stmt *statement = nullptr, *place = nullptr;
  /// The function that it is taken from.
  const clang::FunctionDecl *home = nullptr;
  /// The variables of that, if it is another, and those in their stead.
  std::vector<std::pair<const clang::VarDecl *, const clang::VarDecl *>>
      namesakes;
  /// If set, it is run only where this is true.
  const clang::Expr *test = nullptr;
  /// Nothing is proved of the paths on which it is not.
  bool needsTestToPass = false;
};

/// An edit that is tried on the model alone.
struct Amendment {
  const clang::FunctionDecl *function = nullptr;
  std::vector<Repetition> repetitions;
};

/// The model of a translation unit. It must not outlive the AST or the rules.
class Extraction {
public:
  virtual ~Extraction() = default;

  virtual Program &program() = 0;
  /// A bit for each root: set for an inline function of an included file that
  /// nothing in this one uses.
  virtual llvm::BitVector unusedRoots() = 0;
  /// The place of the amended function among the roots.
  virtual size_t amendedRoot() = 0;
  /// The same for one root in any translation unit of this process.
  virtual size_t fingerprint(FunctionId root) = 0;
  /// Tells a global or a field from most others of its name and type, in any
  /// parse of this process.
  virtual size_t originOf(CellId cell) = 0;
  /// The `RuleError`s in annotations, and in patterns that met a call so far.
  /// Bodies are made on demand, so ask after verifying.
  virtual llvm::Error takeErrors() = 0;
  /// Which of the user's patterns matched so far; ask after verifying too.
  virtual std::vector<PatternUse> patternUses() const = 0;
};

/// A file that can have no event gets no roots, unless `alwaysFindsRoots`.
std::unique_ptr<Extraction> extract(clang::ASTContext &context,
                                    clang::Preprocessor &preprocessor,
                                    const MacroLog &macros,
                                    const RuleSet &rules,
                                    bool alwaysFindsRoots = false);

/// The amended function is a root, even if only this file can call it.
std::unique_ptr<Extraction> extractAmended(clang::ASTContext &context,
                                           clang::Preprocessor &preprocessor,
                                           const MacroLog &macros,
                                           const RuleSet &rules,
                                           const Amendment &amendment);

/// All of the translation unit at once, in the form in which it is stored.
llvm::Expected<FileModel> extractForLinking(clang::ASTContext &context,
                                            clang::Preprocessor &preprocessor,
                                            const MacroLog &macros,
                                            const RuleSet &rules);

} // namespace pathverify
