#include "automata/GrammarAcceptor.h"
#include "rules/ParseBody.h"

namespace pathverify {
namespace {

struct Alternative {
  Token head;
  std::vector<Token> body;
};

} // namespace

static std::vector<Alternative> parseAlternatives(TokenReader &in) {
  const Token &opening = in.peek();
  std::vector<Alternative> alternatives;
  size_t size = 0;
  in.expect("{");
  while (in.continuesBlock()) {
    const Token &head = in.expectWord("the name of a rule");
    in.expect("=");
    do {
      std::vector<Token> body = {in.expectWord("an event, a rule or 'empty'")};
      while (in.peek().kind == Token::Word)
        body.push_back(in.take());
      size += body.size() + 1;
      alternatives.push_back({head, std::move(body)});
    } while (in.accept("|"));
    in.expect(";");
  }
  if (alternatives.empty())
    in.fail(opening, "the grammar has no rule");
  if (size > GrammarAcceptor::MaxSymbols)
    in.fail(opening, "the grammar has more than " +
                         llvm::Twine(GrammarAcceptor::MaxSymbols) + " symbols");
  return alternatives;
}

std::shared_ptr<Acceptor> parseGrammar(TokenReader &in,
                                       const BodyScope &scope) {
  const std::vector<Alternative> alternatives = parseAlternatives(in);
  NameTable symbols = scope.events;
  for (const auto &[head, body] : alternatives)
    if (symbols.add(head.text) < scope.events.size())
      in.fail(head, "'" + head.text + "' is an event, so it cannot be a rule");

  Grammar grammar{.eventNames = scope.events.names(),
                  .nonterminalCount = symbols.size() - scope.events.size()};
  for (const auto &[head, body] : alternatives) {
    Grammar::Rule rule{.head = symbols.add(head.text)};
    for (const Token &word : body) {
      if (const std::optional<unsigned> symbol = symbols.find(word.text))
        rule.body.push_back(*symbol);
      else if (!word.is("empty"))
        in.fail(word, "unknown event or rule '" + word.text + "'");
    }
    grammar.rules.push_back(std::move(rule));
  }
  if (in.failed())
    return nullptr;
  return std::make_shared<GrammarAcceptor>(grammar);
}

} // namespace pathverify
