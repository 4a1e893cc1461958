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
class Preprocessor;
} // namespace clang

namespace pathverify {

/// The model of a translation unit. It must not outlive the AST or the rules.
class Extraction {
public:
  virtual ~Extraction() = default;

  virtual Program &program() = 0;
  /// A bit for each root: set for an inline function of an included file that
  /// nothing in this one uses.
  virtual llvm::BitVector unusedRoots() = 0;
  /// The same for one root in any translation unit of this process.
  virtual size_t fingerprint(FunctionId root) = 0;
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

/// All of the translation unit at once, in the form in which it is stored.
llvm::Expected<FileModel> extractForLinking(clang::ASTContext &context,
                                            clang::Preprocessor &preprocessor,
                                            const MacroLog &macros,
                                            const RuleSet &rules);

} // namespace pathverify
