// Turns one pattern and one signature into bindings.
#pragma once

#include "bind/Constants.h"
#include "bind/Mistakes.h"
#include "bind/Signatures.h"
#include "model/Program.h"

namespace pathverify::binding {

/// A pattern, with what a match means.
struct Clause {
  ProtocolId protocol;
  Binding::Effect effect = Binding::Emits;
  EventId event;
  const CallPattern *pattern = nullptr;
};

/// Whether the rule written at `position` is part of a built-in pack.
bool isFromPack(const Position &position);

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

private:
  class Match;

  const RuleSet &rules;
  Program &program;
  Constants &constants;
  Mistakes &mistakes;
};

} // namespace pathverify::binding
