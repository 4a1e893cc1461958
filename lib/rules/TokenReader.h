// The cursor that all parts of the parser share. It keeps the first mistake
// and from then on shows only the end of the text, so that parsing unwinds
// without a check after every step.
#pragma once

#include "rules/Lexer.h"
#include "rules/RuleError.h"
#include "llvm/ADT/Twine.h"
#include <optional>

namespace pathverify {

class TokenReader {
public:
  /// Of parentheses, `!` and repetitions.
  static constexpr unsigned MaxNesting = 64;

  TokenReader(std::vector<Token> tokens, std::string file)
      : tokens(std::move(tokens)), fileName(std::move(file)) {}

  const Token &peek(size_t ahead = 0) const;
  const Token &take();
  bool atEnd() const { return peek().kind == Token::End; }
  /// Takes the next token if it is spelled so.
  bool accept(llvm::StringRef spelling);
  void expect(llvm::StringRef spelling);
  /// For a loop over a block: false once its `}` is taken.
  bool continuesBlock();

  /// `what` names the wanted thing in a message: "an event".
  const Token &expectWord(llvm::StringRef what);
  /// One or more, with commas between.
  std::vector<Token> expectWords(llvm::StringRef what);
  /// Adjacent strings are joined.
  std::string expectString(llvm::StringRef what);
  bool atInteger() const;
  int64_t expectInteger();

  size_t mark() const { return next; }
  void rewind(size_t mark) { next = mark; }
  /// The tokens taken since `mark`, with a space after each.
  std::string spellingSince(size_t mark) const;

  void fail(const Position &at, const llvm::Twine &text);
  void fail(const Token &at, const llvm::Twine &text) {
    fail(positionOf(at), text);
  }
  /// Fails if `error` is one; at `at`, unless it has a place of its own.
  void check(const Token &at, llvm::Error error);
  void failExpecting(const llvm::Twine &what);
  /// Fails, and says so, if `depth` is past `MaxNesting`.
  bool isTooDeep(unsigned depth);
  bool failed() const { return mistake.has_value(); }
  llvm::Error error() const;

  const std::string &file() const { return fileName; }
  Position positionOf(const Token &token) const {
    return {fileName, token.line, token.column};
  }
  Position position() const { return positionOf(peek()); }

  /// The text comes from a stored model, which must open even if its rules are
  /// unwise.
  bool isStored = false;

private:
  std::vector<Token> tokens;
  std::string fileName;
  size_t next = 0;
  std::optional<RuleError> mistake;
};

} // namespace pathverify
