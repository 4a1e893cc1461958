#include "rules/Lexer.h"

#include "rules/RuleError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/UnicodeCharRanges.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

// Text that is copied from a page or a document brings these. As part of a
// name they would make its pattern match nothing, which proves anything.
constexpr llvm::sys::UnicodeCharRange WideBlanks[] = {
    {0x0085, 0x0085}, {0x00A0, 0x00A0}, {0x1680, 0x1680},
    {0x2000, 0x200B}, {0x2028, 0x2029}, {0x202F, 0x202F},
    {0x205F, 0x2060}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
constexpr llvm::sys::UnicodeCharRange WideSigns[] = {
    {0x0080, 0x00A9}, {0x00AB, 0x00B1}, {0x00B4, 0x00B4}, {0x00BB, 0x00BB},
    {0x00D7, 0x00D7}, {0x1680, 0x1680}, {0x2000, 0x200B}, {0x200E, 0x203E},
    {0x2041, 0x206F}, {0x2190, 0x21FF}, {0x2212, 0x2212}, {0x2500, 0x2BFF},
    {0x3000, 0x3003}, {0xFEFF, 0xFF0F}, {0xFF1A, 0xFF20}, {0xFF5B, 0xFF60}};

/// The character that `text` begins with, if it is within `ranges`.
struct WideCharacter {
  WideCharacter(llvm::StringRef text,
                llvm::ArrayRef<llvm::sys::UnicodeCharRange> ranges) {
    const llvm::UTF8 *next = text.bytes_begin();
    if (!llvm::isASCII(text[0]) &&
        llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                  llvm::strictConversion) ==
            llvm::conversionOK &&
        llvm::sys::UnicodeCharSet(ranges).contains(code))
      length = next - text.bytes_begin();
  }

  llvm::UTF32 code = 0;
  /// 0 for any other.
  size_t length = 0;
};

bool beginsWord(llvm::StringRef text) {
  const char c = text[0];
  return llvm::isASCII(c) ? llvm::isAlnum(c) || c == '_' || c == '$'
                          : WideCharacter(text, WideSigns).length == 0;
}

size_t wordLength(llvm::StringRef text) {
  size_t length = 0;
  while (length < text.size() && beginsWord(text.drop_front(length)))
    ++length;
  return length;
}

bool isUtf8(llvm::StringRef text) {
  const llvm::UTF8 *begin = text.bytes_begin();
  return llvm::isASCII(text) ||
         llvm::isLegalUTF8String(&begin, text.bytes_end());
}

class Lexer {
public:
  Lexer(llvm::StringRef text, const Position &start)
      : rest(text), file(start.file), line(start.line), column(start.column) {
    rest.consume_front("\xEF\xBB\xBF");
  }

  llvm::Expected<std::vector<Token>> run() {
    std::vector<Token> tokens;
    tokens.reserve(rest.size() / 3);
    const bool isValid = isUtf8(rest);
    // The end is shown where the last token stops, not below trailing blanks.
    Token end{.line = line, .column = column};
    while (skipBlanks()) {
      if (rest.empty()) {
        tokens.push_back(end);
        return tokens;
      }
      const Token::Kind kind = nextKind();
      const llvm::StringRef text = rest.take_front(lengthOf(kind));
      if (text.empty())
        return refuse(kind);
      if (!isValid && !isUtf8(text))
        return fail("the text is not valid UTF-8");
      tokens.push_back({kind, text, line, column});
      if (kind == Token::String || kind == Token::Character)
        skip(text.size());
      else
        skipInLine(text.size());
      end = {.line = line, .column = column};
    }
    return fail("the comment is not closed");
  }

private:
  void skip(size_t count) {
    for (; count > 0 && !rest.empty(); --count, rest = rest.drop_front()) {
      const bool endsLine = isLineEnd(rest) && !rest.starts_with("\r\n");
      line += endsLine ? 1 : 0;
      column = endsLine ? 1 : column + 1;
    }
  }

  void skipInLine(size_t count) {
    column += count;
    rest = rest.drop_front(count);
  }

  /// False at a comment that never ends.
  bool skipBlanks() {
    while (!rest.empty()) {
      const char c = rest[0];
      if (c == ' ') {
        skipInLine(1);
      } else if (llvm::isSpace(c) ||
                 (c == '\\' && isLineEnd(rest.drop_front()))) {
        skip(1);
      } else if (c == '/' && rest.starts_with("//")) {
        skipInLine(std::min(rest.find_first_of("\r\n"), rest.size()));
      } else if (c == '/' && rest.starts_with("/*")) {
        const size_t end = rest.find("*/", 2);
        if (end == llvm::StringRef::npos)
          return false;
        skip(end + 2);
      } else if (const size_t length = WideCharacter(rest, WideBlanks).length) {
        skipInLine(length);
      } else {
        break;
      }
    }
    return true;
  }

  static bool isLineEnd(llvm::StringRef text) {
    return text.starts_with("\n") || text.starts_with("\r");
  }

  Token::Kind nextKind() const {
    if (llvm::isDigit(rest[0]))
      return Token::Number;
    if (beginsWord(rest))
      return Token::Word;
    if (rest[0] == '"')
      return Token::String;
    return rest[0] == '\'' ? Token::Character : Token::Punctuator;
  }

  /// 0 if the token is malformed.
  size_t lengthOf(Token::Kind kind) const {
    if (kind == Token::Word || kind == Token::Number)
      return wordLength(rest);
    return kind == Token::Punctuator ? punctuatorLength() : quotedLength();
  }

  size_t punctuatorLength() const {
    if (llvm::is_contained({'(', ')', ',', ';', '*', '{', '}', '[', ']'},
                           rest[0]))
      return 1;
    for (const llvm::StringRef longer :
         {"...", "->", "::", "==", "!=", "<=", ">=", "&&", "||"})
      if (rest.starts_with(longer))
        return longer.size();
    return llvm::StringRef(".:=|&!<>+-/%^~?").contains(rest[0]) ? 1 : 0;
  }

  size_t quotedLength() const {
    for (size_t at = 1; at < rest.size() && !isLineEnd(rest.substr(at)); ++at) {
      if (rest[at] == rest[0])
        return at + 1;
      if (rest[at] == '\\')
        at += rest.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    }
    return 0;
  }

  llvm::Error refuse(Token::Kind kind) const {
    if (kind != Token::Punctuator)
      return fail("the quotation is not closed on its line");
    if (llvm::isPrint(rest[0]))
      return fail("unexpected character '" + rest.take_front().str() + "'");
    if (const WideCharacter sign(rest, WideSigns); sign.length != 0)
      return fail(fmt::format("unexpected character U+{:04X}; quotes and other "
                              "punctuation must be ASCII",
                              sign.code));
    return fail("unexpected byte 0x" + llvm::toHex(rest.take_front()));
  }

  llvm::Error fail(std::string text) const {
    return llvm::make_error<RuleError>(Position{file, line, column},
                                       std::move(text));
  }

  llvm::StringRef rest;
  std::string file;
  unsigned line, column;
};

} // namespace

llvm::Expected<std::vector<Token>> tokenise(llvm::StringRef text,
                                            const Position &start) {
  return Lexer(text, start).run();
}

std::string unquote(const Token &token) {
  constexpr llvm::StringLiteral Escapes = "\"'\\nrt", Meanings = "\"'\\\n\r\t";
  llvm::StringRef rest = token.text.drop_front().drop_back();
  std::string text;
  while (!rest.empty()) {
    if (rest.consume_front("\\\n") || rest.consume_front("\\\r\n") ||
        rest.consume_front("\\\r"))
      continue;
    // Any other escape stays, for a glob to read.
    const size_t escape =
        rest[0] == '\\' ? Escapes.find(rest[1]) : llvm::StringRef::npos;
    const bool isEscape = escape != llvm::StringRef::npos;
    text += isEscape ? Meanings[escape] : rest[0];
    rest = rest.drop_front(isEscape ? 2 : 1);
  }
  return text;
}

} // namespace pathverify
