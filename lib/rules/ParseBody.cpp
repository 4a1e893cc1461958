#include "rules/ParseBody.h"

#include "automata/PushdownAutomaton.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

EventId BodyScope::event(TokenReader &in, const Token &word) const {
  const std::optional<unsigned> index = events.find(word.text);
  if (!index)
    in.fail(word, "unknown event '" + word.text + "'; the events are " +
                      llvm::join(events.names(), ", "));
  return EventId(index.value_or(0));
}

std::string BodyScope::parseMessage(TokenReader &in) const {
  const std::string written = in.expectString("a message");
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::StringRef(written).split(pieces, "{" + objectName + "}");
  return llvm::join(pieces, "{}");
}

static std::shared_ptr<Acceptor> parseBalanced(TokenReader &in,
                                               const BodyScope &scope) {
  std::vector<BalancedPair> pairs;
  llvm::DenseSet<std::pair<EventId, EventId>> seen;
  llvm::DenseMap<EventId, bool> opens;
  const auto parseEnd = [&](bool isOpener) {
    const Token &word = in.expectWord("an event");
    const EventId event = scope.event(in, word);
    if (opens.try_emplace(event, isOpener).first->second != isOpener)
      in.fail(word, "'" + word.text + "' cannot both open and close");
    return event;
  };
  do {
    const Token &first = in.peek();
    const EventId opener = parseEnd(true);
    in.expect("/");
    const EventId closer = parseEnd(false);
    if (!seen.insert({opener, closer}).second)
      in.fail(first, "the pair is listed twice");
    pairs.push_back({opener, closer});
  } while (in.accept(","));
  in.expect(";");
  if (in.failed())
    return nullptr;
  return std::make_shared<PushdownAutomaton>(
      balancedDiagram(pairs, scope.events.names()));
}

bool atBody(const TokenReader &in) {
  constexpr llvm::StringLiteral Keywords[] = {
      "all", "none", "automaton", "balanced", "grammar", "bounded", "machine"};
  return llvm::is_contained(Keywords, in.peek().text);
}

std::shared_ptr<Acceptor> parseBody(TokenReader &in, const BodyScope &scope) {
  if (!atBody(in))
    in.failExpecting("a body such as 'all', 'none' or 'automaton'");
  if (in.accept("all"))
    return parseRegex(in, scope, Quantifier::All);
  if (in.accept("none"))
    return parseRegex(in, scope, Quantifier::None);
  if (in.accept("automaton"))
    return parseAutomaton(in, scope);
  if (in.accept("balanced"))
    return parseBalanced(in, scope);
  if (in.accept("grammar"))
    return parseGrammar(in, scope);
  const bool isBounded = in.accept("bounded");
  in.expect("machine");
  return parseMachine(in, scope, isBounded);
}

} // namespace pathverify
