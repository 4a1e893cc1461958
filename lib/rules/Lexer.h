// Rule text to C tokens. No word is reserved, so there are no keywords here.
#pragma once

#include "support/Position.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace pathverify {

struct Token {
  enum Kind : uint8_t { Word, Number, Character, String, Punctuator, End };
  Kind kind = End;
  /// As written, with any quotes.
  llvm::StringRef text;
  unsigned line = 0, column = 0;

  bool is(llvm::StringRef spelling) const { return text == spelling; }
};

/// The tokens point into `text`, which begins at `start`. The last is an `End`.
llvm::Expected<std::vector<Token>> tokenise(llvm::StringRef text,
                                            const Position &start);

/// The contents of a `String` or `Character`, with escapes resolved.
std::string unquote(const Token &token);

} // namespace pathverify
