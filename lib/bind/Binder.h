// What the rules and annotations make of the program's declarations.
#pragma once

#include "bind/CallForm.h"
#include "bind/Constants.h"
#include "bind/MacroLog.h"
#include "model/Program.h"
#include "rules/PatternUse.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Decl;
class Expr;
class FieldDecl;
class QualType;
class FunctionDecl;
class Stmt;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace pathverify {

namespace binding {
class ImpliedEvents;
} // namespace binding

/// A statement or expression that is an event without being a call: the whole
/// expansion of a macro that a pattern names, or a `PV_EMIT`.
struct SourceEvent {
  /// Already in the program, with its bindings.
  FunctionId function;
  /// Where each macro argument stands in the expansion; null if nowhere.
  std::vector<const clang::Expr *> arguments;
  /// Every copy of every argument. Their calls are not the macro's own.
  std::vector<const clang::Stmt *> argumentCopies;
  /// Part of an expansion in a precompiled header, whose extent and arguments
  /// are not known.
  bool isLost = false;
};

/// What a call does to a guard that is known only by its attributes, in terms
/// of `Op::Argument` and `Op::Result`.
struct GuardEffects {
  /// Unless this holds, the call does nothing. None is true.
  ExprId condition;
  /// What the guard records in itself afterwards.
  std::vector<Assign> writes;
};

/// The storage that bindings may read. The extractor lays it out.
class Storage {
public:
  virtual ~Storage() = default;
  virtual CellId cellOf(const clang::VarDecl &global) = 0;
  virtual CellId cellOf(const clang::FieldDecl &scalar) = 0;
  virtual CellId pointeeCell(const clang::QualType &type) = 0;
  /// A field that the program does not declare.
  virtual CellId hiddenField(llvm::StringRef name, ScalarType type) = 0;
  virtual TypeId exceptionType(const clang::CXXRecordDecl &thrown) = 0;
};

class Binder {
public:
  virtual ~Binder() = default;

  /// False only if nothing in the translation unit can be an event.
  virtual bool mayHaveEvents() = 0;

  /// Sets the `role` and `bindings` of `function`, which stands for `decl`.
  /// Arguments are numbered as `Body::parameters` says, and
  /// `returnsThroughAddress` tells whether that hidden one comes first.
  virtual void bind(const clang::FunctionDecl &decl, bool returnsThroughAddress,
                    Function &function) = 0;
  /// None unless `decl` is a method of such a guard.
  virtual std::optional<GuardEffects>
  guardEffects(const clang::FunctionDecl &decl, bool returnsThroughAddress) = 0;
  /// What stands for calls through a field or a variable; none if no pattern
  /// names it.
  virtual FunctionId namedPointer(const clang::ValueDecl &pointer,
                                  bool returnsThroughAddress) = 0;
  /// Looks for macros in the code of `decl`, which `eventAt` needs.
  virtual void enter(const clang::Decl &decl) = 0;
  /// Only for the outermost statement of an expansion. Cheap when it is null.
  virtual const SourceEvent *eventAt(const clang::Stmt &statement) = 0;
  virtual binding::ImpliedEvents &implied() = 0;

  /// The bit set of the traits that a variable or field has.
  virtual uint32_t traitsOf(const clang::ValueDecl &decl) = 0;
  /// Whether it has a trait in some variables or on some paths only.
  virtual bool hasMixedTraits(const clang::ValueDecl &decl) = 0;
  /// The offsets in `variable` of the fields that have traits just there.
  virtual std::vector<std::pair<int64_t, uint32_t>>
  memberTraitsOf(const clang::VarDecl &variable) = 0;
  /// Has `PV_ENTRY`, or an `entry` rule names it.
  virtual bool isEntry(const clang::FunctionDecl &decl) = 0;
  virtual bool isInterrupt(const clang::FunctionDecl &decl) = 0;

  /// What the rules of other files need in order to bind `decl`.
  virtual std::vector<binding::CallForm>
  formsOf(const clang::FunctionDecl &decl, bool returnsThroughAddress) = 0;
  /// The same for what stands for a `PV_EMIT`; none for any other function.
  virtual std::vector<binding::CallForm> formsOfEmit(FunctionId function) = 0;
  virtual std::optional<binding::Constant> constant(llvm::StringRef name) = 0;
  /// Whether a call in some file might give `decl` a trait.
  virtual bool mayGetTraits(const clang::ValueDecl &decl) = 0;
  /// And nothing in this file sets it up.
  virtual bool isSetUpElsewhere(const clang::ValueDecl &decl) = 0;

  /// As `Extraction::takeErrors`.
  virtual llvm::Error takeErrors() = 0;
  /// As `Extraction::patternUses`.
  virtual std::vector<PatternUse> patternUses() const = 0;
};

std::unique_ptr<Binder> makeBinder(clang::ASTContext &context,
                                   clang::Preprocessor &preprocessor,
                                   const MacroLog &macros, const RuleSet &rules,
                                   Program &program, Storage &storage);

} // namespace pathverify
