// Turns one pattern and one signature into bindings.
#pragma once

#include "bind/Constants.h"
#include "bind/Mistakes.h"
#include "bind/Signatures.h"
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

/// Whether `condition` uses `name`.
bool mentions(const Condition &condition, llvm::StringRef name);

class PatternBinder {
public:
  PatternBinder(const RuleSet &rules, Program &program, Constants &constants,
                Mistakes &mistakes)
      : rules(rules), program(program), constants(constants),
        mistakes(mistakes) {}

  /// Appends nothing if the pattern does not fit. Unknown constants are
  /// mistakes only if something `isCalled` with that signature.
  void bind(const Clause &clause, const Signature &signature, bool isCalled,
            std::vector<Binding> &bindings);

  /// The same for an attribute, which gives the object and the condition.
  void bindAttribute(const Clause &clause, const Signature &signature,
                     ExprId object, ExprId condition,
                     std::vector<Binding> &bindings);

  /// Puts events in the order of their declarations, each once for an object.
  void tidy(std::vector<Binding> &bindings);
  /// The same, after moving the operations out of the function's `bindings`.
  void tidy(Function &function);

  void noteAnnotated(const Clause &clause) {
    annotatedEvents.insert({clause.protocol, clause.event});
  }
  /// Which of the user's event patterns have fitted so far.
  std::vector<PatternUse> patternUses() const;

private:
  class Match;

  const RuleSet &rules;
  Program &program;
  Constants &constants;
  Mistakes &mistakes;
  llvm::DenseSet<const CallPattern *> matchedPatterns;
  llvm::DenseSet<std::pair<ProtocolId, EventId>> annotatedEvents;
};

} // namespace pathverify::binding
