// The macro expansions of one parse, which the AST does not keep.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include <deque>
#include <optional>
#include <vector>

namespace clang {
class IdentifierInfo;
class MacroArgs;
class Preprocessor;
} // namespace clang

namespace pathverify {

/// Holds every use of a function-like macro, because the rules that say which
/// ones matter may come at the very end of the source.
class MacroLog {
public:
  struct Expansion {
    const clang::IdentifierInfo *name = nullptr;
    /// From the name to the closing parenthesis.
    clang::SourceRange range;
    /// Those matched by `...` count one by one.
    unsigned argumentCount = 0;
    /// Where each token was written. An invalid location ends each argument.
    llvm::ArrayRef<clang::SourceLocation> arguments;
  };

  void record(const clang::IdentifierInfo &name, clang::SourceRange range,
              const clang::MacroArgs &arguments);
  /// `arguments` is in the form that `Expansion` has.
  void add(const clang::IdentifierInfo &name, clang::SourceRange range,
           llvm::ArrayRef<clang::SourceLocation> arguments);

  /// A macro comes before those in its definition and in its arguments.
  const std::deque<Expansion> &expansions() const { return all; }
  /// The argument in which `token` was written, if any.
  std::optional<unsigned> argumentAt(const Expansion &expansion,
                                     clang::SourceLocation token) const;

  /// Whether `token` was precompiled in a parse that this log has not seen.
  bool lacks(clang::SourceLocation token,
             const clang::SourceManager &sources) const;

  /// The precompiled locations whose expansions were added, if any.
  clang::SourceRange precompiled;

private:
  std::deque<Expansion> all;
  llvm::BumpPtrAllocator tokens;
};

/// Call before parsing begins. The preprocessor owns the log.
const MacroLog &watchMacros(clang::Preprocessor &preprocessor);

} // namespace pathverify
