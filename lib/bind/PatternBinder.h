// Turns one pattern and one signature into bindings.
#pragma once

#include "bind/CallForm.h"
#include "bind/Constants.h"
#include "bind/Mistakes.h"
#include "bind/ObservedEvents.h"
#include "model/Program.h"
#include "rules/Origin.h"
#include "rules/PatternUse.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify::binding {

/// A pattern, with what a match means.
struct Clause {
  ProtocolId protocol;
  Binding::Effect effect = Binding::Emits;
  EventId event;
  const CallPattern *pattern = nullptr;
};

/// Whether a function with that signature can have the role.
bool canPlay(Role role, const Signature &signature);

/// Whether it looks for an object of another type than the function takes.
bool wantsUntyped(const CallPattern &pattern);

class PatternBinder {
public:
  using FindConstant = std::function<std::optional<Constant>(llvm::StringRef)>;

  PatternBinder(const RuleSet &rules, Program &program,
                FindConstant findConstant, Mistakes &mistakes)
      : rules(rules), program(program), findConstant(std::move(findConstant)),
        mistakes(mistakes) {}

  /// Appends nothing if the pattern does not fit. Unknown constants are
  /// mistakes only if something `isCalled` with that signature.
  void bind(const Clause &clause, const Signature &signature, bool isCalled,
            std::vector<Binding> &bindings);

  /// `bind` gives no event to patterns with `given` or `on`. These are for a
  /// call that is known to meet the former, and for the `object` that the
  /// latter names.
  void bindGiven(const Clause &clause, const Signature &signature,
                 std::vector<Binding> &bindings);
  void bindStored(const Clause &clause, const Signature &signature,
                  ExprId object, std::vector<Binding> &bindings);

  /// The same for an attribute, which gives the object and the condition.
  void bindAttribute(const Clause &clause, const Signature &signature,
                     ExprId object, ExprId condition,
                     std::vector<Binding> &bindings);

  /// The same for each event that an annotation names. False if the object is
  /// of a type that does not fit.
  bool bindAnnotation(const Annotation &annotation, const Signature &signature,
                      std::vector<Binding> &bindings);

  /// Puts events in the order of their declarations, each once for an object.
  void normalise(std::vector<Binding> &bindings);
  /// The same, after moving the operations out of the function's `bindings`,
  /// and adding the events that come of those of other properties.
  void normalise(Function &function);

  /// Which of the user's event patterns have fitted so far.
  std::vector<PatternUse> patternUses() const;

  /// The address of a global, for `&name`; none if there is no such variable.
  std::function<ExprId(llvm::StringRef)> findVariable;

private:
  class Match;

  /// The events that `annotation` names, without patterns.
  std::vector<Clause> resolve(const Annotation &annotation);

  const RuleSet &rules;
  Program &program;
  FindConstant findConstant;
  Mistakes &mistakes;
  llvm::DenseSet<const CallPattern *> matchedPatterns;
  ObservedEvents observed{rules, program};
  llvm::DenseSet<std::pair<ProtocolId, EventId>> annotatedEvents;
};

} // namespace pathverify::binding
