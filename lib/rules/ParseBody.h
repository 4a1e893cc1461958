// The bodies of properties and constraints, each read into an acceptor. All of
// these begin after the body's keyword, and return null after a mistake.
#pragma once

#include "automata/Regex.h"
#include "rules/NameTable.h"
#include "rules/TokenReader.h"
#include <memory>

namespace pathverify {

/// What a body may refer to.
struct BodyScope {
  NameTable events;
  std::string objectName;

  /// The event that `word` names; a mistake if there is none.
  EventId event(TokenReader &in, const Token &word) const;
  /// A string, in which `{OBJECT}` becomes `{}`.
  std::string parseMessage(TokenReader &in) const;
};

std::shared_ptr<Acceptor> parseRegex(TokenReader &in, const BodyScope &scope,
                                     Quantifier quantifier);
std::shared_ptr<Acceptor> parseAutomaton(TokenReader &in,
                                         const BodyScope &scope);
/// The automaton that begins at the mark `base`, but with the transitions that
/// follow here in the place of its own.
std::shared_ptr<Acceptor> parseExceptions(TokenReader &in,
                                          const BodyScope &scope, size_t base);
std::shared_ptr<Acceptor> parseGrammar(TokenReader &in, const BodyScope &scope);
std::shared_ptr<Acceptor> parseMachine(TokenReader &in, const BodyScope &scope,
                                       bool isBounded);

/// Whether the next token is the keyword of a body.
bool atBody(const TokenReader &in);
/// Any body, from its keyword on.
std::shared_ptr<Acceptor> parseBody(TokenReader &in, const BodyScope &scope);

} // namespace pathverify
