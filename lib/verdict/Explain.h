// Charges in the user's own terms: where, what, and the path as notes.
#pragma once

#include "verdict/Evidence.h"
#include "verdict/Story.h"

namespace pathverify {

/// In quotes, as `spelling` has it or else by its variable.
std::string nameOf(Analysis &analysis, const Terms &terms, TermId identity,
                   Span spelling);

/// For an error in `state`, with `{}` for the object's name.
std::string messageFor(const Protocol &property, Acceptor &acceptor,
                       Finding::Kind kind, Configuration state, EventId event);

/// For an error or an accident, on the path that `story` tells.
Violation explain(Analysis &analysis, const Automaton &automaton,
                  const Charge &charge, const Story &story, std::string name);

/// Why a doubt leaves the verdict open, with `{}` for the object's name.
std::string describeDoubt(Program &program, Doubt doubt, FunctionId receiver);
/// What a reason adds about the rule that would settle the doubt; empty if
/// there is none.
std::string ruleAgainst(const Analysis &analysis, Doubt doubt,
                        FunctionId receiver, const Path &path);

/// `reason`, and the file and line.
std::string withPlace(std::string reason, const Position &place);

} // namespace pathverify
