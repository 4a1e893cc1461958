// The `start` and `accept` statements, which automata and machines share.
#pragma once

#include "rules/NameTable.h"
#include "rules/TokenReader.h"

namespace pathverify {

class StateDeclarations {
public:
  explicit StateDeclarations(TokenReader &in) : in(in), opening(in.peek()) {}

  /// Reads either statement, if one is next.
  bool parseStatement();
  /// The start state's number. It and the ends of transitions are the states
  /// that exist; naming any other is a mistake.
  unsigned addStart(NameTable &states) const;
  void addAccepting(NameTable &states) const;
  /// For each of `states`, whether it accepts.
  std::vector<bool> accepting(const NameTable &states) const;
  /// The number of a state that must exist.
  unsigned find(const NameTable &states, const Token &word) const;
  bool mentions(llvm::StringRef name) const;

private:
  TokenReader &in;
  Token opening;
  std::optional<Token> start;
  std::vector<Token> accepted;
};

} // namespace pathverify
