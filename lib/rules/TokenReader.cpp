#include "rules/TokenReader.h"

namespace pathverify {

const Token &TokenReader::peek(size_t ahead) const {
  return failed() || next + ahead >= tokens.size() ? tokens.back()
                                                   : tokens[next + ahead];
}

const Token &TokenReader::take() {
  const Token &token = peek();
  ++next;
  return token;
}

std::string TokenReader::spellingSince(size_t mark) const {
  std::string spelling;
  for (; mark < std::min(next, tokens.size()); ++mark)
    spelling.append(tokens[mark].text).push_back(' ');
  return spelling;
}

bool TokenReader::accept(llvm::StringRef spelling) {
  if (!peek().is(spelling))
    return false;
  ++next;
  return true;
}

void TokenReader::expect(llvm::StringRef spelling) {
  if (!accept(spelling))
    failExpecting("'" + spelling + "'");
}

bool TokenReader::continuesBlock() {
  if (!atEnd() && !peek().is("}"))
    return true;
  expect("}");
  return false;
}

const Token &TokenReader::expectWord(llvm::StringRef what) {
  if (peek().kind != Token::Word)
    failExpecting(what);
  return take();
}

std::vector<Token> TokenReader::expectWords(llvm::StringRef what) {
  std::vector<Token> words = {expectWord(what)};
  while (accept(","))
    words.push_back(expectWord(what));
  return words;
}

std::string TokenReader::expectString(llvm::StringRef what) {
  if (peek().kind != Token::String)
    failExpecting(what);
  std::string text;
  while (peek().kind == Token::String)
    text += unquote(take());
  return text;
}

bool TokenReader::atInteger() const {
  return peek().is("-") || peek().kind == Token::Number ||
         peek().kind == Token::Character;
}

static std::optional<uint64_t> valueOf(const Token &token) {
  if (token.kind == Token::Character) {
    const std::string text =
        token.is("'\\0'") ? std::string(1, '\0') : unquote(token);
    if (text.size() != 1)
      return std::nullopt;
    return static_cast<unsigned char>(text[0]);
  }
  uint64_t value = 0;
  if (token.text.rtrim("uUlL").getAsInteger(0, value))
    return std::nullopt;
  return value;
}

int64_t TokenReader::expectInteger() {
  const bool isNegative = accept("-");
  if (peek().kind != Token::Number && peek().kind != Token::Character) {
    failExpecting("an integer");
    return 0;
  }
  const Token &token = take();
  const std::optional<uint64_t> value = valueOf(token);
  if (!value) {
    fail(token, token.text + " is not an integer of at most 64 bits");
    return 0;
  }
  return static_cast<int64_t>(isNegative ? 0 - *value : *value);
}

void TokenReader::fail(const Position &at, const llvm::Twine &text) {
  if (!mistake)
    mistake.emplace(at, text.str());
}

void TokenReader::check(const Token &at, llvm::Error error) {
  llvm::handleAllErrors(
      std::move(error),
      [&](const RuleError &located) { fail(located.position, located.text); },
      [&](const llvm::ErrorInfoBase &other) { fail(at, other.message()); });
}

void TokenReader::failExpecting(const llvm::Twine &what) {
  if (atEnd())
    fail(peek(), "expected " + what + " before the end of the rules");
  else
    fail(peek(), "expected " + what + ", not '" + peek().text + "'");
}

bool TokenReader::isTooDeep(unsigned depth) {
  if (depth > MaxNesting)
    fail(peek(), "the expression is nested more than " +
                     llvm::Twine(MaxNesting) + " deep");
  return depth > MaxNesting;
}

llvm::Error TokenReader::error() const {
  if (!mistake)
    return llvm::Error::success();
  return llvm::make_error<RuleError>(mistake->position, mistake->text);
}

} // namespace pathverify
